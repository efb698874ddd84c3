import { type Environment, quoted, roleOf, rulesOf, type Setting, startOf } from '#core';
import { byName, type Difference, pair, phraseFor } from '../compare/difference.js';
import { ACCESS, type ChangeRule } from './rule.js';

export const roleChanged: ChangeRule = {
  ...ACCESS,
  id: 'role-changed',
  failsWhen: 'A product gets another role, which owns its private tables.',
  check: ({ repos, kept }) =>
    kept.products.flatMap(({ place, after: { folder, at } }) => {
      const [old, now] = [roleOf(repos.before, folder), roleOf(repos.after, folder)];
      if (old === undefined || now === undefined || old === now) return [];
      const message = `the role of ${phraseFor(place)}, which owns its private tables, changed from ${quoted(old)} to ${quoted(now)}`;
      return [{ place, at: at.child('name'), message, roles: [now] }];
    }),
};

function warehouseDifference(old: Setting<string>, now: Setting<string>, environment?: Environment): Difference[] {
  if (old.value === now.value) return [];
  const subject = environment ? `the warehouse of the environment ${quoted(environment.name)}` : 'the warehouse';
  const message = `${subject} changed from ${quoted(old.value)} to ${quoted(now.value)}, and with it how access is enforced`;
  const at = environment?.at.child('warehouse') ?? now.at;
  return [{ place: {}, detail: environment && [environment.name], at, message }];
}

export const warehouseChanged: ChangeRule = {
  ...ACCESS,
  id: 'warehouse-changed',
  failsWhen: 'The warehouse of the root file or of an environment changes, and with it how access is enforced.',
  check: ({ repos: { before, after } }) => {
    if (!before.usable) return [];
    const ofEnvironments = pair(before.root.environments, after.root.environments, byName)
      // One that only follows the root file adds nothing to the root file's change.
      .kept.filter((both) => [both.before, both.after].some(({ warehouse }) => warehouse.level === 'environment'))
      .flatMap((both) => warehouseDifference(both.before.warehouse, both.after.warehouse, both.after));
    return [...warehouseDifference(before.root.warehouse, after.root.warehouse), ...ofEnvironments];
  },
};

const STRICTNESS = { off: 0, warning: 1, error: 2 } as const;

export const ruleLowered: ChangeRule = {
  ...ACCESS,
  id: 'rule-lowered',
  failsWhen: '`rules` in the root file makes a rule of `dpb validate` less strict than it was.',
  why: 'What the rule stopped can then be merged, in every product.',
  check: ({ repos: { before, after } }) =>
    rulesOf(after.registry).flatMap(({ id, severity }) => {
      const chosen = after.root.rules.get(id);
      const [old, now] = [before.root.rules.get(id)?.value ?? severity, chosen?.value ?? severity];
      if (STRICTNESS[now] >= STRICTNESS[old]) return [];
      const message = `the rule ${quoted(id)} of \`dpb validate\` went from ${old} to ${now}`;
      return [{ place: {}, detail: [id], at: chosen?.at ?? startOf(after.root.file), message }];
    }),
};
