export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

/** A command's result. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Problems, counts and progress: whatever a pipe should not receive. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}
