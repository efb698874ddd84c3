import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

/** Left to itself, picocolors would also colour a pipe whenever `CI` is set. */
export function coloursFor(stream: NodeJS.WriteStream): Colours {
  return picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
}
