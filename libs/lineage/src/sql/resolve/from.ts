import { quoted } from '#core';
import { storedName } from '../names.js';
import type { Alias, Ident, TableFactor, TableWithJoins } from '../parse/ast.js';
import { renamed } from './aliases.js';
import { argumentValue, resolveValue } from './expression.js';
import { join, sideBySide } from './joins.js';
import { pivoted, unpivoted } from './pivots.js';
import { changed, type Inputs, type Reading, type Scope } from './reading.js';
import { madeFrom, NO_COLUMNS, type RowSource } from './row-source.js';
import { tableFunction } from './table-functions.js';

export const NO_INPUTS: Inputs = { sources: [], relation: NO_COLUMNS };

/** A sample chooses rows by no column. */
const COMMON_PARTS = ['alias', 'lateral', 'with_ordinality', 'sample'];
const TABLE_PARTS = [...COMMON_PARTS, 'name', 'inheritance'];

function inputsOf(relation: RowSource, alias: Alias | undefined, ownName: string, reading: Reading): Inputs {
  const name = alias ? reading.name(alias.name) : ownName;
  return { sources: [{ name, takesSchema: !alias, relation }], relation };
}

function tableNamed(idents: readonly Ident[], scope: Scope): RowSource {
  const { reading } = scope;
  const tokens = idents.map((ident) => reading.token(ident));
  const name = tokens.map(({ value }) => value);
  const offset = tokens[0]?.offset ?? 0;
  const unknown = (reason: string): RowSource => madeFrom(reading.unknownValue(reason, [], offset));
  if (tokens.some(({ kind }) => kind === 'string')) return unknown('the SQL reads a file');
  if (name.length > 3) reading.refuse('the name of a table');
  const cte = name.length === 1 ? scope.cte(name.join()) : undefined;
  if (cte) return cte.relation ?? unknown(`the CTE ${quoted(name.join())} is read before its columns are known`);

  const { id, columns, open } = reading.lookup(name);
  reading.tables.push({ name, offset, table: id });
  reading.spend(columns.length);
  const table = reading.table(id);
  const fields = columns.map((column) => ({
    name: storedName(column, true, reading.dialect),
    value: table.column(column),
  }));
  return {
    fields,
    rest: open ? [{ of: table, except: new Set(fields.map((field) => field.name)) }] : [],
    tables: [id],
  };
}

/** `before` is what stands to the left of the item, which a lateral item sees. */
function resolveItem(item: TableFactor, before: Inputs, scope: Scope): Inputs {
  const { reading } = scope;
  const lateral = changed(scope, before);
  const aliased = (relation: RowSource, alias: Alias | undefined, ownName = ''): Inputs =>
    inputsOf(renamed(relation, alias, reading), alias, ownName, reading);
  const { Table, Derived, NestedJoin, UNNEST, Pivot, Unpivot } = item;
  const call = item.Function ?? (Table?.args && { ...Table, args: Table.args.args });
  if (call) {
    const name = reading.idents(call.name).map((ident) => reading.name(ident));
    const { offset } = reading;
    const args = call.args.map((argument) => argumentValue(argument, lateral));
    return inputsOf(tableFunction({ ...call, name, offset, args }, reading), call.alias, name.at(-1) ?? '', reading);
  }
  if (UNNEST) {
    reading.expectOnly(UNNEST, [...COMMON_PARTS, 'array_exprs']);
    const args = UNNEST.array_exprs.map((expr) => resolveValue(expr, lateral));
    const relation = tableFunction({ ...UNNEST, name: ['unnest'], offset: reading.offset, args }, reading);
    return inputsOf(relation, UNNEST.alias, 'unnest', reading);
  }
  if (Table) {
    reading.expectOnly(Table, TABLE_PARTS);
    const idents = reading.idents(Table.name);
    return aliased(tableNamed(idents, scope), Table.alias, idents.map((ident) => reading.name(ident)).at(-1));
  }
  if (Derived) {
    const isLateral = Derived.lateral || reading.has('implicitLateral');
    return aliased(
      reading.resolveQuery(Derived.subquery, isLateral ? lateral : scope),
      Derived.alias,
      'unnamed_subquery',
    );
  }
  if (NestedJoin) {
    const inputs = resolveJoins(NestedJoin.table_with_joins, before, scope);
    return NestedJoin.alias ? aliased(inputs.relation, NestedJoin.alias) : inputs;
  }
  const turned = Pivot ?? Unpivot ?? reading.refuse('an item of FROM');
  // DuckDB pivots all that is joined before the table.
  if (before.sources.length > 0) reading.refuse('a pivot after another table');
  const inner = changed(
    scope,
    reading.nested(() => resolveItem(turned.table, before, scope)),
  );
  return aliased('value_source' in turned ? pivoted(turned, inner) : unpivoted(turned, inner), turned.alias);
}

function resolveJoins({ relation, joins }: TableWithJoins, before: Inputs, scope: Scope): Inputs {
  const { reading } = scope;
  // DuckDB lets a join's condition see the items before a comma, and Postgres looks in the outer query instead.
  const seesBefore = reading.has('implicitLateral') && before.sources.length > 0;
  const conditions = seesBefore ? changed(scope, { outer: changed(scope, before) }) : scope;
  return joins.reduce(
    (left, next) =>
      join(left, resolveItem(next.relation, sideBySide(before, left, reading), scope), next.join_operator, conditions),
    resolveItem(relation, before, scope),
  );
}

/** `scope` has no inputs of its own yet. */
export function resolveFrom(from: readonly TableWithJoins[], scope: Scope): Inputs {
  return from.reduce((before, item) => sideBySide(before, resolveJoins(item, before, scope), scope.reading), NO_INPUTS);
}
