import { EVENT_ID, type Event, type YAMLException } from 'js-yaml';
import { quoted } from '../text/wording.js';

export interface SyntaxFault {
  readonly offset: number;
  readonly cause: string;
  readonly fix: string;
}

function lineAround(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  return text.slice(offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? undefined : end);
}

/** Says what the parser's complaint means for the person who typed the file. */
export function explain(text: string, error: YAMLException): SyntaxFault {
  const offset = error.mark?.position ?? 0;
  const line = lineAround(text, offset).slice(0, 1000);
  const fault = (cause: string, fix: string, at = offset): SyntaxFault => ({ offset: at, cause, fix });
  if (error.reason === 'duplicated mapping key') {
    const key = /^[^:"'\r\n]*/.exec(text.slice(offset, offset + 200))?.[0].trim() ?? '';
    return fault(`the key ${quoted(key)} is repeated`, `keep one`);
  }
  if (text.includes('\0')) {
    return fault('the file holds NUL bytes, as UTF-16 without a byte-order mark does', 'save it as UTF-8');
  }
  if (/^(<{7}|={7}|>{7})/m.test(text)) {
    return fault('the file holds the marks of a merge conflict', 'resolve it', text.search(/^(<{7}|={7}|>{7})/m));
  }
  const fence = text.search(/^```/m);
  if (fence >= 0) return fault('the file holds the ``` of a Markdown code block', 'delete those lines', fence);
  const hardSpace = text.slice(0, offset + line.length).search(/^(?:[ -]*|[ -]*\w+:)\u00a0/m);
  if (hardSpace >= 0)
    return fault('this line holds a no-break space, as copied text may', 'type a plain one', hardSpace);
  if (/^ *\t/.test(line)) return fault('a tab is used as indentation, which YAML forbids', 'use spaces');
  const bare = line.replace(/\s#.*/s, '').trimEnd();
  const starred = /(?:^|:)[ \t]+(\*(?:[\s/,][^:}]*)?)(?:,\s*\w+:.*|\})?$/.exec(bare)?.[1]?.trimEnd();
  if (starred !== undefined) return fault(`a value that starts with * is read as an alias`, `quote it: "${starred}"`);
  const marked = /^[ -]*\w+: +([@`%].*|\{[\w.]+\}.+)$/.exec(bare)?.[1];
  if (marked !== undefined) return fault(`text cannot start with ${marked[0]} in YAML`, `quote it: "${marked}"`);
  if (error.reason.startsWith('unidentified alias')) {
    return fault(`not valid YAML: ${error.reason}`, `write its &anchor above, or quote the value if it is text`);
  }
  if (/^[ -]*[\w"']+: +[^\s"'[{][^#]*: /.test(line)) {
    return fault(`not valid YAML: ${error.reason}`, `if the value holds ': ', quote it`);
  }
  return fault(`not valid YAML: ${error.reason}`, `check the indentation, quotes and brackets up to here`);
}

/** A `---` with nothing after it is harmless; a second document with content would be lost. */
export function secondDocument(text: string, events: readonly Event[]): SyntaxFault | undefined {
  let documents = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) documents += 1;
    else if (documents > 1 && event.type !== EVENT_ID.POP) {
      const start = 'start' in event ? event.start : 'valueStart' in event ? event.valueStart : event.anchorStart;
      if (start < 0) continue;
      const marker = text.lastIndexOf('\n---', start);
      return {
        offset: marker < 0 ? start : marker + 1,
        cause: 'a second YAML document starts here',
        fix: 'a file holds one, so move it to a file of its own',
      };
    }
  }
  return undefined;
}
