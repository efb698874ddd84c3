import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import fg from 'fast-glob';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';

/** The other libs that each lib may import. `tools` may import any, and only `tools` may import `tools`. */
const MAY_IMPORT = {
  core: [],
  integrations: ['core'],
  changes: ['core'],
  'data-validation': ['core'],
  authoring: ['core', 'integrations'],
};

const FRONTS_ONLY = /^(nx($|\/)|@nx\/|commander$|picocolors$|@clack\/|node:(tty|readline))/;
const NEVER_SHIPPED =
  /^(nx\/src|@nx\/devkit\/src|node:(net|http|https|http2|dgram|tls)$|pg$|@duckdb\/|@electric-sql\/)/;
/** It wraps the descriptor of a named pipe, and connects to nothing. */
const READS_PIPES = 'libs/data-validation/src/files/disk.ts';
const NOT_SHIPPED = /^tools\/(bench|build|scripts|stack)\//;

function breach(file: string, specifier: string) {
  if (NOT_SHIPPED.test(file)) return undefined;
  const lib = /^libs\/([^/]+)/.exec(file)?.[1];
  if (file === READS_PIPES && specifier === 'node:net') return undefined;
  if (NEVER_SHIPPED.test(specifier)) return 'no connection, driver or Nx internal is shipped';
  if (lib && FRONTS_ONLY.test(specifier)) return 'libs know no Nx and no terminal';
  if (lib === 'core' && specifier === 'node:child_process') return 'core runs no program';
  if (specifier.startsWith('#'))
    return lib && !MAY_IMPORT[lib].includes(specifier.slice(1)) ? 'not allowed' : undefined;
  if (!specifier.startsWith('.')) return undefined;
  const target = posix.join(posix.dirname(file), specifier);
  if (NOT_SHIPPED.test(target) || target.includes('/test/')) return 'that is not shipped';
  const isOwn = target.startsWith(lib ? `libs/${lib}/` : 'tools/') || target === 'package.json';
  return isOwn ? undefined : 'another lib is imported by its # name';
}

test('imports point from tools to libs, and from libs to core', () => {
  const files = fg.sync('{libs,tools}/**/*.ts', { cwd: PROJECT_ROOT, ignore: ['**/test/**'] });
  const breaches = files.flatMap((file) =>
    ts.preProcessFile(readFileSync(PROJECT_ROOT + file, 'utf8')).importedFiles.flatMap(({ fileName }) => {
      const reason = breach(file, fileName);
      return reason ? [`${file} imports ${fileName}: ${reason}`] : [];
    }),
  );
  expect(files).toContain('libs/core/src/index.ts');
  expect(breaches).toEqual([]);
});

test.each([
  ['libs/core/src/a.ts', '#integrations'],
  ['libs/core/src/a.ts', '../../integrations/dbt/src/index.js'],
  ['libs/core/src/a.ts', '@nx/devkit'],
  ['libs/changes/src/a.ts', '../../../tools/cli/src/output.js'],
  ['tools/cli/src/a.ts', '../../../libs/core/src/lazy.js'],
  ['tools/nx-plugin/src/a.ts', 'nx/src/hasher/file-hasher'],
])('%s may not import %s', (file, specifier) => {
  expect(breach(file, specifier)).toBeDefined();
});
