import { remembered } from '../model/derived.js';
import { FORMAT_RULES } from '../model/load/rules.js';
import type { Repo } from '../model/repo.js';
import type { RuleChoice } from '../model/settings.js';
import { type Problem, problem } from '../syntax/problems/problem.js';
import { listed, quoted, suggest } from '../syntax/text/wording.js';
import { rulesOf } from './rule-list.js';

interface Choices {
  /** The entries of `rules` in the root file that take effect. */
  readonly allowed: readonly (readonly [id: string, choice: RuleChoice])[];
  readonly problems: readonly Problem[];
}

export const ruleChoices = remembered('rule-choices', ({ root, registry, usable }): Choices => {
  const allowed: [string, RuleChoice][] = [];
  const problems: Problem[] = [];
  // A plugin that does not load hides its rules.
  const rules = new Map(rulesOf(registry).map((rule) => [rule.id, rule]));
  for (const [id, { value, at }] of usable ? root.rules : []) {
    const rule = rules.get(id);
    if (rule === undefined) {
      const fix = suggest(id, rules.keys(), '`dpb explain` lists the rules');
      problems.push(problem(FORMAT_RULES.invalidValue, at, `${quoted(id)} is no rule of \`dpb validate\``, fix));
    } else if (value === 'error' || rule.severity === 'warning' || rule.lowerable) {
      allowed.push([id, value]);
    } else {
      const lowerable = [...rules.values()].filter((other) => other.lowerable).map((other) => other.id);
      const fix = `remove the entry. Only warnings and these errors can be lowered: ${listed(lowerable)}`;
      problems.push(problem(FORMAT_RULES.invalidValue, at, `the rule ${quoted(id)} cannot be lowered`, fix));
    }
  }
  return { allowed, problems };
});

/** The problems with the severities that the root file chooses. */
export function asChosen(repo: Repo, problems: readonly Problem[]): Problem[] {
  if (problems.length === 0) return [];
  const choices = new Map(ruleChoices(repo).allowed);
  return problems.flatMap((found) => {
    const severity = choices.get(found.rule) ?? found.severity;
    return severity === 'off' ? [] : [{ ...found, severity }];
  });
}
