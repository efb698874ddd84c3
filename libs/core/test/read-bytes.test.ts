import { expect, test } from 'vitest';
import { type FileTree, readBytes } from '#core';
import { memoryTree } from '#core/testing';

test('a file that is too large is never taken for a missing one', () => {
  const files = memoryTree({});
  const refusing: FileTree = { ...files, read: () => 'too-large' };
  expect(readBytes(files, 'a.sql')).toBeUndefined();
  expect(() => readBytes(refusing, 'a.sql')).toThrow('cannot read a.sql: it is too large');
});
