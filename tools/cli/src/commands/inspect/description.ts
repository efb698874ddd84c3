import {
  type ColumnRule,
  consumersOf,
  type InputPort,
  type OutputPort,
  type Port,
  type Product,
  type Repo,
  readsOf,
  type Table,
  type TableRule,
} from '#core';
import { buildSettingsOf, productSettingsOf } from './settings.js';

// The documents of `dpb list --json` and `dpb describe --json`. A value that is absent is null, never left out.

export function identityOf({ folder, dir, name, kind, domain, owner, technicalOwner, description }: Product) {
  return {
    folder,
    path: dir,
    name: name ?? null,
    kind: kind ?? null,
    domain: domain ?? null,
    owner: owner ?? null,
    technical_owner: technicalOwner ?? null,
    description: description ?? null,
  };
}

function describeRule({ at: _, ...rule }: ColumnRule | TableRule) {
  return rule;
}

function describeTable({
  name,
  file,
  description,
  deprecated,
  replacedBy,
  freshnessColumn,
  columns,
  rules,
  indexes,
  build,
  settings,
}: Table) {
  return {
    name,
    file,
    description: description ?? null,
    deprecated: deprecated ?? null,
    replaced_by: replacedBy ?? null,
    freshness_column: freshnessColumn ?? null,
    columns: columns.map((column) => ({
      name: column.name,
      type: column.type,
      description: column.description ?? null,
      pii: column.pii ?? false,
      deprecated: column.deprecated ?? null,
      replaced_by: column.replacedBy ?? null,
      rules: column.rules.map(describeRule),
    })),
    rules: rules.map(describeRule),
    indexes,
    entrypoint: build.entrypoint ?? null,
    needs: build.needs.map((needed) => needed.name),
    settings: buildSettingsOf(settings),
  };
}

function describePort({ name, file, description, settings, tables }: Port) {
  return {
    name,
    file,
    description: description ?? null,
    settings: buildSettingsOf(settings),
    tables: tables.map(describeTable),
  };
}

/** The tables and columns of a port that its owner means to remove. */
function deprecationsIn(tables: readonly Table[]) {
  return tables
    .flatMap((table) => [{ table, column: undefined }, ...table.columns.map((column) => ({ table, column }))])
    .flatMap(({ table, column }) => {
      const { deprecated, replacedBy = null } = column ?? table;
      return deprecated
        ? [{ table: table.name, column: column?.name ?? null, deprecated, replaced_by: replacedBy }]
        : [];
    });
}

function describeInput(repo: Repo, product: Product, port: InputPort) {
  const from = port.form === 'product' ? port.from : undefined;
  return {
    ...describePort(port),
    from: from ?? null,
    producer: readsOf(repo, product.folder).find((read) => read.from === from)?.port?.product ?? null,
    deprecations: deprecationsIn((from && repo.portReadBy(product, from)?.port.tables) || []),
    source: (port.form === 'source' && port.source) || null,
    schedule: (port.form === 'source' && port.schedule) || null,
  };
}

function describeOutput(repo: Repo, port: OutputPort) {
  const readers = (pii: boolean) =>
    port.readers
      .filter((reader) => reader.pii === pii)
      .map(({ kind, name }) => (kind === 'role' ? name : { product: name }));
  return {
    ...describePort(port),
    kind: port.kind,
    freshness: port.freshness?.text ?? null,
    readers: readers(false),
    pii_readers: readers(true),
    read_by: consumersOf(repo, port),
  };
}

export function describeProduct(repo: Repo, product: Product) {
  return {
    ...identityOf(product),
    role: product.names?.role ?? null,
    private_schema: product.names?.privateSchema ?? null,
    settings: productSettingsOf(product.settings),
    inputs: product.inputs.map((port) => describeInput(repo, product, port)),
    outputs: product.outputs.map((port) => describeOutput(repo, port)),
  };
}

export type Description = ReturnType<typeof describeProduct>;
