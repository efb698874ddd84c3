import { isUtf8 } from 'node:buffer';

type Json = Record<string, unknown>;

/** Node's longest string is 512 MiB. */
const LARGEST_BATCH = 500 * 2 ** 20;
/** A member that stands where a batch was cut off from its neighbour. */
const CUT = '\0cut';
const CLOSING = Buffer.from(`,${JSON.stringify(CUT)}:true}}`);

function isMap(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Reads a JSON map of maps (sections) that may be too long for one string, and keeps what `cut` makes of each member.
 * The text is split into batches of whole members, so that `JSON.parse` does the parsing and finds every fault: it is
 * several times faster than a streaming parser written in JavaScript. Faults are thrown as `SyntaxError`s.
 */
export class SectionReader {
  private readonly sections = new Map<string, Map<string, unknown> | { readonly plain: unknown }>();
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  /** After a wrong guess, the next waits for twice the text, so that a faulty file is not parsed over and over. */
  private leastBatch = 0;
  /** The text that opens the section in which the last batch ended. */
  private opening = '';

  constructor(
    /** Finds a comma that is likely to stand between two members. A batch parses only if the guess is right. */
    private readonly separator: RegExp,
    /** A member for which it gives `undefined` is dropped. */
    private readonly cut: (section: string, value: unknown, key: string) => unknown,
  ) {}

  /** Takes the next piece of UTF-8. */
  write(piece: Buffer): void {
    const comma = this.pendingBytes < this.leastBatch ? -1 : piece.toString('latin1').search(this.separator);
    const batch = comma < 0 ? undefined : this.parsePending(piece.subarray(0, comma), CLOSING);
    if (isMap(batch)) {
      [this.pending, this.pendingBytes, this.leastBatch] = [[], 0, 0];
      this.take(batch);
    } else if (comma >= 0) this.leastBatch = 2 * (this.pendingBytes + comma);
    this.hold(Buffer.from(isMap(batch) ? piece.subarray(comma + 1) : piece));
  }

  end(): unknown {
    const last = this.parsePending();
    // The parser's own words quote the file, and differ between Node versions.
    if (last === undefined) throw new SyntaxError('it is not valid JSON');
    if (!isMap(last)) return last;
    this.take(last);
    const jsonOf = (kept: Map<string, unknown> | { plain: unknown }): unknown =>
      kept instanceof Map ? Object.fromEntries(kept) : kept.plain;
    return Object.fromEntries([...this.sections].map(([name, kept]) => [name, jsonOf(kept)]));
  }

  private hold(bytes: Buffer): void {
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    if (this.pendingBytes > LARGEST_BATCH)
      throw new SyntaxError('it is not valid JSON, or one of its entries is over 500 MiB');
  }

  private parsePending(...ending: Buffer[]): unknown {
    const batch = Buffer.concat([Buffer.from(this.opening), ...this.pending, ...ending]);
    try {
      return JSON.parse(isUtf8(batch) ? batch.toString().replace(/^\uFEFF/, '') : '');
    } catch {
      return undefined;
    }
  }

  private take(batch: Json): void {
    for (const [name, section] of Object.entries(batch)) {
      if (!isMap(section)) {
        this.sections.set(name, { plain: section });
        continue;
      }
      if (section[CUT] === true) this.opening = `{${JSON.stringify(name)}:{${JSON.stringify(CUT)}:false,`;
      const earlier = this.sections.get(name);
      const members = earlier instanceof Map ? earlier : new Map<string, unknown>();
      this.sections.set(name, members);
      for (const key of Object.keys(section)) {
        const kept = key === CUT ? undefined : this.cut(name, section[key], key);
        if (kept !== undefined) members.set(key, kept);
      }
    }
  }
}
