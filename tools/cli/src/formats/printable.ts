/** Users' text for a terminal: on one line, and unable to move the cursor. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}
