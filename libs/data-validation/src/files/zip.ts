import { isUtf8 } from 'node:buffer';
import type { Dirent } from 'node:fs';
import { posix, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import type { FileSystemAdapter } from 'fast-glob';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf, quoted, unique } from '#core';
import { damaged, NoStructure, unreadable } from '../report/diagnostic.js';
import { Content, chunksOf, type Seekable, sliceOf, type Use } from './content.js';
import { type Folder, globFiles, mayLeaveFolder } from './folder.js';
import { inflate } from './inflate.js';

const MOST_ENTRIES = 100_000;
/** What macOS and editors add to an archive. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.[^/])/;

class SourceAccess extends yauzl.RandomAccessReader {
  constructor(private readonly source: Seekable) {
    super();
  }

  override read(into: Buffer, offset: number, length: number, position: number, done: (error: Error | null) => void) {
    this.source.read(position, length).then((bytes) => {
      bytes.copy(into, offset);
      done(bytes.length < length ? new Error('unexpected end of file') : null);
    }, done);
  }
}

function zipRefusal(cause: unknown): NoStructure {
  if (cause instanceof NoStructure) return cause;
  const [, entry] = /^(?:invalid relative path|absolute path): (.*)/s.exec(messageOf(cause)) ?? [];
  if (entry !== undefined) return leavesZip(entry);
  return damaged(`the zip file is damaged or cut off (${messageOf(cause)}); get it again`);
}

function leavesZip(path: string): NoStructure {
  return new NoStructure(
    'Error',
    'PATH_LEAVES_FOLDER',
    `${quoted(path)} leaves its folder in the zip; use a path inside`,
  );
}

function normalized(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).normalize();
}

/** macOS writes UTF-8 names without the flag that says so. */
function nameOf(entry: Entry): string {
  return normalized(isUtf8(entry.fileNameRaw) ? entry.fileNameRaw.toString() : entry.fileName);
}

/** The checksum covers the whole entry, so it only speaks when an entry is read to its end. */
async function* verified(chunks: AsyncIterable<Buffer>, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw zipRefusal(`${quoted(entry.fileName)} inflates past its stated size`);
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw zipRefusal(`wrong checksum of ${quoted(entry.fileName)}`);
}

/** Lets fast-glob walk a list of names, as if they were files under `root`. */
function listing(root: string, names: readonly string[]): Partial<FileSystemAdapter> {
  const readdirSync = (directory: string): Partial<Dirent>[] => {
    const prefix = `${directory.slice(root.length).replaceAll('\\', '/')}/`.replace(/^\//, '');
    const below = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
    return unique(below.map((name) => name.replace(/\/.*/s, '/'))).map((child) => ({
      name: child.replace(/\/$/, ''),
      isDirectory: () => child.endsWith('/'),
      isFile: () => !child.endsWith('/'),
      isSymbolicLink: () => false,
    }));
  };
  return { readdirSync: readdirSync as unknown as FileSystemAdapter['readdirSync'] };
}

export class Zip {
  private constructor(
    private readonly source: Seekable,
    private readonly file: ZipFile,
    private readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async from(content: Content): Promise<Zip> {
    const source = await content.ending();
    try {
      const file = await yauzl.fromRandomAccessReaderPromise(new SourceAccess(source), source.size, {
        autoClose: false,
      });
      if (file.entryCount > MOST_ENTRIES) throw unreadable(`the zip has over ${MOST_ENTRIES} entries; unpack it first`);
      const entries = new Map<string, Entry>();
      for await (const entry of file.eachEntry()) {
        const name = nameOf(entry);
        if (name.endsWith('/')) continue;
        if (entries.has(name)) throw damaged(`the zip holds ${quoted(name)} twice; pack it again`);
        entries.set(name, entry);
      }
      return new Zip(source, file, entries);
    } catch (cause) {
      throw zipRefusal(cause);
    }
  }

  get names(): string[] {
    return [...this.entries.keys()].filter((name) => !CLUTTER.test(name)).sort();
  }

  folder(root = '.'): Folder {
    const prefix = root === '.' ? '' : `${root}/`;
    const inside = (path: string): string => {
      if (mayLeaveFolder(path)) throw leavesZip(path);
      return prefix + normalized(path);
    };
    return {
      open: async (path, use) => this.open(inside(path), use),
      isFolder: (path) => this.names.some((name) => name.startsWith(posix.join(inside(path), '/'))),
      match: async (pattern) => {
        if (this.entries.has(inside(pattern))) return [pattern];
        const names = this.names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
        const cwd = resolve('/zip');
        return globFiles(normalized(pattern), { cwd, fs: listing(cwd, names) }).catch(() => []);
      },
    };
  }

  private async open<T>(name: string, use: Use<T>): Promise<T> {
    const entry = this.entries.get(name);
    if (!entry) throw unreadable(`the zip holds no file ${quoted(name)}`);
    if (!entry.canDecodeFileData()) {
      const fault = entry.isEncrypted() ? 'is encrypted' : 'is packed with a method other than deflate';
      throw unreadable(`${quoted(name)} ${fault}; unpack the zip first`);
    }
    const header = await this.file.readLocalFileHeaderPromise(entry, { minimal: true }).catch((cause: unknown) => {
      throw zipRefusal(cause);
    });
    const packed = sliceOf(this.source, header.fileDataStart, entry.compressedSize);
    const content =
      entry.compressionMethod === 0
        ? new Content(verified(chunksOf(packed), entry), packed)
        : new Content(verified(inflate(chunksOf(packed), 'zip'), entry));
    return content.lend(use);
  }
}
