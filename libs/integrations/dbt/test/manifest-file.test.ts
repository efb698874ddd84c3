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
const key = fc.oneof(
  text,
  text.map((name) => `test.${name}`),
);
/** What looks like the start of a member, in a text or deeper in a value. */
const decoy = fc.oneof(fc.constant(',"test.a":'), fc.dictionary(key, text));
const section = fc.dictionary(key, fc.oneof(text, decoy, fc.jsonValue({ maxDepth: 2 })));
const document = fc.oneof(fc.dictionary(key, fc.oneof(section, fc.array(section), text)), fc.array(section));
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
  const withIds = Buffer.from(json.replace(/"([ab])"/g, '"doc.$1"'));
  for (const size of [2, 3, 12, 20, 100]) expect(readInPieces(withIds, size)).toEqual(NOT_JSON);
});

test.each([
  ['UTF-8', (json: string) => Buffer.from(json)],
  ['UTF-16', (json: string) => Buffer.from(json, 'utf16le')],
  ['big-endian UTF-16', (json: string) => Buffer.from(json, 'utf16le').swap16()],
])('%s with a byte-order mark is read', (_name, encode) => {
  const json = { nodes: { a: 'é', b: '😀' } };
  expect(readInPieces(encode(`\uFEFF${JSON.stringify(json)}`), 7)).toEqual({ json });
});

test('members are handed over before the file ends, also after a key that only looks like an id', () => {
  const first = { meta: { padding: 'x'.repeat(200), 'model.decoy': 1 } };
  const others = Array.from({ length: 100 }, (_, id) => [`model.shop.m${id}`, id]);
  const cutShort = JSON.stringify({ nodes: Object.fromEntries([['model.shop.first', first], ...others]) }).slice(0, -2);
  const seen = [];
  expect(readInPieces(Buffer.from(cutShort), 100, (_, value) => seen.push(value))).toEqual(NOT_JSON);
  expect(seen.slice(0, 3)).toEqual([first, 0, 1]);
  expect(seen.length).toBeGreaterThan(90);
});

test('a file of many pieces is cut down as it is read, and one past 2 GiB is refused unread', () => {
  const dir = scratchDir();
  const nodes = Object.fromEntries(
    Array.from({ length: 3000 }, (_, id) => [`doc.${id}`, { id, sql: 'x'.repeat(1000) }]),
  );
  writeFileSync(`${dir}/manifest.json`, JSON.stringify({ nodes, disabled: null }));
  const read = () => readManifestFile(diskTree(dir), 'manifest.json', (_, { id }) => (id % 1000 ? undefined : id));
  expect(read()).toEqual({ json: { nodes: { 'doc.0': 0, 'doc.1000': 1000, 'doc.2000': 2000 }, disabled: null } });
  truncateSync(`${dir}/manifest.json`, 2 ** 31 + 1);
  expect(read()).toEqual({ unusable: 'is over the limit of 2 GiB', isPastLimit: true });
});
