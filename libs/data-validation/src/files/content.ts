import { MEBIBYTE, tooLarge } from '../report/diagnostic.js';

const CHUNK = 16 * 1024;
/** The end of a compressed file or a pipe is only reached through all that comes before it. */
const LONGEST_DETOUR = 256 * MEBIBYTE;

export interface Seekable {
  readonly size: number;
  /** Gives fewer bytes only at the end. */
  read(start: number, length: number): Promise<Buffer>;
}

export async function* chunksOf(source: Seekable): AsyncGenerator<Buffer> {
  for (let start = 0; start < source.size; start += CHUNK) yield await source.read(start, CHUNK);
}

export function sliceOf(source: Seekable, offset: number, size: number): Seekable {
  return { size, read: (start, length) => source.read(offset + start, Math.max(0, Math.min(length, size - start))) };
}

/** The bytes of a file, a pipe or a compressed entry, of which only those that are asked for are read. */
export class Content {
  private readonly seen: Buffer[] = [];
  private seenLength = 0;

  constructor(
    private readonly chunks: AsyncGenerator<Buffer>,
    private readonly seekable?: Seekable,
  ) {}

  /** The first `length` bytes, or all if there are fewer. */
  async head(length: number): Promise<Buffer> {
    while (this.seenLength < length) {
      const next = await this.chunks.next();
      if (next.done) break;
      this.seen.push(next.value);
      this.seenLength += next.value.length;
    }
    return Buffer.concat(this.seen, Math.min(length, this.seenLength));
  }

  async startsWith(magic: string): Promise<boolean> {
    return (await this.head(magic.length)).toString('latin1') === magic;
  }

  /** Everything from the start. It uses the content up. */
  async *all(): AsyncGenerator<Buffer> {
    yield* this.seen;
    yield* this.chunks;
  }

  /** Random access to at least the last `keep` bytes. Where seeking is impossible, it uses the content up. */
  async ending(keep = LONGEST_DETOUR): Promise<Seekable> {
    if (this.seekable) return this.seekable;
    const kept: Buffer[] = [];
    let keptLength = 0;
    let passed = 0;
    for await (const chunk of this.all()) {
      passed += chunk.length;
      if (passed > LONGEST_DETOUR) {
        throw tooLarge('the inflated or piped file', LONGEST_DETOUR, 'its end is needed, so unpack it to disk first');
      }
      kept.push(chunk);
      keptLength += chunk.length;
      while (keptLength - (kept[0]?.length ?? 0) >= keep) keptLength -= kept.shift()?.length ?? 0;
    }
    const bytes = Buffer.concat(kept);
    return { size: bytes.length, read: async (start, length) => bytes.subarray(start, start + length) };
  }

  /** Lends the content to `use`, and then stops whatever feeds it. */
  async lend<T>(use: Use<T>): Promise<T> {
    try {
      return await use(this);
    } finally {
      await this.chunks.return(undefined);
    }
  }
}

export type Use<T> = (content: Content) => Promise<T>;
