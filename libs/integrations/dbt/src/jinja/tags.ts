export interface Tag {
  readonly start: number;
  readonly text: string;
  readonly inSqlComment: boolean;
}

/** What opens a string, a quoted name or a comment in SQL, with what closes it. */
const SQL_PAIRS = new Map([
  ["'", "'"],
  ['"', '"'],
  ['--', '\n'],
  ['/*', '*/'],
]);

/** Where the first match at or after `from` ends, or else the text does. */
function endOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : text.length;
}

/** Where a `{{` or `{%` tag ends: at its last brace, not counting those in strings. */
function endOfTag(text: string, start: number): number {
  let depth = 0;
  let quote: string | undefined;
  for (let index = start; index < text.length; index += 1) {
    const mark = text[index];
    if (quote !== undefined) {
      if (mark === '\\') index += 1;
      else if (mark === quote) quote = undefined;
    } else if (mark === "'" || mark === '"') quote = mark;
    else if (mark === '{') depth += 1;
    else if (mark === '}' && --depth === 0) return index + 1;
  }
  return text.length;
}

/** The Jinja tags that dbt evaluates. Jinja knows nothing of SQL, so it also evaluates those in an SQL comment. */
export function jinjaTags(text: string): Tag[] {
  const marks = /\{[{%#]|--|\/\*|\*\/|['"\n]/g;
  const tags: Tag[] = [];
  let closer: string | undefined;
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const { 0: mark, index: start } = found;
    if (mark === '{#') marks.lastIndex = endOf(/#\}/g, text, start + 2);
    else if (mark.startsWith('{')) {
      const end = endOfTag(text, start);
      const tag = { start, text: text.slice(start, end), inSqlComment: closer === '\n' || closer === '*/' };
      const isRaw = /^\{%[-+]?\s*raw\s*[-+]?%\}$/.test(tag.text);
      if (!isRaw) tags.push(tag);
      marks.lastIndex = isRaw ? endOf(/\{%[-+]?\s*endraw\s*[-+]?%\}/g, text, end) : end;
    } else if (closer === undefined) closer = SQL_PAIRS.get(mark);
    else if (mark === closer) closer = undefined;
  }
  return tags;
}
