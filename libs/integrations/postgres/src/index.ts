import { type Integration, listed, type NamedProduct, quoted, type Warehouse } from '#core';
import { postgresScripts } from '../../frozen-scripts/src/index.js';
import { dbtProfile } from './dbt-profile.js';
import { dialect } from './dialect.js';
import { migration } from './migration.js';
import { roles } from './roles.js';

function reservedNames({ names, outputs }: NamedProduct): string[] {
  const own = [names.privateSchema, names.publishedSchema, names.role, ...outputs.map(({ name }) => name)];
  const reserved = own.filter((name) => name.startsWith('pg_')).map(quoted);
  if (reserved.length === 0) return [];
  return [
    `Postgres reserves names that start with pg_, such as ${listed(reserved)}; change the prefix or the template.`,
  ];
}

const warehouse: Warehouse = {
  ...postgresScripts,
  name: 'postgres',
  runtimeAdapter: 'postgres',
  maxNameBytes: 63,
  singleProcess: false,
  dialect,
  refusals: reservedNames,
  roles,
  migration,
  dbtProfile,
  types: { spellings: { 'double precision': ['float'], varbit: ['bit varying'] } },
};

export const postgres: Integration = { warehouses: [warehouse] };
