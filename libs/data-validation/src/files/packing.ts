import { Content } from './content.js';
import type { Zip } from './zip.js';

// Packing is recognised by content, as names mislead. Its readers load on demand, so that a plain file starts fast.

export async function asZip(content: Content, name: string): Promise<Zip | undefined> {
  const isZip = /\.zip$/i.test(name) || (await content.startsWith('PK\x03\x04'));
  return isZip ? (await import('./zip.js')).Zip.from(content) : undefined;
}

export async function asGunzipped(content: Content): Promise<Content | undefined> {
  if (!(await content.startsWith('\x1f\x8b'))) return undefined;
  const { inflate } = await import('./inflate.js');
  return new Content(inflate(content.all(), 'gzip'));
}
