import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { modelOf } from './synthetic-model.js';
import type { SyntheticProduct, SyntheticTable } from './synthetic-products.js';

// The keys, and so the bulk, are those of a manifest from dbt 1.12: mostly test nodes, mostly unset config.

type Entry = readonly [id: string, node: object];

const UNSET_CONFIG =
  'alias schema database group event_time batch_size begin unique_key full_refresh limit where'.split(' ');
const UNSET_KEYS =
  'group patch_path build_path compiled_path relation_name deprecation_date version latest_version'.split(' ');

const unset = (keys: readonly string[]): object => Object.fromEntries(keys.map((key) => [key, null]));
const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

function node(product: SyntheticProduct, type: string, name: string, file: string, code: string, parents: string[]) {
  const config = {
    enabled: true,
    ...unset(UNSET_CONFIG),
    tags: [],
    meta: {},
    materialized: type === 'test' ? type : 'table',
  };
  return {
    database: 'bench',
    schema: `${product.folder}_private`,
    name,
    resource_type: type,
    package_name: 'bench',
    path: path.posix.basename(file),
    original_file_path: file,
    unique_id: `${type}.bench.${name}`,
    fqn: ['bench', name],
    alias: name,
    checksum: { name: 'sha256', checksum: digest(name) },
    config: {
      ...config,
      severity: 'ERROR',
      fail_calc: 'count(*)',
      warn_if: '!= 0',
      error_if: '!= 0',
      store_failures: null,
    },
    tags: [],
    description: '',
    columns: {},
    meta: {},
    docs: { show: true, node_color: null },
    ...unset(UNSET_KEYS),
    unrendered_config: {},
    created_at: 1_700_000_000.123_456,
    raw_code: code,
    doc_blocks: [],
    language: 'sql',
    refs: [],
    sources: [],
    metrics: [],
    functions: [],
    depends_on: { macros: ['macro.dbt.get_where_subquery'], nodes: parents },
    contract: { enforced: type === 'model', alias_types: true, checksum: null },
  };
}

function columnsOf({ columns }: SyntheticTable): object {
  const described = columns.map(({ name, type, description }) => {
    const rest = {
      meta: {},
      constraints: [],
      quote: null,
      config: { meta: {}, tags: [] },
      tags: [],
      granularity: null,
    };
    return [name, { name, description, data_type: type, ...rest, doc_blocks: [] }];
  });
  return Object.fromEntries(described);
}

function* nodesOf(product: SyntheticProduct): Generator<Entry> {
  for (const table of product.tables) {
    const { name, file, sql, sources } = modelOf(product, table);
    const model = node(
      product,
      'model',
      name,
      file,
      sql.trim(),
      sources.map((source) => `source.bench.${source}`),
    );
    yield [model.unique_id, { ...model, columns: columnsOf(table) }];
    const tests = table.columns.flatMap((column) => column.rules.map((rule) => ({ rule, column: column.name })));
    for (const { rule, column } of tests) {
      const code = `{{ test_${rule}(**_dbt_generic_test_kwargs) }}`;
      const test = node(product, 'test', `${rule}_${name}_${column}`, file.replace(/sql$/, 'yml'), code, [
        model.unique_id,
      ]);
      const kwargs = { column_name: column, model: `{{ get_where_subquery(ref('${name}')) }}` };
      const about = { column_name: column, file_key_name: `models.${name}`, attached_node: model.unique_id };
      yield [test.unique_id, { ...test, ...about, test_metadata: { name: rule, kwargs, namespace: null } }];
    }
  }
}

function* sourcesOf(products: readonly SyntheticProduct[]): Generator<Entry> {
  const read = new Set(products.filter(({ usesDbt }) => usesDbt).flatMap(({ reads }) => reads));
  for (const product of products.filter(({ folder }) => read.has(folder))) {
    for (const table of product.tables) {
      const { folder } = product;
      const source = { resource_type: 'source', source_name: folder, name: table.name, schema: folder };
      yield [`source.bench.${folder}.${table.name}`, { ...source, package_name: 'bench', columns: columnsOf(table) }];
    }
  }
}

export function writeManifest(file: string, products: readonly SyntheticProduct[]): void {
  mkdirSync(path.dirname(file), { recursive: true });
  const descriptor = openSync(file, 'w');
  const writeMap = (key: string, groups: Iterable<Entry>[]): void => {
    let separator = '';
    writeFileSync(descriptor, `, "${key}": {`);
    for (const group of groups) {
      for (const [id, value] of group) {
        writeFileSync(descriptor, `${separator}${JSON.stringify(id)}: ${JSON.stringify(value)}`);
        separator = ', ';
      }
    }
    writeFileSync(descriptor, '}');
  };
  writeFileSync(descriptor, '{"metadata": {"project_name": "bench"}');
  writeMap(
    'nodes',
    products.filter(({ usesDbt }) => usesDbt).map((product) => nodesOf(product)),
  );
  writeMap('sources', [sourcesOf(products)]);
  writeFileSync(descriptor, ', "disabled": {}}');
  closeSync(descriptor);
}
