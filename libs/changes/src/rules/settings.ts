import { quoted, roleOf, rulesOf, startOf } from '#core';
import { phraseFor } from '../compare/difference.js';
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

export const warehouseChanged: ChangeRule = {
  ...ACCESS,
  id: 'warehouse-changed',
  failsWhen: 'The warehouse changes, and with it how access is enforced.',
  check: ({ repos }) => {
    const [old, now] = [repos.before.root.warehouse, repos.after.root.warehouse];
    if (!repos.before.usable || old.value === now.value) return [];
    const message = `the warehouse changed from ${quoted(old.value)} to ${quoted(now.value)}, and with it how access is enforced`;
    return [{ place: {}, at: now.at, message }];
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
