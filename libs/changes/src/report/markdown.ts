import { isError, listed, type Problem } from '#core';
import { blocks, type Change, type Diff } from '../model.js';
import { ACCEPTED_FILE } from '../rules/rule.js';
import { code, prose } from './markdown-text.js';
import { reachPicture } from './mermaid.js';
import { type Named, partsOf, sectionsOf, shortCommit, showsReach, verdictOf } from './wording.js';

/** The characters that each section may take. With the picture they stay under the 65,536 of a comment on GitHub. */
const ROOM = { problems: 5_000, breaking: 20_000, access: 15_000, accepted: 5_000, safe: 5_000 } as const;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function shown({ name, owners }: Named): string {
  return owners.length > 0 ? `${code(name)} (${prose(owners.join(', '))})` : code(name);
}

function changeItem(change: Change): string {
  const { message, file, line, reach, notes, accepted, id } = change;
  const reached = showsReach(change) ? partsOf(reach) : [];
  const details = [
    ...reached.map(([label, items]) => `${label}: ${listed(items.map(shown))}`),
    ...notes.map((note) => `Note: ${prose(note)}`),
    ...(accepted === undefined ? [] : [`Reason: ${prose(accepted)}`]),
    ...(blocks(change) ? [`To accept it, add to ${code(ACCEPTED_FILE)}: ${code(`${id} <reason>`)}`] : []),
  ];
  const title = `- ${prose(capitalised(message))} (${code(`${file}:${line}`)})`;
  return [title, ...details.map((detail) => `  - ${detail}`)].join('\n');
}

function problemItem(found: Problem): string {
  return `- ${isError(found) ? 'Error' : 'Warning'} in ${code(`${found.file}:${found.line}`)}: ${prose(found.message)}`;
}

function section<T>(title: string, items: readonly T[], itemOf: (item: T) => string, room: number): string[] {
  if (items.length === 0) return [];
  const lines: string[] = [];
  let left = room;
  for (const item of items) {
    const text = itemOf(item);
    left -= text.length + 1;
    if (left < 0) break;
    lines.push(text);
  }
  const rest = items.length - lines.length;
  return [`### ${title}`, [...lines, ...(rest > 0 ? [`- And ${rest} more, which \`dpb diff\` lists`] : [])].join('\n')];
}

function pictureSection({ changes }: Diff): string[] {
  const picture = reachPicture(changes.filter((change) => change.class !== 'safe'));
  if (picture === undefined) return [];
  return [picture.whole ? '### Reach' : '### Nearest reach', `\`\`\`mermaid\n${picture.text}\n\`\`\``];
}

/** The report for a comment on a pull request. */
export function diffMarkdown(diff: Diff): string {
  const { breaking, access, accepted, safe } = sectionsOf(diff);
  return [
    `## Data contracts: ${verdictOf(diff)}`,
    `Compared with ${code(diff.base.ref)} at ${code(shortCommit(diff))}.`,
    ...section('Problems', diff.problems, problemItem, ROOM.problems),
    ...section('Breaking', breaking, changeItem, ROOM.breaking),
    ...section('Access', access, changeItem, ROOM.access),
    ...section('Breaking, and accepted', accepted, changeItem, ROOM.accepted),
    ...pictureSection(diff),
    ...section('Safe', safe, changeItem, ROOM.safe),
  ].join('\n\n');
}
