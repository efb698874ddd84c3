import { posix } from 'node:path';
import ignore from 'ignore';
import {
  DpbError,
  decodeText,
  escapes,
  type FileTree,
  isInside,
  joinPath,
  normalizePath,
  readBytes,
  visibleEntries,
} from '#core';
import { DBT_PROJECT, type PathKind, pathsOf } from '#integrations';
import { addFile, type Code, findNodes, type Layout, NO_PRODUCT, type Part } from '../reshape/layout.js';
import { type Artifacts, readArtifacts } from '../reshape/manifest.js';
import { emptyLayout, isReadByDbt } from '../reshape/repo-layout.js';
import type { Todo } from '../reshape/todo.js';
import { textOf, textsOf } from '../reshape/values.js';
import { readText } from '../text-file.js';

/** Where the project is, and what of the repo bears on reading it. */
export interface Origin {
  readonly files: FileTree;
  /** Its folder, from the repo's root. */
  readonly dir: string;
  readonly productsDir: string;
  /** Where the repo keeps macros. */
  readonly macroFolder: string;
}

/** The dbt project that is imported. */
export interface Original extends Origin {
  readonly name: string;
  /** Set where it is the repo's own dbt project. */
  readonly isRoot: boolean;
  /** Its parts, without owners, at the paths that they will have. */
  readonly layout: Layout;
  readonly manifestFile: string;
  readonly artifacts: Artifacts | undefined;
  /** The text of each file that was read. */
  readonly texts: ReadonlyMap<string, string>;
  /** The files among the parts that are in the repo already, and stay where they are. */
  readonly inPlace: ReadonlyMap<string, string>;
}

/** The more specific kinds come first, since one folder may lie in another. */
const KINDS = ['seed', 'test', 'macro', 'snapshot', 'analysis', 'model'] as const;

/** Whether a part is in one of the folders that a product has. */
export const isForProduct = ({ path }: Part): boolean => /^(?:model|seed|snapshot|test)s\//.test(path);

export function filesBelow({ files, dir }: Origin, folder: string, todo: Todo): string[] {
  const walk = (parent: string): string[] =>
    visibleEntries(files, parent).flatMap(({ name, kind, isLink }) => {
      const path = joinPath(parent, name);
      if (!isLink || (kind === 'file' && !escapes(files.resolve(path) ?? '..')))
        return kind === 'file' ? [path] : walk(path);
      todo.add('symlink', joinPath(dir, path));
      return [];
    });
  return walk(folder);
}

function placeOf(
  origin: Origin,
  name: string,
  kind: PathKind,
  folder: string,
  file: string,
): { as: Code['kind']; path: string } {
  const below = posix.relative(folder, file);
  const isRoot = origin.dir === '.';
  if (kind === 'analysis') return { as: 'other', path: isRoot ? file : `analyses/${name}/${below}` };
  if (kind === 'macro' && isRoot) return { as: kind, path: file };
  if (kind === 'macro' || (kind === 'test' && isInside('generic', below)))
    return { as: 'macro', path: `${origin.macroFolder}/${name}/${below}` };
  return { as: kind, path: `${kind}s/${below}` };
}

export function readOriginal(origin: Origin, todo: Todo): Original {
  const { files, dir, productsDir } = origin;
  const shown = (file: string): string => joinPath(dir, file);
  if (files.resolve(DBT_PROJECT) === undefined)
    throw new DpbError(`no ${DBT_PROJECT} in ${dir}; name the folder of a dbt project`);
  const layout = emptyLayout(files);
  const { project, projectName: name } = layout;
  if (!/^\w+$/.test(textOf(project.name) ?? ''))
    throw new DpbError(`${shown(DBT_PROJECT)} needs a 'name' of letters, digits and underscores`);
  const isRoot = dir === '.';
  const ignored = ignore({ allowRelativePaths: true, ignorecase: false }).add(readText(files, '.dbtignore') ?? '');
  const [texts, inPlace] = [new Map<string, string>(), new Map<string, string>()];
  const places = new Set<string>();

  const take = (file: string, { as, path }: ReturnType<typeof placeOf>): void => {
    if (texts.has(file) || ignored.ignores(file) || (isRoot && isInside(productsDir, file))) return;
    const text = isReadByDbt(file) ? decodeText(readBytes(files, file) ?? Buffer.of()) : undefined;
    if (text === undefined) {
      todo.add(isReadByDbt(file) ? 'unreadable' : 'notCopied', shown(file));
      return;
    }
    // Two folders of one kind can each hold a `schema.yml`.
    let free = path;
    while (places.has(free)) free = free.replace(/[^/]*$/, /\.(?:ya?ml|md)$/i.test(free) ? '_$&' : 'more/$&');
    places.add(free);
    texts.set(file, text);
    const partsBefore = layout.code.length + layout.entries.length;
    addFile(layout, as, { owner: NO_PRODUCT, path: free }, shown(file), text);
    const hasParts = layout.code.length + layout.entries.length > partsBefore;
    if (isRoot && free === file && hasParts && (as === 'macro' || as === 'other')) inPlace.set(file, text);
  };
  for (const kind of KINDS) {
    for (const folder of pathsOf(project, kind)) {
      for (const file of filesBelow(origin, folder, todo)) take(file, placeOf(origin, name, kind, folder, file));
    }
  }
  for (const folder of isRoot ? [] : textsOf(project['docs-paths']).map(normalizePath)) {
    const pages = filesBelow(origin, folder, todo).filter((file) => /\.md$/i.test(file));
    for (const file of pages) take(file, { as: 'other', path: `models/docs/${posix.relative(folder, file)}` });
  }
  findNodes(layout, () => true);

  const manifestFile = joinPath(normalizePath(textOf(project['target-path']) ?? 'target'), 'manifest.json');
  return {
    ...origin,
    name,
    isRoot,
    layout,
    texts,
    inPlace,
    manifestFile,
    artifacts: readArtifacts(files, manifestFile, shown),
  };
}
