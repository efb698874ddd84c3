import { normalizePath } from '../syntax/files/paths.js';

const REFERENCE = /^([^\0]+\.py):([\p{ID_Start}_]\p{ID_Continue}*)$/u;

/** `path.py:function`, with the path normalised. */
export function parsePythonReference(text: string): { file: string; function: string } | undefined {
  const [, file, name] = REFERENCE.exec(text) ?? [];
  return file === undefined || name === undefined ? undefined : { file: normalizePath(file), function: name };
}
