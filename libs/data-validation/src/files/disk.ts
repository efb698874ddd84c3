import { closeSync, constants, existsSync, fstatSync, openSync, read, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, messageOf, quoted } from '#core';
import { NoStructure, unreadable } from '../report/diagnostic.js';
import { Content, chunksOf, type Seekable, type Use } from './content.js';
import { type Folder, globFiles, mayLeaveFolder } from './folder.js';

const readAt = promisify(read);

function unreadableBecause(cause: unknown, file: string): NoStructure {
  const code = errorCode(cause);
  if (code === 'ENOENT' || code === 'ENOTDIR') return unreadable(`there is no file ${quoted(file)}`);
  return unreadable(`${quoted(file)} cannot be read: ${messageOf(cause)}`);
}

export function attempt<T>(file: string, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw unreadableBecause(cause, file);
  }
}

function seekableFile(file: string, fd: number, size: number, signal: AbortSignal | undefined): Seekable {
  return {
    size,
    async read(start, length) {
      signal?.throwIfAborted();
      const buffer = Buffer.alloc(Math.max(0, Math.min(length, size - start)));
      const { bytesRead } = await readAt(fd, buffer, 0, buffer.length, start).catch((cause: unknown) => {
        throw unreadableBecause(cause, file);
      });
      if (bytesRead < buffer.length) throw unreadable(`${quoted(file)} shrank while it was read`);
      return buffer;
    },
  };
}

/** Through a socket, a pipe that waits for its writer blocks no thread, and so can be cancelled. */
async function openPipe<T>(fd: number, signal: AbortSignal | undefined, use: Use<T>): Promise<T> {
  const { Socket } = await import('node:net');
  const pipe = new Socket({ fd, readable: true, writable: false });
  const stop = (): void => void pipe.destroy();
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      signal?.throwIfAborted();
      yield* pipe;
    } catch (cause) {
      signal?.throwIfAborted();
      throw unreadable(`the pipe cannot be read: ${messageOf(cause)}`);
    }
  }
  signal?.addEventListener('abort', stop);
  try {
    return await use(new Content(chunks()));
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}

export async function openFile<T>(file: string, signal: AbortSignal | undefined, use: Use<T>): Promise<T> {
  signal?.throwIfAborted();
  const fd = attempt(file, () => openSync(file, constants.O_RDONLY | constants.O_NONBLOCK));
  const stats = fstatSync(fd);
  if (stats.isFIFO()) return openPipe(fd, signal, use);
  try {
    if (stats.isDirectory()) throw unreadable(`${quoted(file)} is a folder; name its files, or match them with a glob`);
    if (!stats.isFile()) throw unreadable(`${quoted(file)} is neither a file nor a pipe`);
    const seekable = seekableFile(file, fd, stats.size, signal);
    return await new Content(chunksOf(seekable), seekable).lend(use);
  } finally {
    closeSync(fd);
  }
}

export function diskFolder(root: string, signal: AbortSignal | undefined): Folder {
  return {
    async open(path, use) {
      const file = resolve(root, path);
      if (existsSync(file) || !existsSync(path)) return openFile(file, signal, use);
      throw unreadable(
        `there is no file ${quoted(file)}; paths are relative to the contract, not to the working directory`,
      );
    },
    isFolder: (path) => existsSync(`${resolve(root, path)}/.`),
    async match(pattern) {
      if (existsSync(resolve(root, pattern))) return [pattern];
      return globFiles(pattern, { cwd: resolve(root) }).catch((cause: unknown) => {
        throw unreadableBecause(cause, pattern);
      });
    },
  };
}

/** A folder that no path may leave, not even through a symbolic link. */
export function confinedFolder(root: string, signal: AbortSignal | undefined): Folder {
  const folder = diskFolder(root, signal);
  return {
    ...folder,
    async open(path, use) {
      const file = resolve(root, path);
      if (mayLeaveFolder(attempt(file, () => relative(realpathSync(root), realpathSync(file))))) {
        const message = `${quoted(path)} is a link that leaves the package's folder; put the file itself there`;
        throw new NoStructure('Error', 'PATH_LEAVES_FOLDER', message);
      }
      return folder.open(path, use);
    },
  };
}
