/** Letters and digits, joined or surrounded only by marks that Markdown, links, mentions and emoji all ignore. */
const PLAIN_WORD = /^(?!.*www\.)[('"]*[\p{L}\p{N}]+(?:(?:_+|[.'-])[\p{L}\p{N}]+)*[)'",;:.]*$/iu;

/** A code span, inside which a code host reads nothing as markup. */
export function code(text: string): string {
  const content = text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
  const longestRun = (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const [fence, padding] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return `${fence}${padding}${content}${padding}${fence}`;
}

/**
 * Text that may hold a user's words, for anywhere but the start of a line. Backslashes would not do: a code host
 * still makes a mention of `\@team`. So each word that is not plain becomes a code span.
 */
export function prose(text: string): string {
  return Array.from(text.matchAll(/(?<=^|\s)`([^`]+)`(?=\s|$)|\S+/g), ([word, span]) => {
    if (span !== undefined) return code(span);
    return PLAIN_WORD.test(word) ? word : code(word);
  }).join(' ');
}
