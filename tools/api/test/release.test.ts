import { expect, test } from 'vitest';
import { exampleRepo, PROJECT_ROOT } from '#core/testing';
import released from './fixtures/released-interface.json' with { type: 'json' };
import { publicInterface } from './public-interface.js';

test("the release's exports, flags, rule ids, exit codes, JSON keys and Nx options all remain", async () => {
  const today = new Set(await publicInterface(PROJECT_ROOT, exampleRepo().toDisk()));
  expect(released.length).toBeGreaterThan(300);
  expect(released.filter((fact) => !today.has(fact))).toEqual([]);
});
