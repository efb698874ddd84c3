import { CHANGE_RULES } from '#changes';
import { DpbError, type FileKind, quoted, type Rule, type RuleText, rulesOf, schemas, suggest } from '#core';
import { BUILT_IN } from '#integrations';
import { NX_IGNORED } from '#workspace';
import type { CommonOptions } from '../../command.js';
import { coloursFor } from '../../formats/colour.js';
import { inColumns } from '../../formats/columns.js';
import { openHere } from '../../open.js';
import { print, printJson } from '../../output.js';

export function runSchema(kind: FileKind | undefined): void {
  printJson(kind === undefined ? schemas : schemas[kind]);
}

/** In a repo, those of its plugins too. */
function rulesHere(): Rule[] {
  try {
    return rulesOf(openHere().repo.registry);
  } catch (cause) {
    if (!(cause instanceof DpbError)) throw cause;
    const executors = BUILT_IN.flatMap(({ executors = [] }) => executors);
    return rulesOf({
      executors: new Map(executors.map((executor) => [executor.name, executor])),
      rules: BUILT_IN.flatMap(({ rules = [] }) => rules),
    });
  }
}

/** A change has a class instead of a severity, and no Nx task of its own. */
export interface Explanation {
  readonly rule: string;
  readonly command: 'validate' | 'diff' | 'nx';
  readonly severity: Rule['severity'] | null;
  readonly scope: Rule['scope'] | null;
  /** Whether `rules` in the root file may lower it. */
  readonly lowerable: boolean;
  readonly fails_when: string;
  readonly why: string;
  readonly fix: string;
}

function explanations(): Explanation[] {
  const explained =
    (command: Explanation['command']) =>
    ({ id, severity, scope, lowerable, failsWhen, why, fix }: RuleText & Partial<Rule>): Explanation => ({
      rule: id,
      command,
      severity: severity ?? null,
      scope: scope ?? null,
      lowerable: command === 'validate' && (lowerable ?? severity === 'warning'),
      fails_when: failsWhen,
      why,
      fix,
    });
  return [
    ...rulesHere().map(explained('validate')),
    ...CHANGE_RULES.map(explained('diff')),
    explained('nx')(NX_IGNORED),
  ];
}

function explanationText({ rule, command, severity, fails_when, why, fix }: Explanation): string {
  const from = command === 'nx' ? 'Nx' : `dpb ${command}`;
  const title = `${coloursFor(process.stdout).bold(rule)} (${severity ?? 'change'}, from ${from})`;
  return [title, ...inColumns(Object.entries({ When: fails_when, Why: why, Fix: fix }), '  ')].join('\n');
}

export function runExplain(id: string | undefined, { json }: CommonOptions): void {
  const rules = explanations();
  if (id === undefined) {
    if (json) printJson({ rules });
    else print(inColumns(rules.map(({ rule, fails_when }) => [rule, fails_when])).join('\n'));
    return;
  }
  // A rule is often pasted with the brackets that it has in a problem.
  const found = rules.find(({ rule }) => rule === id.replace(/^\[|\]$/g, ''));
  if (found === undefined) {
    const ids = rules.map(({ rule }) => rule);
    throw new DpbError(`no rule ${quoted(id)}; ${suggest(id, ids, '`dpb explain` lists them')}`);
  }
  if (json) printJson(found);
  else print(explanationText(found));
}
