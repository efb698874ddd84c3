import { isUtf8 } from 'node:buffer';

type Json = Record<string, unknown>;

const [QUOTE, BACKSLASH, COMMA, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\,{}[]');
/** Node's longest string is 512 MiB. */
const LARGEST_BATCH = 500 * 2 ** 20;
/** A member that stands where a batch was cut off from its neighbour. */
const CUT = '\0cut';

function isMap(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Follows the nesting of a JSON text from piece to piece. */
class Nesting {
  private depth = 0;
  private inString = false;
  /** 1 where the last piece ended in a backslash. */
  private skip = 0;
  /** How many of the two outermost values are maps. */
  private outerMaps = 0;

  /** The offset of the piece's last comma between two members of a section, or -1. */
  lastSeparatorIn(piece: Buffer): number {
    let { depth, inString, outerMaps } = this;
    let separator = -1;
    let at = this.skip;
    const end = piece.length;
    while (at < end) {
      const byte = piece[at++];
      if (inString) {
        if (byte === QUOTE) inString = false;
        else if (byte === BACKSLASH) at += 1;
      } else if (byte === QUOTE) inString = true;
      else if (byte === COMMA) {
        if (depth === 2 && outerMaps === 2) separator = at - 1;
      } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
        if (depth < 2 && outerMaps === depth && byte === OPEN_MAP) outerMaps += 1;
        depth += 1;
      } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
        depth -= 1;
        outerMaps = Math.min(outerMaps, depth);
      }
    }
    Object.assign(this, { depth, inString, outerMaps, skip: at - end });
    return separator;
  }
}

/**
 * Reads a JSON map of maps (sections) that may be too long for one string, and keeps what `cut` makes of each member.
 * The text is split into batches of whole members, so that `JSON.parse` does the parsing and finds every fault: it is
 * several times faster than a streaming parser written in JavaScript. Faults are thrown as `SyntaxError`s.
 */
export class SectionReader {
  private readonly nesting = new Nesting();
  private readonly sections = new Map<string, Map<string, unknown> | { readonly plain: unknown }>();
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  /** The text that opens the section in which the last batch ended. */
  private opening = '';

  /** A member for which `cut` gives `undefined` is dropped. */
  constructor(private readonly cut: (section: string, value: unknown, key: string) => unknown) {}

  /** Takes the next piece of UTF-8. */
  write(piece: Buffer): void {
    const separator = this.nesting.lastSeparatorIn(piece);
    if (separator >= 0) {
      this.hold(piece.subarray(0, separator));
      this.take(this.parsePending(`,${JSON.stringify(CUT)}:true}}`) as Json);
    }
    this.hold(Buffer.from(piece.subarray(separator + 1)));
  }

  end(): unknown {
    const last = this.parsePending('');
    if (!isMap(last)) return last;
    this.take(last);
    const jsonOf = (kept: Map<string, unknown> | { plain: unknown }): unknown =>
      kept instanceof Map ? Object.fromEntries(kept) : kept.plain;
    return Object.fromEntries([...this.sections].map(([name, kept]) => [name, jsonOf(kept)]));
  }

  private hold(bytes: Buffer): void {
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    if (this.pendingBytes > LARGEST_BATCH) throw new SyntaxError('one of its entries is over 500 MiB');
  }

  private parsePending(closing: string): unknown {
    const batch = Buffer.concat([Buffer.from(this.opening), ...this.pending, Buffer.from(closing)]);
    [this.pending, this.pendingBytes] = [[], 0];
    try {
      return JSON.parse(isUtf8(batch) ? batch.toString().replace(/^\uFEFF/, '') : '');
    } catch {
      // The parser's own words quote the file, and differ between Node versions.
      throw new SyntaxError('it is not valid JSON');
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
