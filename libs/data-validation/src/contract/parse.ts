import { printParseErrorCode, stripComments, visit } from 'jsonc-parser';
import { decodeText, FORMAT_RULES, type Problem, parseYaml } from '#core';
import { MEBIBYTE } from '../report/diagnostic.js';

export const LARGEST_DESCRIPTOR = 16 * MEBIBYTE;

const JSON_FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing before this line or in it; add it',
  ColonExpected: 'a colon is missing after a key; add it',
  PropertyNameExpected: 'a key is missing; write it in double quotes',
  ValueExpected: 'a value is missing; add it, or remove the spare comma',
  CloseBraceExpected: "a '{' is never closed; add the '}'",
  CloseBracketExpected: "a '[' is never closed; add the ']'",
  EndOfFileExpected: 'text follows the end of the document; remove it, or the bracket that closes too early',
  UnexpectedEndOfString: 'a text is never closed on its line; add the double quote, or write a line break as \\n',
  InvalidEscapeCharacter: "a text holds a lone backslash; write '/' in a path, or double it",
  InvalidSymbol: 'it holds something that is no JSON value; put text in straight double quotes',
};

function firstJsonFault(text: string): Pick<Problem, 'line' | 'message'> | undefined {
  const found: Pick<Problem, 'line' | 'message'>[] = [];
  try {
    visit(
      text,
      {
        onError(error, _offset, _length, line) {
          const fault = JSON_FAULTS[printParseErrorCode(error)] ?? 'a value is malformed; correct it';
          found.push({ line: line + 1, message: `this is not valid JSON: ${fault}` });
          throw found;
        },
      },
      { allowTrailingComma: true },
    );
  } catch (cause) {
    if (cause !== found) throw cause;
  }
  return found[0];
}

/** JSON is read as YAML, which gives each key a line. A comment would then become part of a key, so it is blanked. */
export function parseDescriptor(name: string, bytes: Buffer): ReturnType<typeof parseYaml> {
  const text = decodeText(bytes) ?? '';
  const isJson = /^\s*\/[/*]/.test(text) || (!/\.ya?ml$/i.test(name) && /^\s*[{[]/.test(text));
  const hasComment = isJson && /(?<!:)\/[/*]/.test(text);
  const parsed = parseYaml(name, hasComment ? Buffer.from(stripComments(text, ' ')) : bytes, LARGEST_DESCRIPTOR);
  if (!isJson || !('problem' in parsed) || parsed.problem.rule === FORMAT_RULES.fileLimit.id) return parsed;
  return { problem: { ...parsed.problem, ...firstJsonFault(text) } };
}
