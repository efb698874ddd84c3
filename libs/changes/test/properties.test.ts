import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify, type ToStringOptions } from 'yaml';
import { fuzzing, TestRepo } from '#core/testing';
import { GitRepo, idsOf } from './git-repo.js';

const optional = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
const severity = optional(fc.constantFrom('error', 'warning', 'none'));
const description = optional(
  fc.constantFrom('One row: a "thing"', 'no', 'Größe, in a sentence that is long enough to be folded'),
);
const deprecated = optional(fc.constantFrom('2020-01-01', '2099-01-01'));
const named = <T>(prefix: string, item: fc.Arbitrary<T>, maxLength: number) =>
  fc
    .array(item, { minLength: 1, maxLength })
    .map((items) => items.map((rest, index) => ({ name: `${prefix}${index}`, ...rest })));

const columnRule = fc.oneof(
  fc.record({ rule: fc.constantFrom('not_null', 'unique'), severity }),
  fc.record({
    rule: fc.constant('accepted_values'),
    values: fc.subarray(['a', 'on', 1, 2.5, true], { minLength: 1 }),
    severity,
  }),
);
const tableRule = fc.oneof(
  fc.record({ rule: fc.constant('primary_key'), columns: fc.constant(['c0']), severity }),
  fc.record({ rule: fc.constant('row_count'), min: fc.nat(3), severity }),
  fc.record({ rule: fc.constant('sql'), sql: fc.constant('select 1\nwhere false\n'), severity }),
);
const column = fc.record({
  type: fc.constantFrom('text', 'int', 'bigint', 'numeric(10, 2)', 'varchar(3)[]'),
  pii: optional(fc.boolean()),
  rules: fc.array(columnRule, { maxLength: 3 }),
  description,
  deprecated,
});
const table = fc.record({
  columns: named('c', column, 4),
  rules: fc.array(tableRule, { maxLength: 2 }),
  description,
  deprecated,
});
const readers = fc.subarray<unknown>(['analysts', 'Night shift', { product: 'sa_p0' }]);
const port = fc.record({
  freshness: optional(fc.constantFrom('1h', '2d')),
  access: fc.record({ readers, pii_readers: readers }),
  severity,
  description,
});
const products = named('p', fc.record({ port, tables: named('t', table, 3), severity }), 3);
type Products = typeof products extends fc.Arbitrary<infer T> ? T : never;

const style = fc.record({
  collectionStyle: fc.constantFrom('block', 'flow'),
  defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
  indent: fc.constantFrom(2, 4),
  lineWidth: fc.constantFrom(0, 30),
  directives: fc.boolean(),
  sortMapEntries: fc.boolean(),
  reversed: fc.boolean(),
  extension: fc.constantFrom('yaml', 'yml'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  encoding: fc.constantFrom('utf8', 'utf16le'),
});
type Style = typeof style extends fc.Arbitrary<infer T> ? T : never;

function filesOf(all: Products, style?: Style) {
  const repo = new TestRepo({});
  const reorder = (_key: unknown, value: unknown) =>
    style?.reversed && Array.isArray(value) ? value.toReversed() : value;
  const write = (stem: string, content: object) => {
    const text = stringify({ schema_version: 1, ...content }, reorder, {
      ...style,
      aliasDuplicateObjects: !style?.sortMapEntries,
    } as ToStringOptions);
    const saved = style
      ? Buffer.from(`\uFEFF# Saved again\n${text}`.replaceAll('\n', style.lineEnd), style.encoding)
      : text;
    repo.write(`${stem}.${style?.extension ?? 'yaml'}`, saved);
  };
  write('datapatchbay', {});
  for (const { name, port, tables, severity } of all) {
    const dir = `data-products/sa_${name}`;
    write(`${dir}/dataproduct`, { name, kind: 'source-aligned', owner: 'Team', outputs: [`sa_${name}`], severity });
    write(`${dir}/outputs/sa_${name}/port`, port);
    repo.write(`${dir}/build.py`, 'def build():\n    pass\n');
    for (const [index, content] of tables.entries()) {
      // In another style, each file takes the name that its neighbour had.
      const stem = `t${style ? (index + 1) % 3 : index}`;
      write(path.posix.join(dir, 'outputs', `sa_${name}`, stem), {
        ...content,
        build: { entrypoint: 'build.py:build' },
      });
    }
  }
  return repo;
}

test('a repo has no change against itself, or against a reformatted copy with its files renamed', () => {
  const repo = new GitRepo();
  const property = fc.property(products, style, (all, anotherStyle) => {
    expect(repo.commit(filesOf(all)).diff()).toMatchObject({ ok: true, changes: [], problems: [] });
    expect(repo.save(filesOf(all, anotherStyle)).diff()).toMatchObject({ ok: true, changes: [], problems: [] });
  });
  fc.assert(property, fuzzing(25));
});

/** Each `role port.table.column` whose value can be seen, worked out without the comparison. */
function visible(all: Products) {
  return all.flatMap(({ name, port: { access }, tables }) =>
    tables.flatMap((table) =>
      table.columns.flatMap((column) =>
        [...access.pii_readers, ...(column.pii ? [] : access.readers)].map((reader) => ({
          role: typeof reader === 'string' ? reader : 'dp_sa_p0',
          path: `sa_${name}.${table.name}.${column.name}`,
        })),
      ),
    ),
  );
}

test('whoever gains or loses sight of a column is reached by a change, and ids are unique', () => {
  const repo = new GitRepo();
  const property = fc.property(products, products, (before, after) => {
    const diff = repo.commit(filesOf(before)).save(filesOf(after)).diff();
    const explained = (kinds: RegExp, { role, path }: { role: string; path: string }) =>
      diff.changes.some(({ kind, place, reach }) => {
        const changed = [place.port ?? place.product, place.table, place.column].filter(Boolean).join('.');
        const isGone = kind.endsWith('-removed') && !kind.includes('reader');
        return kinds.test(kind) && `${path}.`.startsWith(`${changed}.`) && (isGone || reach.roles.includes(role));
      });
    const lacking = (some: Products, others: Products) => {
      const known = new Set(visible(others).map((sight) => JSON.stringify(sight)));
      return visible(some).filter((sight) => !known.has(JSON.stringify(sight)));
    };
    const gains = /^((pii-)?reader-added|pii-removed|table-added|column-added)$/;
    const losses = /^(pii-added|(product|table|column|deprecated|(pii-|unused-)?reader)-removed)$/;
    expect(lacking(after, before).filter((sight) => !explained(gains, sight))).toEqual([]);
    expect(lacking(before, after).filter((sight) => !explained(losses, sight))).toEqual([]);
    expect(new Set(idsOf(diff)).size).toBe(diff.changes.length);
  });
  fc.assert(property, fuzzing(25));
});
