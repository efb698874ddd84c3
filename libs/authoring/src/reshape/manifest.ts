import { DpbError, type FileTree, messageOf, readBytes, type Value, type ValueMap } from '#core';
import { listOf, mapOf, textOf, textsOf } from './values.js';

export interface BuiltColumn {
  readonly name: string;
  readonly type: string | undefined;
  readonly pii?: boolean;
}

/** A node or source of a manifest, with what the catalog beside it says of it. */
export interface ParsedNode {
  readonly id: string;
  readonly type: string;
  readonly name: string;
  readonly package: string;
  readonly file: string;
  readonly code: string;
  readonly version: string | undefined;
  readonly isEnabled: boolean;
  readonly schema: string;
  readonly identifier: string;
  readonly parents: readonly string[];
  readonly config: ValueMap;
  /** All that the manifest says. */
  readonly keys: ValueMap;
  /** `undefined` for one that was not in the warehouse. */
  readonly built: { readonly isView: boolean; readonly columns: readonly BuiltColumn[] } | undefined;
}

export interface Artifacts {
  readonly manifest: ValueMap;
  readonly catalog: ValueMap | undefined;
  readonly nodes: readonly ParsedNode[];
}

function readArtifact(files: FileTree, file: string, shown: string, command: string): ValueMap | undefined {
  const bytes = readBytes(files, file);
  try {
    const content: Value | undefined = bytes && JSON.parse(bytes.toString());
    if (content !== undefined && mapOf(content).nodes === undefined) throw new Error("it has no 'nodes'");
    return content === undefined ? undefined : mapOf(content);
  } catch (cause) {
    throw new DpbError(`${shown} cannot be used (${messageOf(cause)}); run \`${command}\` to write it anew`);
  }
}

function builtAs(entry: Value | undefined): ParsedNode['built'] {
  const columns = Object.values(mapOf(mapOf(entry).columns)).map(mapOf);
  if (columns.length === 0) return undefined;
  // The labels of an enum and the quoted fields of a struct keep their case.
  const spelled = (type: string): string => (/['"]|^(?:struct|union)\(/i.test(type) ? type : type.toLowerCase());
  return {
    isView: /view/i.test(String(mapOf(mapOf(entry).metadata).type)),
    columns: columns
      .sort((a, b) => Number(a.index) - Number(b.index))
      .map(({ name, type }) => ({ name: String(name), type: spelled(String(type)) })),
  };
}

function parsedNode(value: Value, isEnabled: boolean, catalog: ValueMap): ParsedNode {
  const keys = mapOf(value);
  const id = String(keys.unique_id);
  return {
    id,
    type: String(keys.resource_type),
    name: String(keys.name),
    package: String(keys.package_name),
    file: String(keys.original_file_path).replaceAll('\\', '/'),
    code: textOf(keys.raw_code) ?? '',
    version: textOf(keys.version),
    isEnabled,
    schema: String(keys.schema),
    identifier: String(keys.identifier ?? keys.alias ?? keys.name).trim(),
    parents: textsOf(mapOf(keys.depends_on).nodes),
    config: mapOf(keys.config),
    keys,
    built: isEnabled ? builtAs(mapOf(catalog.nodes)[id] ?? mapOf(catalog.sources)[id]) : undefined,
  };
}

export const catalogBeside = (manifest: string): string => manifest.replace(/[^/]*$/, 'catalog.json');

/** `undefined` where there is no manifest. `shown` gives a file's path as the user knows it. */
export function readArtifacts(
  files: FileTree,
  file: string,
  shown: (file: string) => string = String,
): Artifacts | undefined {
  const manifest = readArtifact(files, file, shown(file), 'dbt parse');
  if (manifest === undefined) return undefined;
  const catalog = readArtifact(files, catalogBeside(file), shown(catalogBeside(file)), 'dbt docs generate');
  const section = (name: string): Value[] => Object.values(mapOf(manifest[name]));
  const enabled = ['nodes', 'sources', 'exposures']
    .flatMap(section)
    .map((node) => parsedNode(node, true, catalog ?? {}));
  const disabled = section('disabled')
    .flatMap(listOf)
    .map((node) => parsedNode(node, false, {}));
  return { manifest, catalog, nodes: [...enabled, ...disabled] };
}

/** Whether dbt read this very text. Of a snapshot it keeps only what is inside the block. */
export function isParsedFrom({ code, type }: Pick<ParsedNode, 'code' | 'type'>, text: string): boolean {
  const [parsed, present] = [code, text].map((each) => each.replace(/\s+/g, ' ').trim());
  return type === 'model' || type === 'test' ? parsed === present : (present ?? '').includes(parsed ?? '');
}
