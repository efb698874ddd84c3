import { type FileTree, normalizePath, readBytes, type Value } from '#core';
import { mapOf, type Original, type Remark } from './original.js';

export interface BuiltColumn {
  readonly name: string;
  readonly type: string;
}

/** The columns of a model as `dbt docs generate` last saw them in the warehouse. */
export type Catalog = (model: string) => BuiltColumn[] | undefined;

export function readCatalog(files: FileTree, { name, project }: Original, remark: Remark): Catalog {
  const file = normalizePath(`${project['target-path'] ?? 'target'}/catalog.json`);
  let content: Value = null;
  try {
    content = JSON.parse(readBytes(files, file)?.toString() ?? 'null');
  } catch {
    remark(file, 'it is not JSON, so no types were taken from it');
  }
  return (model) => {
    const node = mapOf(mapOf(mapOf(content).nodes)[`model.${name}.${model}`]);
    const columns = Object.values(mapOf(node.columns)).map(mapOf);
    if (columns.length === 0) return undefined;
    return columns
      .sort((a, b) => Number(a.index) - Number(b.index))
      .map(({ name, type }) => ({
        name: String(name),
        type: /['"]/.test(String(type)) ? String(type) : String(type).toLowerCase(),
      }));
  };
}
