/** Something that stops a command from running at all. Its message is meant for the user, without a stack trace. */
export class DpbError extends Error {
  override readonly name = 'DpbError';
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
