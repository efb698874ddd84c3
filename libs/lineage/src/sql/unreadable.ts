/** Gives up on a whole query. The message is a clause that can follow "because". */
export class Unreadable extends Error {
  constructor(
    reason: string,
    readonly offset = 0,
  ) {
    super(reason);
  }
}
