export interface Entry {
  readonly name: string;
  /** For a symlink, the kind of its target. Dangling links and special files are not listed. */
  readonly kind: 'file' | 'folder';
  readonly isLink: boolean;
}

/** What a file system tells of a path without opening it. An equal signature proves equal content. */
export type Signature = number;

/**
 * All that the engine can read. Paths are relative to the repo's root, with `/`; the root itself is `.`.
 * A file that exists but cannot be read throws a `DpbError`.
 */
export interface FileTree {
  /** The entries of a folder, sorted by name; `undefined` where there is no folder. */
  list(folder: string): readonly Entry[] | undefined;
  /** `undefined` where there is no file. */
  read(file: string, maxBytes?: number): Buffer | 'too-large' | undefined;
  /** Where a path leads once symlinks are followed (`../...` outside the repo); `undefined` where nothing is. */
  resolve(path: string): string | undefined;
}

/** A file tree with the means, where it has them, to spare memory and reading. */
export interface FileSource extends FileTree {
  /** Hands over a file in pieces, each valid only during its call. Callers use `scanFile`, which any tree serves. */
  scan?(file: string, maxBytes: number, onPiece: (piece: Buffer) => void): 'read' | 'too-large' | undefined;
  /** The signature of a file's content or a folder's listing, if there is one that can be relied on. */
  signature?(path: string): Signature | undefined;
}
