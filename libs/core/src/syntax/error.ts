/** Something that stops a command from running at all. Its message is meant for the user, without a stack trace. */
export class DpbError extends Error {
  override readonly name = 'DpbError';
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(cause: unknown): string {
  return typeof cause === 'object' && cause !== null && 'code' in cause ? String(cause.code) : '';
}
