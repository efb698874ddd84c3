import { truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diskTree } from '#core';
import { fuzzing, memoryTree, scratchDir } from '#core/testing';
import { readManifestFile } from '../src/manifest-file.js';

const NOT_JSON = { unusable: 'is not one that dbt wrote (it is not valid JSON)' };
const keepAll = (_section: string, value: unknown) => value;

function readInPieces(bytes: Buffer, size: number, cut = keepAll) {
  const scan = (_file: string, _max: number, onPiece: (piece: Buffer) => void) => {
    for (let at = 0; at < bytes.length; at += size) onPiece(bytes.subarray(at, at + size));
    return 'read' as const;
  };
  return readManifestFile({ ...memoryTree({}), scan }, 'manifest.json', cut);
}

const text = fc.string({ unit: fc.constantFrom(...'",\\{}[]:é😀a1') });
const section = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })));
const document = fc.oneof(fc.dictionary(text, fc.oneof(section, fc.array(section), text)), fc.array(section));
const pieceSize = fc.integer({ min: 2, max: 60 });

test('wherever the pieces end, the result is that of JSON.parse', () => {
  const same = fc.property(document, pieceSize, fc.constantFrom(0, 2), (value, size, indent) => {
    const json = JSON.stringify(value, null, indent);
    expect(readInPieces(Buffer.from(json), size)).toEqual({ json: JSON.parse(json) });
  });
  fc.assert(same, fuzzing(150));
});

test.each([
  '',
  '{"nodes":{"a":1,}}',
  '{"nodes":{,"a":1}}',
  '{"nodes":{"a":1,,"b":2}}',
  '{"nodes":{"a":1,"b":2}',
  '{"nodes":{"a":1,"b":2}}{"nodes":{"a":1,"b":2}}',
  '{"nodes":{"a":1,\uFEFF"b":2}}',
  '{"nodes":{"a":1,"b":"\xff',
])('%j is refused, wherever the pieces end', (json) => {
  for (const size of [2, 3, 5, 100]) expect(readInPieces(Buffer.from(json), size)).toEqual(NOT_JSON);
});

test.each([
  ['UTF-8', (json: string) => Buffer.from(json)],
  ['UTF-16', (json: string) => Buffer.from(json, 'utf16le')],
  ['big-endian UTF-16', (json: string) => Buffer.from(json, 'utf16le').swap16()],
])('%s with a byte-order mark is read', (_name, encode) => {
  const json = { nodes: { a: 'é', b: '😀' } };
  expect(readInPieces(encode(`\uFEFF${JSON.stringify(json)}`), 7)).toEqual({ json });
});

test('a file of many pieces is cut down as it is read, and one past 2 GiB is refused unread', () => {
  const dir = scratchDir();
  const nodes = Object.fromEntries(Array.from({ length: 3000 }, (_, id) => [`n${id}`, { id, sql: 'x'.repeat(1000) }]));
  writeFileSync(`${dir}/manifest.json`, JSON.stringify({ nodes, disabled: null }));
  const read = () => readManifestFile(diskTree(dir), 'manifest.json', (_, { id }) => (id % 1000 ? undefined : id));
  expect(read()).toEqual({ json: { nodes: { n0: 0, n1000: 1000, n2000: 2000 }, disabled: null } });
  truncateSync(`${dir}/manifest.json`, 2 ** 31 + 1);
  expect(read()).toEqual({ unusable: 'is over the limit of 2 GiB', isPastLimit: true });
});
