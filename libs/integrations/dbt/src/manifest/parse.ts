/** The settings that say how dbt puts a node's rows into the warehouse, or that it pastes into SQL of its own. */
const BUILD_SETTINGS = [
  ...(['materialized', 'unique_key', 'incremental_strategy', 'incremental_predicates', 'predicates'] as const),
  ...(['merge_update_condition', 'merge_insert_condition', 'merge_update_set_expressions', 'merge_clauses'] as const),
  ...(['sql_header', 'indexes', 'event_time', 'merge_update_columns'] as const),
  ...(['strategy', 'updated_at', 'check_cols', 'hard_deletes'] as const),
  ...(['dbt_valid_to_current', 'snapshot_meta_column_names'] as const),
];

export type BuildSetting = (typeof BUILD_SETTINGS)[number];
export type BuildSettings = { readonly [key in BuildSetting]?: unknown };

/** The settings of a node that bear on what it reads or writes. */
export interface NodeConfig extends BuildSettings {
  readonly delimiter?: string;
  readonly where?: string;
  readonly 'pre-hook'?: readonly string[];
  readonly 'post-hook'?: readonly string[];
}

export interface ManifestNode {
  readonly resource_type: string;
  readonly name: string;
  readonly package_name?: string;
  readonly original_file_path: string;
  readonly schema?: string;
  readonly alias?: string;
  readonly version?: string;
  readonly latest_version?: string;
  readonly depends_on: { readonly nodes: readonly string[]; readonly macros?: readonly string[] };
  readonly config?: NodeConfig;
  /** Only where Jinja in a YAML file decides. */
  readonly unrendered_config?: BuildSettings & { readonly enabled?: string };
  /** Only for a generic test. */
  readonly test_metadata?: { readonly kwargs: unknown };
  readonly raw_code?: string;
}

export interface ManifestSource {
  readonly resource_type: 'source';
  readonly source_name: string;
  readonly name: string;
  readonly schema?: string;
  /** Only where it holds Jinja. */
  readonly unrendered_schema?: string;
  readonly identifier?: string;
  readonly original_file_path?: string;
  /** dbt-duckdb prints this in place of the table's name. */
  readonly meta?: { readonly external_location: string };
  readonly config?: { readonly event_time: string };
  readonly columns?: Readonly<Record<string, { readonly quote?: true }>>;
}

export interface ManifestMacro {
  readonly name: string;
  readonly package_name: string;
  readonly original_file_path: string;
  readonly macro_sql: string;
}

/** All that dpb reads of a dbt manifest. As JSON it is a manifest itself. */
export interface Manifest {
  readonly metadata: { readonly project_name?: string; readonly adapter_type?: string };
  readonly nodes: Readonly<Record<string, ManifestNode>>;
  readonly disabled: Readonly<Record<string, readonly (ManifestNode | ManifestSource)[]>>;
  readonly sources: Readonly<Record<string, ManifestSource>>;
  /** A manifest without the key says nothing about macros. */
  readonly macros?: Readonly<Record<string, ManifestMacro>>;
}

type Json = Readonly<Record<string, unknown>>;

const NODE_TYPES = new Set(['model', 'seed', 'snapshot', 'test']);

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// What is there but of the wrong shape throws: to pass over it would leave a model's reads unchecked.
function objectAt(value: unknown, place: string): Json {
  if (!isObject(value)) throw new SyntaxError(`${place} is not a map`);
  return value;
}

function listAt(value: unknown, place: string): readonly unknown[] {
  if (!Array.isArray(value)) throw new SyntaxError(`${place} is not a list`);
  return value;
}

function textAt(value: unknown, place: string): string {
  if (typeof value !== 'string') throw new SyntaxError(`${place} is not text`);
  return value;
}

/** Those of some keys whose values are text, or numbers as text. */
function texts<K extends string>(from: Json, ...keys: K[]): Partial<Record<K, string>> {
  const given = keys.filter((key) => typeof from[key] === 'string' || typeof from[key] === 'number');
  return Object.fromEntries(given.map((key) => [key, String(from[key])])) as Partial<Record<K, string>>;
}

/** Sorted, since dbt's own order differs from parse to parse. */
function idsAt(value: unknown, place: string): string[] {
  return [...new Set(listAt(value ?? [], place).map((id) => textAt(id, `an item of ${place}`)))].sort();
}

function buildSettings(config: Json, isKept: (value: unknown) => boolean): BuildSettings {
  return Object.fromEntries(BUILD_SETTINGS.filter((key) => isKept(config[key])).map((key) => [key, config[key]]));
}

function cutConfig(config: Json): NodeConfig {
  const lists = ['pre-hook', 'post-hook'].flatMap((key) => {
    const items = [config[key] ?? []].flat().map((item) => String(isObject(item) ? item.sql : item));
    return items.length > 0 ? [[key, items]] : [];
  });
  return {
    ...buildSettings(config, Boolean),
    ...texts(config, 'delimiter', 'where'),
    ...Object.fromEntries(lists),
  };
}

