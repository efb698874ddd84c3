import { groupBy, quoted } from '#core';
import type { DeclaredColumn, DeclaredType, Policy } from '../contract/model.js';
import type { Shape, Structure } from '../read/observation.js';
import type { Diagnostic } from '../report/diagnostic.js';
import type { Judgement } from '../report/report.js';
import { checkMembership } from './membership.js';
import { compareNames } from './names.js';
import { checkOrder } from './order.js';
import { checkType } from './types.js';

const PARTS = { items: '[]', key: '{key}', value: '{value}' } as const;

function undecided(subject: string, code: Diagnostic['code'], message: string): Judgement {
  return { check: 'type', subject, outcome: 'Inconclusive', diagnostics: [{ code, message }] };
}

/** A type, and then all that it holds: items, keys, values and fields. */
function checkShape(subject: string, declared: DeclaredType, found: Shape, policy: Policy): Judgement[] {
  const own = checkType(subject, declared, found.type ?? 'unsupported');
  if (own.outcome !== 'Passed') return [own];
  const unseen = (label: string): Judgement =>
    undecided(
      label,
      'TYPE_UNSUPPORTED',
      `the contract declares what ${quoted(subject)} holds, and the file does not show that`,
    );
  const held = ({ fields, hasOpenFields, ...type }: DeclaredType): Judgement[] => {
    const parts = (Object.keys(PARTS) as (keyof typeof PARTS)[]).flatMap((part) => {
      const [wanted, label] = [type[part], subject + PARTS[part]];
      const shape =
        found[part] ??
        (part === 'items' && found.fields ? ({ type: 'object', fields: found.fields } as const) : undefined);
      return wanted === undefined ? [] : shape ? checkShape(label, wanted, shape, policy) : unseen(label);
    });
    if (fields === undefined) return parts;
    const nested = hasOpenFields ? { allowsAdditional: true, enforcesOrder: false } : policy;
    return [
      ...parts,
      ...(found.fields ? checkColumns(fields, { columns: found.fields }, nested, subject) : [unseen(`${subject}.*`)]),
    ];
  };
  // Both ways of declaring a type may describe the same part, and then the worse result stands for it.
  const all = [own, ...held(declared), ...(declared.also ? held(declared.also) : [])];
  return [...groupBy(all, ({ check, subject }) => `${check} ${subject}`).values()].flatMap(
    (same) => same.find(({ outcome }) => outcome === 'Failed') ?? same.slice(0, 1),
  );
}

function checkTypes(
  declared: readonly DeclaredColumn[],
  { columns, header }: Structure,
  policy: Policy,
  parent?: string,
): Judgement[] {
  const hasTypes = !header && columns.some(({ type }) => type !== undefined);
  const byName = groupBy(
    columns.filter(({ type }) => hasTypes || type !== undefined),
    ({ name }) => name,
  );
  return declared.flatMap(({ name, type }) => {
    const [found, twin] = byName.get(name) ?? [];
    const subject = parent === undefined ? name : `${parent}.${name}`;
    byName.delete(name);
    if (!type || !found) return [];
    if (twin)
      return undecided(
        subject,
        'NAME_DUPLICATE',
        `more than one column is named ${quoted(subject)}, so its type cannot be told`,
      );
    return checkShape(subject, type, found, policy);
  });
}

function within(parent: string, { diagnostics, ...judgement }: Judgement): Judgement {
  const placed = diagnostics.map(({ code, message }) => ({ code, message: `in ${quoted(parent)}, ${message}` }));
  return { ...judgement, subject: parent, diagnostics: placed };
}

/** The names, order and types of a file's columns, or of the fields of the column `parent`. */
export function checkColumns(
  declared: readonly DeclaredColumn[],
  found: Structure,
  policy: Policy,
  parent?: string,
): Judgement[] {
  const names = compareNames(declared, found);
  const stored = names.actual.filter((name) => !found.partitions?.includes(name));
  const order = policy.enforcesOrder ? [checkOrder({ ...names, actual: stored })] : [];
  const ofNames = [checkMembership(names, policy, found.header), ...order];
  return [
    ...ofNames.map((one) => (parent === undefined ? one : within(parent, one))),
    ...checkTypes(declared, found, policy, parent),
  ];
}
