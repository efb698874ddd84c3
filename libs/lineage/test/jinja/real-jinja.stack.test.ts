import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { pythonEnvironment } from '../../../../tools/stack/src/python.js';
import { renderings, TEMPLATES } from './support.js';

const RENDER = `
import json, sys
from jinja2.sandbox import SandboxedEnvironment
environment = SandboxedEnvironment(extensions=['jinja2.ext.do', 'jinja2.ext.loopcontrols'])
def rendered(template):
    try:
        return environment.from_string(template).render()
    except Exception:
        return None
json.dump([rendered(template) for template in json.load(sys.stdin)], sys.stdout)
`;

test('what Jinja renders is rendered to the same text, or is unknown', async () => {
  const templates = fc.sample(TEMPLATES, fuzzing(1500));
  const python = join(await pythonEnvironment('dbt'), 'python');
  const input = JSON.stringify(templates);
  const real = JSON.parse(execFileSync(python, ['-c', RENDER], { input, encoding: 'utf8', maxBuffer: 2 ** 30 }));
  const cases = templates
    .map((template, index) => ({ template, real: real[index], ours: renderings(template)[0] }))
    .filter(({ real }) => real !== null);
  const known = cases.filter(({ ours }) => typeof ours === 'string');
  const wrong = known.filter(({ real, ours }) => real !== ours).sort((a, b) => a.template.length - b.template.length);
  expect(wrong.slice(0, 5)).toEqual([]);
  expect(cases.length).toBeGreaterThan(templates.length * 0.8);
  expect(known.length).toBeGreaterThan(cases.length * 0.95);
});
