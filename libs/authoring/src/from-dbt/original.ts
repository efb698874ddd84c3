import { posix } from 'node:path';
import {
  DpbError,
  decodeText,
  escapes,
  type FileTree,
  formatProblem,
  isInside,
  isValueList,
  isValueMap,
  joinPath,
  normalizePath,
  parseYaml,
  readBytes,
  type Value,
  type ValueMap,
  visibleEntries,
} from '#core';
import { DBT_PROJECT, type PathKind, pathsOf } from '#integrations';
import { readDbtProject } from '../dbt-files.js';

/** Records something that did not come along as it was. `where` is a file of the original, perhaps with a line. */
export type Remark = (where: string, text: string) => void;

export interface SourceFile {
  readonly kind: PathKind | 'generic-test';
  readonly file: string;
  /** The folders between the path that the project lists and the file. */
  readonly folders: readonly string[];
  readonly name: string;
  readonly text: string;
}

/** An item of `models`, `seeds` or `sources` in a properties file. */
interface Declaration {
  readonly section: string;
  readonly file: string;
  readonly name: string;
  readonly properties: ValueMap;
}

/** The dbt project that is imported. */
export interface Original {
  readonly name: string;
  readonly project: ValueMap;
  readonly code: readonly SourceFile[];
  readonly declarations: readonly Declaration[];
  /** The `docs` blocks, by name. */
  readonly docs: ReadonlyMap<string, string>;
}

const EXTENSIONS: Partial<Record<PathKind, string>> = { model: '.sql', seed: '.csv', test: '.sql', macro: '.sql' };
const CARRIED_SECTIONS = ['models', 'seeds', 'sources'];
const LEFT_BEHIND: Partial<Record<PathKind, string>> = {
  snapshot:
    'a snapshot holds history in the warehouse, so it was not copied; move it with its table, or read that as a source',
  analysis: 'analyses are not part of a product, so it was not copied',
};
const DOCS_BLOCK = /\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs\s*-?%\}/gs;

export const listOf = (value: Value | undefined): readonly Value[] =>
  isValueList(value) ? value : value == null ? [] : [value];
export const mapOf = (value: Value | undefined): ValueMap => (isValueMap(value) ? value : {});

function filesBelow(files: FileTree, folder: string, remark: Remark): string[] {
  return visibleEntries(files, folder).flatMap(({ name, kind, isLink }) => {
    const path = joinPath(folder, name);
    if (isLink && (kind === 'folder' || escapes(files.resolve(path) ?? '..'))) {
      remark(path, 'this symlink was not followed; copy what it leads to');
      return [];
    }
    return kind === 'file' ? [path] : filesBelow(files, path, remark);
  });
}

function declarationsIn(file: string, text: string, remark: Remark): Declaration[] {
  if (/^(?:\s|#.*|---)*$/.test(text)) return [];
  const read = parseYaml(file, Buffer.from(text), Number.POSITIVE_INFINITY);
  if ('problem' in read) throw new DpbError(`the dbt project cannot be read: ${formatProblem(read.problem)}`);
  return Object.entries(read.value).flatMap(([section, items]) => {
    if (section === 'version' || section === 'anchors') return [];
    return listOf(items).flatMap((item) => {
      const { name, ...properties } = mapOf(item);
      if (CARRIED_SECTIONS.includes(section) && name != null)
        return [{ section, file, name: String(name), properties }];
      remark(file, `${name == null ? 'an entry' : `'${name}'`} under '${section}' was not carried over`);
      return [];
    });
  });
}

/** `productsDir` is passed over, for a project that shares its root with the repo. */
export function readOriginal(files: FileTree, productsDir: string | undefined, remark: Remark): Original {
  const project = readDbtProject(files);
  const code: SourceFile[] = [];
  const declarations: Declaration[] = [];
  const docs = new Map<string, string>();
  const seen = new Set<string>([DBT_PROJECT]);

  const take = (kind: PathKind, folder: string, file: string): void => {
    const { dir, name, ext } = posix.parse(posix.relative(folder, file));
    const folders = dir === '' ? [] : dir.split('/');
    const text = decodeText(readBytes(files, file) ?? Buffer.alloc(0));
    const extension = ext.toLowerCase();
    const blocks = extension === '.md' ? [...(text ?? '').matchAll(DOCS_BLOCK)] : [];
    if (blocks.some(([, id]) => id?.startsWith('__'))) remark(file, 'its overview page was not carried over');
    if (text === undefined) remark(file, 'it is not UTF-8, so it was not copied');
    else if (/^\.ya?ml$/.test(extension)) declarations.push(...declarationsIn(file, text, remark));
    else if (blocks.length > 0) for (const [, id = '', body = ''] of blocks) docs.set(id, body.trim());
    else if (extension === EXTENSIONS[kind]) {
      code.push({
        kind: kind === 'test' && folders[0] === 'generic' ? 'generic-test' : kind,
        file,
        folders,
        name,
        text,
      });
    } else if (extension === '.py')
      remark(file, 'a Python model was not copied; rewrite it as a table with `executor: python`');
    else remark(file, LEFT_BEHIND[kind] ?? 'this kind of file was not copied');
  };

  for (const kind of ['seed', 'test', 'macro', 'snapshot', 'analysis', 'model'] as const) {
    for (const folder of pathsOf(project, kind)) {
      for (const file of filesBelow(files, folder, remark)) {
        if (!seen.has(file) && !(productsDir && isInside(productsDir, file))) take(kind, folder, file);
        seen.add(file);
      }
    }
  }
  for (const file of listOf(project['docs-paths']).flatMap((folder) =>
    filesBelow(files, normalizePath(String(folder)), remark),
  )) {
    if (!seen.has(file)) take('analysis', '.', file);
  }
  return { name: String(project.name ?? ''), project, code, declarations, docs };
}
