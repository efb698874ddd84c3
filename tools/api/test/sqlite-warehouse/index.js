/** @import { Integration, NamedProduct, Table, Warehouse } from 'datapatchbay/plugin' */
import { sqlIdentifier, sqlLiteral } from 'datapatchbay/plugin';

/** SQLite has no schemas, so a schema becomes a prefix. @param {string} schema @param {Table} table */
const nameOf = (schema, table) => sqlIdentifier(`${schema}__${table.name}`);

/** @param {Table} table */
const columnRules = (table) => table.columns.flatMap((column) => column.rules.map((rule) => ({ column, ...rule })));

/** @param {NamedProduct} product */
const outputTables = (product) => product.outputs.flatMap((port) => port.tables);

/** @type {Warehouse} */
const sqlite = {
  name: 'sqlite',
  singleProcess: true,
  connect: {
    source: `import sqlite3


def connect_to_sqlite(url: str) -> sqlite3.Connection:
    return sqlite3.connect(url.removeprefix("sqlite:"), isolation_level=None)
`,
    function: 'connect_to_sqlite',
  },

  refusals: ({ settings, tables }) => [
    ...(settings.publish.value === 'direct' ? ['SQLite has no publish: direct; use audited.'] : []),
    ...tables
      .filter((table) => table.rules.length > 0 || columnRules(table).some(({ rule }) => rule !== 'not_null'))
      .map((table) => `SQLite checks only not_null; remove the other rules of ${table.name}.`),
  ],

  applyAccess: () => [],
  restorePorts: () => [],

  audit: (product, table) =>
    columnRules(table)
      .filter(({ severity }) => severity !== 'none')
      .map(({ column, severity }) => ({
        statements: [
          `SELECT ${sqlLiteral(severity)}, ${sqlLiteral(`${table.name}.${column.name} is null`)}
          FROM ${nameOf(product.names.privateSchema, table)} WHERE [${column.name}] IS NULL LIMIT 1`,
        ],
      })),

  publish: ({ product }) => [
    {
      purpose: 'publish',
      statements: outputTables(product).flatMap((table) => {
        const columns = table.columns.map(({ name, pii }) => `${pii ? 'NULL' : `[${name}]`} AS [${name}]`);
        const [built, offered] = [nameOf(product.names.privateSchema, table), nameOf(table.port, table)];
        return [`DROP TABLE IF EXISTS ${offered}`, `CREATE TABLE ${offered} AS SELECT ${columns} FROM ${built}`];
      }),
    },
  ],

  retire: (folder) =>
    `SELECT format('DROP TABLE "%w";', name) FROM sqlite_schema WHERE instr(name, ${sqlLiteral(`${folder}__`)}) = 1;`,
};

/** @type {Integration} */
export default { warehouses: [sqlite] };