/** The settings that Jinja in a YAML file decides. */
function cutUnrendered(config: Json): ManifestNode['unrendered_config'] {
  const templated = buildSettings(config, (value) => value !== undefined && /\{[{%]/.test(JSON.stringify(value)));
  const all = { ...templated, ...(typeof config.enabled === 'string' && { enabled: config.enabled }) };
  return Object.keys(all).length > 0 ? all : undefined;
}

/** The `to` of a `relationships` test, which dbt puts after `from`: a call, or the name of a table. */
export function relatedTable(kwargs: unknown): string | undefined {
  return isObject(kwargs) && typeof kwargs.to === 'string' ? kwargs.to : undefined;
}

function cutNode(node: Json): ManifestNode | undefined {
  const type = textAt(node.resource_type, "a node's resource_type");
  if (!NODE_TYPES.has(type)) return undefined;
  const dependsOn = objectAt(node.depends_on ?? {}, "a node's depends_on");
  const nodes = idsAt(dependsOn.nodes, 'depends_on.nodes');
  const config = isObject(node.config) ? node.config : undefined;
  const test = isObject(node.test_metadata) ? node.test_metadata : undefined;
  const macros = test && idsAt(dependsOn.macros, 'depends_on.macros').filter((id) => !id.startsWith('macro.dbt.'));
  // Most nodes are dbt's own tests on one column, which read nothing but the model that they are attached to.
  const mayReadMore = macros?.length !== 0 || config?.where || relatedTable(test?.kwargs) !== undefined;
  if (!mayReadMore && nodes.length === 1 && nodes[0] === node.attached_node) return undefined;
  const unrendered_config = isObject(node.unrendered_config) && cutUnrendered(node.unrendered_config);
  return {
    resource_type: type,
    name: textAt(node.name, "a node's name"),
    ...texts(node, 'package_name'),
    original_file_path: textAt(node.original_file_path, "a node's original_file_path"),
    ...texts(node, 'schema', 'alias', 'version', 'latest_version'),
    depends_on: { nodes, ...(macros && { macros }) },
    ...(config && { config: cutConfig(config) }),
    ...(unrendered_config && { unrendered_config }),
    ...(test && { test_metadata: { kwargs: test.kwargs } }),
    ...texts(node, 'raw_code'),
  };
}

function externalLocation({ config, meta, source_meta }: Json): string | undefined {
  const places = [config, meta, isObject(config) && config.meta, source_meta].filter(isObject);
  return places.map((place) => place.external_location).find((location) => typeof location === 'string');
}

function cutSource(source: Json): ManifestSource {
  const external_location = externalLocation(source);
  const event_time = isObject(source.config) && source.config.event_time;
  const columns = Object.entries(isObject(source.columns) ? source.columns : {}).map(
    ([name, column]) => [name, isObject(column) && column.quote === true ? { quote: true as const } : {}] as const,
  );
  return {
    resource_type: 'source',
    source_name: textAt(source.source_name, "a source's source_name"),
    name: textAt(source.name, "a source's name"),
    ...texts(source, 'schema', 'identifier', 'original_file_path'),
    ...(String(source.unrendered_schema).includes('{') && texts(source, 'unrendered_schema')),
    ...(external_location !== undefined && { meta: { external_location } }),
    ...(typeof event_time === 'string' && { config: { event_time } }),
    ...(columns.length > 0 && { columns: Object.fromEntries(columns) }),
  };
}

function cutMacro(macro: Json): ManifestMacro {
  const text = (key: string): string => textAt(macro[key], `a macro's ${key}`);
  const name = text('name');
  return {
    name,
    package_name: text('package_name'),
    original_file_path: text('original_file_path'),
    macro_sql: name.startsWith('materialization_') ? '' : text('macro_sql'),
  };
}

function cutDisabled(versions: unknown): unknown[] | undefined {
  const kept = listAt(versions, "an entry of 'disabled'").flatMap((value) => {
    const node = objectAt(value, 'a node');
    return (node.resource_type === 'source' ? cutSource(node) : cutNode(node)) ?? [];
  });
  return kept.length > 0 ? kept : undefined;
}

/** What is kept of one member of a section. Throws a `SyntaxError` for one that dbt would not write. */
export function cutEntry(section: string, value: unknown, id: string): unknown {
  if (section === 'nodes') return cutNode(objectAt(value, 'a node'));
  if (section === 'disabled') return cutDisabled(value);
  if (section === 'sources') return cutSource(objectAt(value, 'a source'));
  if (section === 'macros') return cutMacro(objectAt(value, 'a macro'));
  const isKept = section === 'metadata' && (id === 'project_name' || id === 'adapter_type');
  return isKept && typeof value === 'string' ? value : undefined;
}

/** The manifest of sections whose members went through `cutEntry`. Throws a `SyntaxError` if one is not a map. */
export function manifestOf(json: unknown): Manifest {
  const { metadata, nodes, disabled, sources, macros } = objectAt(json, 'its content');
  const sections = {
    metadata,
    nodes,
    disabled: disabled ?? {},
    sources: sources ?? {},
    ...(macros != null && { macros }),
  };
  for (const [name, section] of Object.entries(sections)) objectAt(section, `'${name}'`);
  return sections as Manifest;
}
