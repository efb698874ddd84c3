import { listed, type ValueMap } from '#core';
import { asName } from '../names.js';
import { tableFileIn } from '../product/frame.js';
import { contractFile, filled } from '../yaml-text.js';
import type { Catalog } from './catalog.js';
import { isOff, mergedConfig, ownConfig, PLACEMENT, projectConfig, withoutConfig } from './config.js';
import type { Migration } from './migration.js';
import { listOf, mapOf, type SourceFile } from './original.js';
import { modernised, propertiesFile } from './properties.js';
import { tableOf } from './table.js';

/** A model or seed, with everything that the original says about it. */
interface Node {
  readonly source: SourceFile;
  readonly isDeclared: boolean;
  readonly properties: ValueMap;
  /** From the project file and the properties. */
  readonly config: ValueMap;
  /** With the model's own `config()` on top. */
  readonly effective: ValueMap;
}

const BUILT_AS_TABLE = ['table', 'incremental'];
const WITH_A_CONTRACT = ['append_new_columns', 'fail'];

const without = (map: ValueMap, keys: readonly string[]): ValueMap =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));

function nodeOf({ original, renaming, remark }: Migration, source: SourceFile): Node {
  const declared = original.declarations.find(
    ({ section, name }) => section === `${source.kind}s` && name === source.name,
  );
  const { config: ownKeys, meta, group, access, versions, latest_version, ...rest } = declared?.properties ?? {};
  const file = declared?.file ?? source.file;
  const config = renaming.inValue(
    file,
    mergedConfig(projectConfig(original, source), filled({ meta, group, access }), mapOf(ownKeys)),
  );
  const effective = { ...config, ...(source.kind === 'model' && ownConfig(source.text)) };
  const dropped = PLACEMENT.filter((key) => effective[key] != null);
  if (dropped.length > 0)
    remark(
      source.file,
      `dropped its ${listed(dropped)}: a product builds in its private schema, and its port says who reads`,
    );
  if ('' in effective)
    remark(source.file, `its config() takes a map, which was left as it is; remove any ${listed(PLACEMENT)} from it`);
  if (versions) remark(file, `the versions of '${source.name}' were not carried over`);
  const properties = modernised(renaming.inValue(file, rest), original.docs);
  return { source, isDeclared: declared !== undefined, properties, config: without(config, PLACEMENT), effective };
}

function copy(
  migration: Migration,
  source: SourceFile,
  folders: readonly string[],
  droppedConfig: readonly string[],
): void {
  const { draft, product, renaming, newName } = migration;
  const stem = [product.dir, `${source.kind}s`, ...folders, newName(source.name)].join('/');
  if (source.kind === 'seed') draft.create(`${stem}.csv`, source.text);
  else draft.create(`${stem}.sql`, withoutConfig(renaming.inFile(source.file, source.text), droppedConfig));
}

function addTable(migration: Migration, node: Node, tablesDir: string, catalog: Catalog): void {
  const { source, properties, config, effective } = node;
  const name = asName(source.name);
  const file = tableFileIn(tablesDir, name);
  const todo = (text: string): void => migration.todo(file, text);
  const materialized = String(effective.materialized ?? 'view');
  const replaced = BUILT_AS_TABLE.includes(materialized) ? [] : ['materialized'];
  if (replaced.length > 0)
    todo(`'${source.name}' was materialized as ${materialized}, and is now a table: a view cannot be audited`);
  if (!WITH_A_CONTRACT.includes(String(effective.on_schema_change ?? 'fail'))) {
    replaced.push('on_schema_change');
    todo(`on_schema_change is now append_new_columns: dbt refuses '${effective.on_schema_change}' beside a contract`);
  }
  if (name !== source.name) todo(`'${source.name}' is not snake_case, so the table is called '${name}'`);
  copy(migration, source, [], [...PLACEMENT, ...replaced, 'contract']);
  const table = tableOf({
    name,
    properties,
    config: without(config, config.materialized === 'incremental' ? replaced : [...replaced, 'materialized']),
    built: catalog(source.name),
    severity: migration.product.settings.severity.value,
    todo,
  });
  migration.draft.create(file, contractFile(table));
}

/** Copies a helper model or a seed, and gives its properties. In the warehouse it keeps its name. */
function addPrivate(migration: Migration, node: Node): ValueMap {
  const { source, properties, config } = node;
  copy(migration, source, source.folders, PLACEMENT);
  const placement = { schema: migration.product.names.privateSchema, alias: source.name };
  return { name: migration.newName(source.name), ...properties, config: { ...config, ...placement } };
}

/** Why a model with properties cannot have a contract. */
function obstacleTo({ source, properties, effective }: Node, catalog: Catalog): string | undefined {
  if (isOff(effective.enabled)) return 'is disabled';
  if (effective.materialized === 'ephemeral') return 'is ephemeral';
  if (effective.access === 'private') return 'is private';
  return listOf(properties.columns).length === 0 && !catalog(source.name) ? 'lists no columns' : undefined;
}

/** Models with properties become tables of the output port; the others, and seeds, stay private. */
export function addModelsAndSeeds(migration: Migration, tablesDir: string, catalog: Catalog): void {
  const { draft, product, original, remark, todo } = migration;
  const [helpers, seeds]: [ValueMap[], ValueMap[]] = [[], []];
  const sources = original.code.filter(({ kind }) => kind === 'model' || kind === 'seed');
  for (const node of sources.map((source) => nodeOf(migration, source))) {
    if (node.source.kind === 'seed') seeds.push(addPrivate(migration, node));
    else if (!node.isDeclared) helpers.push(addPrivate(migration, node));
    else {
      const obstacle = obstacleTo(node, catalog);
      if (obstacle === undefined) addTable(migration, node, tablesDir, catalog);
      else {
        remark(node.source.file, `it ${obstacle}, so it came along as a private helper, with its properties`);
        helpers.push(addPrivate(migration, node));
      }
    }
  }
  if (helpers.length > 0) draft.create(`${product.dir}/models/_helpers.yml`, propertiesFile('models', helpers));
  if (seeds.length > 0) draft.create(`${product.dir}/seeds/_seeds.yml`, propertiesFile('seeds', seeds));
  if (helpers.length + seeds.length === sources.length) {
    todo(
      tablesDir,
      'no model became a table, and without one dbt builds nothing of the product; add a table file for each model to offer',
    );
  }
  for (const { section, name, file } of original.declarations) {
    if (section !== 'sources' && !sources.some((source) => source.name === name && `${source.kind}s` === section)) {
      remark(file, `no file of that name was copied, so the properties of '${name}' were not carried over`);
    }
  }
}
