import { constructFromEvents, YAMLException } from 'js-yaml';
import { RULES } from '../../rules/index.js';
import { decodeText } from '../files/decode.js';
import type { FileTree } from '../files/file-tree.js';
import { type Problem, problem, type Site, startOf } from '../problems/problem.js';
import { lineFinder } from '../text/lines.js';
import { readEvents } from './events.js';
import { brokenLimit, hasTooManyValues, MAX_YAML_BYTES, TOO_DEEP, TOO_MANY_VALUES } from './limits.js';
import { fileSite } from './site.js';
import { explain, type SyntaxFault, secondDocument } from './syntax-error.js';
import { yamlSchema } from './tags.js';
import { isValueMap, type ValueMap } from './value.js';

export interface YamlDocument {
  readonly value: ValueMap;
  readonly at: Site;
  readonly hasExactNumbers: boolean;
}

export type YamlResult = YamlDocument | { readonly problem: Problem };

let exactNumbers = 0;
const schema = yamlSchema(() => {
  exactNumbers += 1;
});

function pastLimit(file: string, message: string): YamlResult {
  return { problem: problem(RULES.fileLimit, startOf(file), message) };
}

function tooLarge(file: string, maxBytes: number): YamlResult {
  return pastLimit(file, `the file is over ${maxBytes / 2 ** 20} MiB; split it, or move bulk data out of it`);
}

function syntaxProblem(file: string, text: string, { offset, message }: SyntaxFault): YamlResult {
  return { problem: problem(RULES.yamlSyntax, { file, ...lineFinder(text)(offset) }, message) };
}

function parseText(file: string, written: string): YamlResult {
  const { text, events } = readEvents(written);
  const limit = brokenLimit(text, events);
  if (limit !== undefined) return pastLimit(file, limit);
  const before = exactNumbers;
  // The limit on expanded nodes already bounds the work of merging.
  const documents = constructFromEvents(events, { source: text, schema, maxTotalMergeKeys: -1 });
  const extra = documents.length > 1 ? secondDocument(text, events) : undefined;
  if (extra) return syntaxProblem(file, text, extra);
  const [value] = documents;
  if (isValueMap(value)) return { value, at: fileSite(file, () => text), hasExactNumbers: exactNumbers > before };
  const found = value === undefined || value === null ? 'is empty' : 'is not a mapping';
  return syntaxProblem(file, text, { offset: 0, message: `the file ${found}; it must hold lines of \`key: value\`` });
}

/** Reads one YAML document that is a mapping. It never throws. */
export function parseYaml(file: string, bytes: Buffer, maxBytes = MAX_YAML_BYTES): YamlResult {
  if (bytes.length > maxBytes) return tooLarge(file, maxBytes);
  const text = decodeText(bytes);
  if (text === undefined) {
    const lossy = bytes.toString('utf8');
    const message = 'the file is neither UTF-8 nor UTF-16; save it as UTF-8';
    return syntaxProblem(file, lossy, { offset: lossy.indexOf('\uFFFD'), message });
  }
  if (bytes.length > MAX_YAML_BYTES && hasTooManyValues(text)) return pastLimit(file, TOO_MANY_VALUES);
  try {
    return parseText(file, text);
  } catch (cause) {
    const error = cause instanceof YAMLException ? cause : new YAMLException(String(cause));
    // Its offset is into the text as it was parsed.
    const parsed = error.mark?.buffer ?? text;
    return error.reason.includes('maxDepth')
      ? pastLimit(file, TOO_DEEP)
      : syntaxProblem(file, parsed, explain(parsed, error));
  }
}

export function readYaml(files: FileTree, file: string): YamlResult {
  const bytes = files.read(file, MAX_YAML_BYTES);
  if (bytes === 'too-large') return tooLarge(file, MAX_YAML_BYTES);
  if (bytes !== undefined) return parseYaml(file, bytes);
  return { problem: problem(RULES.yamlSyntax, startOf(file), 'the file is not there; restore it') };
}
