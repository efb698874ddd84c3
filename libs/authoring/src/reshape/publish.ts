import { isSnakeCase, listed, type NamedProduct, type ValueMap } from '#core';
import { dbtModelName } from '#integrations';
import { commentsIn, dbtValue, mapsIn, textAt, YamlFile } from '../edit/yaml-file.js';
import { asName } from '../names.js';
import { tableFileIn } from '../product/frame.js';
import { contractFile, filled } from '../yaml-text.js';
import { callText, literalCalls } from './calls.js';
import { dropConfig, folderConfig, outerConfig, ownConfig } from './config.js';
import { type DbtNode, type Layout, newNode, ownerOf, type TableFile } from './layout.js';
import type { BuiltColumn } from './manifest.js';
import { productAt, type Reshaping } from './reshaping.js';
import type { ModelVersion } from './resolved-nodes.js';
import { tableOf } from './table.js';
import { isOn, listOf, mapOf, textOf, without } from './values.js';

const PASS_THROUGH = '-- A table is built by a model without versions, so this one passes its rows on.\n';
const NOT_TABLES = ['view', 'ephemeral', 'materialized_view'];

/** What a model that `publish` wrote passes on. */
export function passedOnBy(
  layout: Layout,
  { files: [file] }: DbtNode,
): { node: DbtNode; version?: string | undefined } | undefined {
  const [call] = file?.text.startsWith(PASS_THROUGH.trim()) ? literalCalls(file) : [];
  const node = call && layout.nodes.get(call.names.at(-1) ?? '');
  return node && { node, version: call.version };
}

const needsPassThrough = ({ kind, versions }: DbtNode): boolean =>
  kind === 'seed' || kind === 'snapshot' || versions.length > 0;

/** The table through which others can read a relation. */
export function publicTable({ layout, resolved }: Reshaping, modelVersion: ModelVersion): TableFile | undefined {
  const passesOn = (node: DbtNode): boolean => {
    const passed = passedOnBy(layout, node);
    return passed !== undefined && resolved.modelVersion(passed.node, passed.version) === modelVersion;
  };
  const { table } =
    (needsPassThrough(modelVersion.node) ? [...layout.nodes.values()].find(passesOn) : modelVersion.node) ?? {};
  return table?.port === undefined ? undefined : table;
}

function docsOf({ layout, artifacts }: Reshaping): Map<string, string> {
  const parsed = Object.values(mapOf(artifacts?.manifest.docs)).map(mapOf);
  const written = layout.code
    .filter(({ path }) => path.endsWith('.md'))
    .flatMap(({ text }) => [...text.matchAll(/\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs/gs)]);
  return new Map([
    ...parsed.map(({ name, block_contents: text }) => [String(name), String(text)] as const),
    ...written.map(([, name = '', text = '']) => [name, text.replaceAll('\r', '').trim()] as const),
  ]);
}

/** The first of some names that no other relation of the product has. */
function freeName(work: Reshaping, owner: string, candidates: readonly string[], own?: ModelVersion): string {
  const { layout, resolved } = work;
  const others = [...layout.nodes.values()]
    .filter((node) => ownerOf(node) === owner)
    .flatMap(resolved.versionsOf)
    .filter((other) => other !== own);
  const taken = new Set([
    ...others.map(({ identifier }) => identifier.toLowerCase()),
    ...layout.tables.filter((table) => table.owner === owner).map(({ name }) => name),
  ]);
  const names = candidates.map((name) =>
    isSnakeCase(name) ? name : asName(name.replace(/([a-z\d])([A-Z])/g, '$1_$2')),
  );
  return names.find((name) => !taken.has(name)) ?? freeName(work, owner, [`${names.at(-1)}_public`], own);
}

/** Takes out of a model what its table file decides. Gives the config that must outweigh the generated one. */
function tableConfig({ layout }: Reshaping, { node, materialized }: ModelVersion): ValueMap {
  const [own, outer] = [ownConfig(node.files[0]), outerConfig(layout, node)];
  const onChange = textOf(own.on_schema_change ?? outer.on_schema_change);
  const isTable = !NOT_TABLES.includes(materialized);
  // With a contract, dbt lets an incremental model only add columns or fail.
  const refused = [
    ...(isTable ? [] : ['materialized']),
    ...(onChange === 'fail' || onChange === 'append_new_columns' ? [] : ['on_schema_change']),
  ];
  dropConfig(node, ['alias', 'contract', 'schema', 'group', ...refused]);
  return filled({
    materialized:
      isTable && own.materialized === undefined && outer.materialized !== 'table' ? outer.materialized : undefined,
    on_schema_change: onChange === 'fail' ? onChange : undefined,
    // dbt has no contracts for Python models.
    contract: node.files[0]?.isPython ? { enforced: false } : undefined,
  });
}

/** A constraint has no effect without a contract, and gets none now. */
function withoutConstraints(properties: ValueMap): ValueMap {
  const columns = listOf(properties.columns).map((column) => without(mapOf(column), ['constraints']));
  return { ...without(properties, ['constraints']), columns };
}

