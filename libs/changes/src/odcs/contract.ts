import {
  type Column,
  type ColumnRule,
  grantsOf,
  type OutputPort,
  type Product,
  type Repo,
  type Table,
  type TypeSystem,
} from '#core';
import { typesOf } from '../types/parse.js';
import { logicalKeys } from './logical-type.js';
import { qualityChecks } from './quality.js';

const MINUTES: readonly (readonly [unit: string, minutes: number])[] = [
  ['d', 24 * 60],
  ['h', 60],
];

/** Keys that are `undefined` are not written. */
const unlessEmpty = <T>(items: readonly T[]): readonly T[] | undefined => (items.length > 0 ? items : undefined);

function customProperties(values: Readonly<Record<string, unknown>>): readonly object[] | undefined {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return unlessEmpty(given.map(([property, value]) => ({ property, value })));
}

function propertyOf(column: Column, table: Table, types: TypeSystem | undefined): object {
  const keys = table.rules.flatMap((rule) => (rule.rule === 'primary_key' && rule.severity === 'error' ? [rule] : []));
  const position = (keys[0]?.columns.indexOf(column.name) ?? -1) + 1;
  const enforces = (name: ColumnRule['rule']): boolean =>
    column.rules.some(({ rule, severity }) => rule === name && severity === 'error');
  return {
    name: column.name,
    description: column.description,
    ...logicalKeys(column.type, types),
    physicalType: column.type,
    ...(position > 0 ? { primaryKey: true, primaryKeyPosition: position } : {}),
    required: enforces('not_null') || keys.some(({ columns }) => columns.includes(column.name)) || undefined,
    unique: enforces('unique') || undefined,
    classification: column.pii ? 'pii' : undefined,
    quality: unlessEmpty(qualityChecks(column.rules)),
    customProperties: customProperties({ deprecated: column.deprecated }),
  };
}

function objectOf(table: Table, types: TypeSystem | undefined): object {
  return {
    name: table.name,
    description: table.description,
    logicalType: 'object',
    physicalType: 'view',
    properties: table.columns.map((column) => propertyOf(column, table, types)),
    quality: unlessEmpty(qualityChecks(table.rules)),
    // A view keeps the order of its columns when the table file changes it.
    customProperties: customProperties({ enforcePropertyOrder: false, deprecated: table.deprecated }),
  };
}

function freshnessOf({ freshness, tables }: OutputPort): object[] {
  if (freshness === undefined) return [];
  const [unit, size] = MINUTES.find(([, minutes]) => freshness.minutes % minutes === 0) ?? ['minutes', 1];
  const promise = { property: 'latency', value: freshness.minutes / size, unit };
  const measured = tables.flatMap(({ name, freshnessColumn }) => (freshnessColumn ? `${name}.${freshnessColumn}` : []));
  const coversAll = measured.length > 0 && measured.length === tables.length;
  return [...(coversAll ? [] : [promise]), ...measured.map((element) => ({ ...promise, element }))];
}

function teamOf({ owner, technicalOwner }: Product): object {
  const members = Object.entries({ owner, 'technical owner': technicalOwner });
  return { name: owner, members: members.flatMap(([role, username]) => (username ? [{ username, role }] : [])) };
}

/** An output port as an Open Data Contract Standard 3.1 document. */
export function contractOf(repo: Repo, product: Product, port: OutputPort, version: string): object {
  const purpose = port.description ?? product.description;
  const hasPii = port.tables.some(({ columns }) => columns.some(({ pii }) => pii));
  const limitations = hasPii ? 'Columns classified as pii are NULL for every role that may not read PII.' : undefined;
  const roles = grantsOf(repo, port).map(({ role, pii }) => ({
    role,
    access: 'read',
    customProperties: customProperties({ pii: pii || undefined }),
  }));
  return {
    apiVersion: 'v3.1.0',
    kind: 'DataContract',
    id: port.name,
    name: port.name,
    version,
    status: 'active',
    domain: product.domain ?? undefined,
    description: purpose || limitations ? { purpose, limitations } : undefined,
    schema: port.tables.map((table) => objectOf(table, typesOf(repo))),
    team: teamOf(product),
    roles: unlessEmpty(roles),
    slaProperties: unlessEmpty(freshnessOf(port)),
    customProperties: customProperties({ dataProduct: product.folder }),
  };
}
