import { unique } from '#core';

export interface ManifestNode {
  readonly resource_type: string;
  readonly name: string;
  readonly package_name: string | undefined;
  readonly original_file_path: string;
  readonly depends_on: { readonly nodes: readonly string[] };
  readonly raw_code: string | undefined;
}

export interface ManifestSource {
  readonly source_name: string;
  readonly name: string;
  readonly schema: string | undefined;
}

/** All that dpb reads of a dbt manifest. As JSON it is a manifest itself. */
export interface Manifest {
  readonly metadata: { readonly project_name: string | undefined };
  readonly nodes: Readonly<Record<string, ManifestNode>>;
  readonly disabled: Readonly<Record<string, readonly ManifestNode[]>>;
  readonly sources: Readonly<Record<string, ManifestSource>>;
}

type Json = Readonly<Record<string, unknown>>;

const TABLE_TYPES = new Set(['model', 'seed', 'snapshot']);

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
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

function cutNode(value: unknown): ManifestNode[] {
  const node = objectAt(value, 'a node');
  const type = textAt(node.resource_type, "a node's resource_type");
  if (!TABLE_TYPES.has(type)) return [];
  const parents = listAt(objectAt(node.depends_on ?? {}, "a node's depends_on").nodes ?? [], 'depends_on.nodes');
  return [
    {
      resource_type: type,
      name: textAt(node.name, "a node's name"),
      package_name: optionalText(node.package_name),
      original_file_path: textAt(node.original_file_path, "a node's original_file_path"),
      // Sorted, since dbt's own order differs from parse to parse.
      depends_on: { nodes: unique(parents.map((id) => textAt(id, 'an item of depends_on.nodes'))).sort() },
      raw_code: optionalText(node.raw_code),
    },
  ];
}

function cutSource(value: unknown): ManifestSource {
  const source = objectAt(value, 'a source');
  return {
    source_name: textAt(source.source_name, "a source's source_name"),
    name: textAt(source.name, "a source's name"),
    schema: optionalText(source.schema),
  };
}

function cutSection<T>(section: unknown, name: string, cut: (value: unknown) => T | undefined): Record<string, T> {
  const kept: [string, T][] = [];
  const all = objectAt(section, `'${name}'`);
  for (const id of Object.keys(all)) {
    const value = cut(all[id]);
    if (value !== undefined) kept.push([id, value]);
  }
  return Object.fromEntries(kept);
}

/** Cuts a manifest down to its models, seeds, snapshots and sources. Throws a `SyntaxError` for anything else. */
export function parseManifest(json: string): Manifest {
  const manifest = objectAt(JSON.parse(json), 'its content');
  return {
    metadata: { project_name: optionalText(objectAt(manifest.metadata, "'metadata'").project_name) },
    nodes: cutSection(manifest.nodes, 'nodes', (node) => cutNode(node)[0]),
    disabled: cutSection(manifest.disabled ?? {}, 'disabled', (versions) => {
      const nodes = listAt(versions, "an entry of 'disabled'").flatMap(cutNode);
      return nodes.length > 0 ? nodes : undefined;
    }),
    sources: cutSection(manifest.sources ?? {}, 'sources', cutSource),
  };
}
