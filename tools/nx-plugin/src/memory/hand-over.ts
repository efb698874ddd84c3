import type { Session } from './session.js';
import type { Stamps } from './stamps.js';

// The hook often runs in the process that has just built the graph. It can then go on with the products loaded there.
let last: Session | undefined;

export function handOver(session: Session): void {
  last = session;
}

/** The session that was handed over, if nothing that it has read has changed since. */
export function takeOver(stamps: Stamps): Session | undefined {
  const session = last;
  last = undefined;
  return session?.resume(stamps) ? session : undefined;
}