function carryComments(layout: Layout, { entry }: DbtNode, { root }: YamlFile): void {
  if (entry === undefined) return;
  const columns = new Map(mapsIn(root.get('columns')).map((column) => [textAt(column, 'name'), column]));
  const isLast = !layout.entries.some((other) => other !== entry && other.file === entry.file);
  let general = [...(isLast ? entry.file.ownComments() : []), ...commentsIn(entry.map)];
  for (const written of mapsIn(entry.map.get('columns'))) {
    const [column, comments] = [columns.get(textAt(written, 'name')), commentsIn(written)];
    if (column === undefined || comments.length === 0) continue;
    column.commentBefore = comments.join('\n');
    general = general.filter((comment) => !comments.includes(comment));
  }
  if (general.length > 0) root.commentBefore = general.join('\n');
}

function addTable(
  work: Reshaping,
  product: NamedProduct,
  node: DbtNode,
  port: string,
  source: { name: string; properties: ValueMap; columns: readonly BuiltColumn[] },
): TableFile {
  const { layout, repo } = work;
  const { executor, runtime, severity } = (product.outputs.find(({ name }) => name === port) ?? product).settings;
  const build = filled({
    executor: executor.value === 'dbt' ? undefined : 'dbt',
    runtime: runtime.value === 'worker' ? undefined : 'worker',
    model: node.name === dbtModelName(repo.root, product, source.name) ? undefined : node.name,
  });
  const folder = node.entry?.path.replace(/[^/]*$/, '.yml') ?? '';
  const testConfig = { ...folderConfig(layout, 'tests', folder), ...folderConfig(layout, 'data_tests', folder) };
  const content = tableOf({ ...source, severity: severity.value, testConfig, docs: docsOf(work), build });
  const path = tableFileIn(`outputs/${port}`, source.name);
  const file = new YamlFile(path, contractFile(content));
  carryComments(layout, node, file);
  layout.entries = layout.entries.filter((entry) => entry !== node.entry);
  node.entry = undefined;
  node.table = { owner: product.folder, path, name: source.name, port, file };
  layout.tables.push(node.table);
  return node.table;
}

function addPassThrough(
  work: Reshaping,
  product: NamedProduct,
  modelVersion: ModelVersion,
  columns: readonly BuiltColumn[],
): TableFile {
  const { node, version, isLatest, identifier } = modelVersion;
  const name = freeName(work, product.folder, isLatest ? [node.name] : [identifier]);
  const model = newNode('model', dbtModelName(work.repo.root, product, name));
  const text = `${PASS_THROUGH}select * from {{ ${callText('ref', [node.name], "'", version)} }}\n`;
  model.files.push({ owner: product.folder, path: `models/${model.name}.sql`, kind: 'model', name: model.name, text });
  work.layout.code.push(...model.files);
  work.layout.nodes.set(model.name, model);
  const written = node.entry ? dbtValue(node.entry.map) : {};
  const described = listOf(written.columns)
    .map(mapOf)
    .map(({ name: column, description }) => filled({ name: column, description }));
  const properties = filled({ description: written.description, columns: described });
  return addTable(work, product, model, work.portFor(modelVersion), { name, properties, columns });
}

/** Makes a relation a table of its product's output port. Where it cannot, it gives nothing and records why. */
export function publish(work: Reshaping, modelVersion: ModelVersion): TableFile | undefined {
  const existing = publicTable(work, modelVersion);
  if (existing) return existing;
  const { node } = modelVersion;
  const product = productAt(work.repo, ownerOf(node));
  if (node.table) {
    const port = work.portFor(modelVersion);
    return Object.assign(node.table, { port, path: tableFileIn(`outputs/${port}`, node.table.name) });
  }
  const columns = modelVersion.isEnabled ? work.columns.of(modelVersion, work.namesFrom) : undefined;
  const untyped = columns?.filter(({ type }) => type === undefined).map(({ name }) => name);
  if (columns === undefined || untyped?.length !== 0) {
    if (!modelVersion.isEnabled) work.todo.add('disabled', node.name);
    else
      work.todo.add(
        modelVersion.materialized === 'ephemeral' ? 'ephemeral' : 'untyped',
        untyped ? `${node.name} (${listed(untyped, 5)})` : node.name,
      );
    return undefined;
  }
  if (needsPassThrough(node)) return addPassThrough(work, product, modelVersion, columns);

  const wasEnforced = isOn(
    mapOf(modelVersion.parsed?.config.contract ?? outerConfig(work.layout, node).contract).enforced,
  );
  const config = tableConfig(work, modelVersion);
  const written = node.entry ? dbtValue(node.entry.map) : {};
  const properties = {
    ...(wasEnforced ? written : withoutConstraints(written)),
    config: { ...mapOf(written.config), ...config },
  };
  modelVersion.identifier = freeName(work, product.folder, [modelVersion.identifier, node.name], modelVersion);
  return addTable(work, product, node, work.portFor(modelVersion), {
    name: modelVersion.identifier,
    properties,
    columns,
  });
}
