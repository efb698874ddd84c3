import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import fg from 'fast-glob';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';

/** The rows of docs/architecture.md. A part imports only from the rows above its own. */
const ROWS = [
  ['libs/core/src/syntax'],
  ['libs/core/src/engine'],
  ['libs/core/src/model'],
  ['libs/core/src/graph'],
  ['libs/core/src/rules', 'libs/core/src/compile'],
  ['libs/core/src/validation'],
  ['libs/core/src/generation'],
  ['libs/core'],
  ['libs/lineage', 'libs/data-validation'],
  ['libs/changes', 'libs/integrations', 'libs/catalog'],
  ['libs/authoring'],
  ['libs/workspace'],
  ['tools/cli', 'tools/nx-plugin', 'tools/api', 'tools/catalog'],
];

const FRONTS_ONLY = /^(nx($|\/)|@nx\/|commander$|picocolors$|@clack\/|node:(tty|readline))/;
const NEVER_SHIPPED =
  /^(nx\/src|@nx\/devkit\/src|node:(net|http|https|http2|dgram|tls)$|pg$|@duckdb\/|@electric-sql\/)/;
const CONNECT_TO_NOTHING = {
  'libs/data-validation/src/files/disk.ts': 'node:net', // wraps the descriptor of a named pipe
  'tools/cli/src/commands/catalog/serve.ts': 'node:http', // listens on loopback
};
const NOT_SHIPPED = /^tools\/(bench|build|scripts|stack)\//;

function partOf(file: string) {
  const parts = ROWS.flatMap((row, index) => row.map((folder) => ({ folder, row: index })));
  return parts.find(({ folder }) => `${file}/`.startsWith(`${folder}/`));
}

const libOf = (file: string) => file.split('/', 2).join('/');

function breach(file: string, specifier: string) {
  if (NOT_SHIPPED.test(file) || CONNECT_TO_NOTHING[file] === specifier) return undefined;
  if (NEVER_SHIPPED.test(specifier)) return 'no connection, driver or Nx internal is shipped';
  if (file.startsWith('libs/') && FRONTS_ONLY.test(specifier)) return 'libs know no Nx and no terminal';
  if (file.startsWith('libs/core/') && specifier === 'node:child_process') return 'core runs no program';
  if (!/^[#.]/.test(specifier)) return undefined;
  const isAlias = specifier.startsWith('#');
  const target = isAlias ? `libs/${specifier.slice(1)}` : posix.join(posix.dirname(file), specifier);
  if (target === 'package.json' || (target.startsWith('libs/runtime/') && !isAlias)) return undefined;
  if (NOT_SHIPPED.test(target) || /\/test(ing)?(\/|$)/.test(target)) return 'that is not shipped';
  const [from, to] = [partOf(file), partOf(target)];
  if (!from || !to) return 'that has no row';
  if (from.folder !== to.folder && to.row >= from.row) return 'a part imports only from the rows above it';
  return isAlias || libOf(file) === libOf(target) ? undefined : 'another lib is imported by its # name';
}

const sources = fg.sync('{libs,tools}/**/*.{ts,tsx}', { cwd: PROJECT_ROOT, ignore: ['**/test/**'] });

test('each part imports only from the rows above it', () => {
  const breaches = sources.flatMap((file) =>
    ts.preProcessFile(readFileSync(PROJECT_ROOT + file, 'utf8')).importedFiles.flatMap(({ fileName }) => {
      const reason = breach(file, fileName);
      return reason ? [`${file} imports ${fileName}: ${reason}`] : [];
    }),
  );
  expect(sources).toContain('libs/core/src/index.ts');
  expect(breaches).toEqual([]);
});

test.each([
  ['libs/core/src/index.ts', '#integrations'],
  ['libs/core/src/index.ts', '@nx/devkit'],
  ['libs/core/src/syntax/yaml/a.ts', '../../model/product.js'],
  ['libs/core/src/compile/a.ts', '../rules/index.js'],
  ['libs/core/src/rules/a.ts', '../index.js'],
  ['libs/changes/src/a.ts', '#integrations'],
  ['libs/changes/src/a.ts', '../../../tools/cli/src/output.js'],
  ['tools/cli/src/a.ts', '../../../libs/core/src/syntax/lazy.js'],
  ['tools/nx-plugin/src/a.ts', '../../cli/src/output.js'],
  ['tools/nx-plugin/src/a.ts', 'nx/src/hasher/file-hasher'],
])('%s may not import %s', (file, specifier) => {
  expect(breach(file, specifier)).toBeDefined();
});
