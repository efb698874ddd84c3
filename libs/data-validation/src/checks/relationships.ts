import { quoted, unique } from '#core';
import type { DeclaredType, KeyColumn, Relationship } from '../contract/model.js';
import type { Input, ObservedColumn, Structure } from '../read/observation.js';
import { type Diagnostic, NoStructure } from '../report/diagnostic.js';
import type { Judgement } from '../report/report.js';
import { likelyCauses } from './causes.js';
import { compareNames } from './names.js';
import { fit, typeName } from './types.js';

const MOST_DIAGNOSTICS = 10;

interface Fault extends Diagnostic {
  readonly outcome: 'Failed' | 'Inconclusive';
  readonly missing?: string;
}

/** One end of a pair of key columns, in one file. */
type KeyType = DeclaredType & { readonly label: string };

function labelOf(asset: string, { path }: KeyColumn): string {
  return [asset, ...path].join('.');
}

/** A target may have no membership result to name the cause. One absent name is no sign of a title row. */
function whyAbsent(name: string, columns: readonly ObservedColumn[], { header }: Structure): string {
  const names = compareNames([{ name, type: undefined, isMandatory: true }], { columns });
  const cause = likelyCauses(names, header).find(({ code }) => code !== 'CAUSE_TITLE_ROW');
  return cause ? `: ${cause.message}` : '';
}

/** The type is the file's where it has one, and else the declared one. */
function findKey(asset: string, key: KeyColumn, { path, found }: Input): KeyType | Fault {
  const label = labelOf(asset, key);
  const unknown = (code: Diagnostic['code'], message: string): Fault => ({ outcome: 'Inconclusive', code, message });
  if (found instanceof NoStructure)
    return unknown('TARGET_UNAVAILABLE', `the target ${quoted(asset)} gives no evidence: ${found.message}`);
  const file = path === null ? 'the file' : quoted(path);
  let level: readonly ObservedColumn[] | undefined = found.columns;
  let column: ObservedColumn | undefined;
  for (const step of key.path) {
    if (!level) return unknown('KEY_TYPE_UNKNOWN', `${quoted(label)} is nested, and ${file} does not show such fields`);
    const named: ObservedColumn[] = level.filter(({ name }) => name === step);
    if (named.length > 1)
      return unknown('NAME_DUPLICATE', `${file} has the key column ${quoted(label)} more than once`);
    [column] = named;
    if (!column)
      return {
        outcome: 'Failed',
        code: 'KEY_MISSING',
        message: `${file} lacks the key column ${quoted(label)}${whyAbsent(step, level, found)}`,
        missing: label,
      };
    level = column.fields;
  }
  const type = column?.type;
  if (type) return { label, name: typeName(type), means: [type === 'binary' ? 'string' : type] };
  if (key.type) return { label, ...key.type };
  return unknown(
    'KEY_TYPE_UNKNOWN',
    `${quoted(label)} has no type in the file or the contract; declare one, so that the keys' types can be compared`,
  );
}

function compareKeys(from: KeyType, to: KeyType): Fault[] {
  const outcomes = from.means.map((type) => fit(type, to.means));
  if (outcomes.includes('Passed') || (from.means.length === 0 && to.means.length === 0 && from.name === to.name))
    return [];
  const message = `${quoted(from.label)} is ${from.name}, and its target ${quoted(to.label)} is ${to.name}`;
  return outcomes.length === 0 || outcomes.includes('Inconclusive')
    ? [{ outcome: 'Inconclusive', code: 'TYPE_UNSUPPORTED', message: `${message}; these cannot be compared` }]
    : [{ outcome: 'Failed', code: 'KEY_TYPES_DIFFER', message }];
}

export function subjectOf({ source, target, pairs }: Relationship): string {
  return pairs.map(({ from, to }) => `${labelOf(source, from)}->${labelOf(target, to)}`).join(',');
}

/** Prepares the check of each source file. The targets are looked at once, as both sides may have thousands of files. */
export function relationshipCheck(
  relationship: Relationship,
  targets: readonly Input[],
): (source: Input) => Judgement[] {
  const pairs = relationship.pairs.map(({ from, to }) => {
    const ends = targets.map((target) => findKey(relationship.target, to, target));
    const types = new Map(ends.filter((end) => 'label' in end).map((end) => [end.name, end]));
    return { from, types: [...types.values()], faults: ends.filter((end) => 'outcome' in end) };
  });
  const expected = relationship.pairs.flatMap(({ from, to }) => [
    labelOf(relationship.source, from),
    labelOf(relationship.target, to),
  ]);
  const subject = subjectOf(relationship);

  return (source) => {
    const faults = pairs.flatMap(({ from, types, faults: ofTargets }) => {
      const end = findKey(relationship.source, from, source);
      return [...('outcome' in end ? [end] : types.flatMap((type) => compareKeys(end, type))), ...ofTargets];
    });
    const judge = (outcome: Judgement['outcome'], suffix = ''): Judgement => {
      const own = faults.filter((fault) => fault.outcome === outcome);
      const distinct = new Map(own.map(({ code, message }) => [message, { code, message }]));
      const evidence = { expected, missing: unique(own.flatMap(({ missing }) => missing ?? [])) };
      return {
        check: 'relationship',
        subject: subject + suffix,
        outcome,
        evidence,
        diagnostics: [...distinct.values()].slice(0, MOST_DIAGNOSTICS),
      };
    };
    const [failed, isOpen] = ['Failed', 'Inconclusive'].map((outcome) =>
      faults.some((fault) => fault.outcome === outcome),
    );
    // A violation must not hide that the rest went unchecked, nor the other way round.
    if (failed && isOpen) return [judge('Failed'), judge('Inconclusive', ':rest')];
    if (failed) return [judge('Failed')];
    return [judge(isOpen ? 'Inconclusive' : 'Passed')];
  };
}
