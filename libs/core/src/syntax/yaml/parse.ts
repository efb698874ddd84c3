import { constructFromEvents, YAMLException } from 'js-yaml';
import { decodeText } from '../files/decode.js';
import type { FileTree } from '../files/file-tree.js';
import { type Problem, problem, type Site, startOf } from '../problems/problem.js';
import { type LineFinder, lineFinder } from '../text/lines.js';
import { readEvents, writtenLineFinder } from './events.js';
import { brokenLimit, hasTooManyValues, type Limit, MAX_YAML_BYTES, TOO_DEEP, TOO_MANY_VALUES } from './limits.js';
import { SYNTAX_RULES } from './rules.js';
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

function pastLimit(file: string, { cause, fix }: Limit): YamlResult {
  return { problem: problem(SYNTAX_RULES.fileLimit, startOf(file), cause, fix) };
}

function tooLarge(file: string, maxBytes: number): YamlResult {
  return pastLimit(file, {
    cause: `the file is over ${maxBytes / 2 ** 20} MiB`,
    fix: 'split it, or move bulk data out of it',
  });
}

function syntaxProblem(file: string, findLine: LineFinder, { offset, cause, fix }: SyntaxFault): YamlResult {
  return { problem: problem(SYNTAX_RULES.yamlSyntax, { file, ...findLine(offset) }, cause, fix) };
}

function parseText(file: string, written: string): YamlResult {
  const { text, events } = readEvents(written);
  const limit = brokenLimit(text, events);
  if (limit !== undefined) return pastLimit(file, limit);
  const before = exactNumbers;
  // The limit on expanded nodes already bounds the work of merging.
  const documents = constructFromEvents(events, { source: text, schema, maxTotalMergeKeys: -1 });
  const extra = documents.length > 1 ? secondDocument(text, events) : undefined;
  if (extra) return syntaxProblem(file, writtenLineFinder(written, text), extra);
  const [value] = documents;
  if (isValueMap(value)) return { value, at: fileSite(file, text, written), hasExactNumbers: exactNumbers > before };
  const found = value === undefined || value === null ? 'is empty' : 'is not a mapping';
  return syntaxProblem(file, lineFinder(text), {
    offset: 0,
    cause: `the file ${found}`,
    fix: 'it must hold lines of `key: value`',
  });
}

/** Reads one YAML document that is a mapping. It never throws. */
export function parseYaml(file: string, bytes: Buffer, maxBytes = MAX_YAML_BYTES): YamlResult {
  if (bytes.length > maxBytes) return tooLarge(file, maxBytes);
  const text = decodeText(bytes);
  if (text === undefined) {
    const lossy = bytes.toString('utf8');
    const cause = 'the file is neither UTF-8 nor UTF-16';
    return syntaxProblem(file, lineFinder(lossy), { offset: lossy.indexOf('\uFFFD'), cause, fix: 'save it as UTF-8' });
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
      : syntaxProblem(file, writtenLineFinder(text, parsed), explain(parsed, error));
  }
}

export function readYaml(files: FileTree, file: string): YamlResult {
  const bytes = files.read(file, MAX_YAML_BYTES);
  if (bytes === 'too-large') return tooLarge(file, MAX_YAML_BYTES);
  if (bytes !== undefined) return parseYaml(file, bytes);
  return { problem: problem(SYNTAX_RULES.yamlSyntax, startOf(file), 'the file is not there', 'restore it') };
}
