import {
  type Column,
  consumersOf,
  grantsOf,
  type OutputPort,
  type Product,
  type QualityRule,
  type Repo,
  readsOf,
  roleOf,
  type Table,
  termsOf,
} from '#core';
import type { CatalogColumn, CatalogPort, CatalogProduct, CatalogRule, CatalogTable } from './format.js';

function ruleEntry(rule: QualityRule): CatalogRule {
  return { rule: rule.rule, severity: rule.severity, terms: termsOf(rule) };
}

function columnEntry({ name, type, description, pii, deprecated, replacedBy, rules }: Column): CatalogColumn {
  const listed = rules.length > 0 ? rules.map(ruleEntry) : undefined;
  return { name, type, description, pii, deprecated, replaced_by: replacedBy, rules: listed };
}

function tableEntry({ names, folder }: Product, table: Table): CatalogTable {
  return {
    name: table.name,
    relation: `${names?.privateSchema ?? folder}.${table.name}`,
    port: table.port,
    published: table.isOutput,
    file: table.file,
    description: table.description,
    deprecated: table.deprecated,
    replaced_by: table.replacedBy,
    executor: table.settings.executor.value,
    freshness_column: table.freshnessColumn,
    rules: table.rules.map(ruleEntry),
    columns: table.columns.map(columnEntry),
    complete: table.complete,
  };
}

function portEntry(repo: Repo, port: OutputPort): CatalogPort {
  return {
    name: port.name,
    file: port.file,
    description: port.description,
    freshness: port.freshness?.text,
    grants: grantsOf(repo, port).map(({ role, pii }) => ({ role, pii })),
    grants_known: port.readersKnown,
    read_by: consumersOf(repo, port),
  };
}

export function productEntry(repo: Repo, product: Product): CatalogProduct {
  const { email, slack, github } = product.settings.contacts;
  return {
    folder: product.folder,
    file: product.file,
    name: product.name,
    kind: product.kind,
    domain: product.domain ?? undefined,
    owner: product.owner,
    technical_owner: product.technicalOwner,
    description: product.description,
    contacts: { email: email.value, slack: slack.value, github: github.value },
    role: roleOf(repo, product.folder),
    sources: product.inputs
      .filter((port) => port.form === 'source')
      .map(({ name, description, source, schedule }) => ({ name, description, source, schedule })),
    reads: readsOf(repo, product.folder).map(({ from, port }) => ({
      port: from,
      product: port?.product,
      sees_pii: port?.seesPii ?? false,
    })),
    ports: product.outputs.map((port) => portEntry(repo, port)),
    tables: product.tables.map((table) => tableEntry(product, table)),
    complete: product.readable && product.complete && product.tablesKnown,
  };
}
