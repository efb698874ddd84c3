import type { FileTree } from '../../syntax/files/file-tree.js';
import type { Spellings } from '../../syntax/files/names.js';
import { joinPath } from '../../syntax/files/paths.js';
import { findFile } from '../../syntax/files/walk.js';
import { type Problem, problem, startOf } from '../../syntax/problems/problem.js';
import { readYaml, type YamlResult } from '../../syntax/yaml/parse.js';
import { FORMAT_RULES } from './rules.js';

/** The file of a folder that has one of two names. Having neither or both is added to `problems`. */
export function namedFile(
  files: FileTree,
  folder: string,
  spellings: Spellings,
  problems: Problem[],
): { file: string; exists: boolean } {
  const [usual] = spellings;
  const found = (files.list(folder) ?? []).filter(({ name, kind }) => kind === 'file' && spellings.includes(name));
  const file = joinPath(folder, found[0]?.name ?? usual);
  if (found.length !== 1) {
    const [cause, fix] =
      found.length === 0
        ? folder === '.'
          ? [`${usual} is missing`, 'restore it, or run `dpb init`']
          : [`${folder} has no ${usual}`, 'add it, or delete the folder']
        : [`both ${spellings.join(' and ')} exist`, 'keep one'];
    problems.push(problem(FORMAT_RULES.fileLayout, startOf(file), cause, fix));
  }
  return { file, exists: found.length > 0 };
}

/** A product's files must be its own, or an edit elsewhere would change a verdict that is cached. */
export function readProductYaml(files: FileTree, productDir: string, file: string): YamlResult {
  if (findFile(files, productDir, file.slice(productDir.length + 1)) !== 'linked-out') return readYaml(files, file);
  const cause = `a symlink leads this file out of ${productDir}`;
  return { problem: problem(FORMAT_RULES.fileLimit, startOf(file), cause, `replace the link with a copy`) };
}
