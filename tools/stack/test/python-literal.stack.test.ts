import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ExactNumber, pythonCall, pythonLiteral } from '#core';
import { pythonEnvironment } from '../src/python.js';
import { awkwardText } from './support/awkward.js';
import { succeed } from './support/processes.js';
import { scratchRepo } from './support/repos.js';

async function python(source) {
  const repo = scratchRepo({ 'values.py': source });
  return succeed(join(await pythonEnvironment('ruff'), 'python'), ['-W', 'error', repo.path('values.py')]);
}

test('Python reads back every value', async () => {
  const anyUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
  const text = fc.oneof(
    awkwardText,
    fc.string({ unit: anyUnit }),
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom('"', "'", '\n', '\\', ' ', 'a') }),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom(null, true, false),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(text, tie('value'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  const values = fc.sample(fc.oneof(text, value), { seed: 4, numRuns: 4000 });
  expect(JSON.parse(await python(`import json\nprint(json.dumps(${pythonLiteral(values)}))`))).toEqual(values);
});

test('numbers keep their value, however long', async () => {
  const numbers = ['12345678901234567891', '1.10', 'Infinity', '-Infinity', 'NaN', `-1${'0'.repeat(5000)}`];
  const literal = pythonLiteral(numbers.map((text) => new ExactNumber(text, text)));
  const printed = await python(`*short, huge = ${literal}\nprint(short, huge == -(10**5000))`);
  expect(printed).toBe('[12345678901234567891, 1.1, inf, -inf, nan] True\n');
});

test('a keyword argument may have any name', async () => {
  const call = pythonCall('dict', [], { plain: 1, from: 2, 'a b': 3, absent: undefined });
  expect(await python(`print(${pythonLiteral(call)})`)).toBe("{'plain': 1, 'from': 2, 'a b': 3}\n");
});
