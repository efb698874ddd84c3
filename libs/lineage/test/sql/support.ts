import { memoize } from '#core';
import { dialect as duckdb } from '../../../integrations/duckdb/src/dialect.js';
import { dialect as postgres } from '../../../integrations/postgres/src/dialect.js';
import { dialect as trino } from '../../../integrations/trino/src/dialect.js';
import { QueryParser, readQuery } from '../../src/sql/index.js';

export const DIALECTS = { postgres, duckdb, trino };

/** All tests share one, so that they also try the forms that it keeps. */
export const parserFor = memoize((dialect: string) => new QueryParser(DIALECTS[dialect]));

const TABLES = {
  c: ['id', 'name', 'email', 'city', 'age'],
  o: ['id', 'cid', 'amt', 'note'],
  p: ['id', 'tags', 'addr', 'js'],
  mixed: ['Email', 'email2', 'x'.repeat(63)],
};

/** Any other table is open. */
export function read(sql: string, dialect = 'postgres', tables = TABLES) {
  return readQuery(sql, parserFor(dialect), (name) => {
    const columns = Object.hasOwn(tables, name.at(-1)) ? tables[name.at(-1)] : undefined;
    return columns ? { id: name.at(-1), columns } : { id: name.join('.'), columns: [], open: true };
  });
}

export const names = (refs) => refs.map(({ table, column }) => `${table}.${column}`).sort();

export const shortest = (failures) => failures.sort((a, b) => a.length - b.length).slice(0, 8);

/** A seeded source of choices. */
export function chooser(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  };
  return { below, pick: (items) => items[below(items.length)], chance: (percent: number) => below(100) < percent };
}
