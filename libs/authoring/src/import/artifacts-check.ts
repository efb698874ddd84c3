import { DpbError, joinPath, listed, normalizePath, unique } from '#core';
import { catalogBeside, isParsedFrom } from '../reshape/manifest.js';
import { mapOf } from '../reshape/values.js';
import type { Original } from './original.js';

/** The files that were changed or deleted since the manifest was written, and the nodes that were added. */
function changedSinceParse({ artifacts, name, texts, files, layout }: Original): string[] {
  const nodes = (artifacts?.nodes ?? []).filter((node) => node.package === name);
  const macros = Object.values(mapOf(artifacts?.manifest.macros))
    .map(mapOf)
    .filter((macro) => macro.package_name === name && macro.name !== 'dpb_product_schema')
    .map((macro) => ({
      type: 'macro',
      file: String(macro.original_file_path).replaceAll('\\', '/'),
      code: String(macro.macro_sql),
    }));
  const changed = [...nodes, ...macros].filter((node) => {
    const file = normalizePath(node.file);
    const text = texts.get(file);
    if (text === undefined) return files.resolve(file) === undefined;
    return /\.(?:sql|py)$/i.test(file) && !isParsedFrom(node, text);
  });
  const names = new Set(nodes.map((node) => node.name));
  return unique([...changed.map(({ file }) => file), ...[...layout.nodes.keys()].filter((node) => !names.has(node))]);
}

/** Refuses a project whose manifest or catalog is missing, or whose manifest tells of other files than it has. */
export function requireArtifacts(original: Original): void {
  const { artifacts, dir, manifestFile, name } = original;
  const fix = `in ${dir === '.' ? "the repo's root" : dir}, run \`dbt build\` (unless its tables exist) and \`dbt docs generate\``;
  const manifest = joinPath(dir, manifestFile);
  if (artifacts === undefined) throw new DpbError(`${manifest} is missing; ${fix}`);
  const { project_name: parsedName = name } = mapOf(artifacts.manifest.metadata);
  if (parsedName !== name) throw new DpbError(`${manifest} is stale, since it is of the project ${parsedName}; ${fix}`);
  const changed = changedSinceParse(original);
  if (changed.length > 0)
    throw new DpbError(`${manifest} is stale, since it does not match ${listed(changed, 5)}; ${fix}`);
  if (artifacts.catalog === undefined)
    throw new DpbError(`${catalogBeside(manifest)}, which gives the types, is missing; ${fix}`);
}
