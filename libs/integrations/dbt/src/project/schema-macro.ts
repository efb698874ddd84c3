import { type FileTree, generatedHeader, type Repo, remembered, type ValueMap } from '#core';
import type { WantedFile } from '../committed/product-files.js';
import { jinjaString } from '../render/jinja.js';
import { anyUsesDbt, type Summary, summaries } from '../summary.js';
import renderMacros from './datapatchbay.sql.ejs';
import override from './generate_schema_name.sql';
import { macroFiles, macroFolder, macrosOf } from './macros.js';
import { pathsOf, projectOf } from './project.js';

/** A `generate_schema_name` that calls the generated macro. The user owns the copy. */
export const SCHEMA_MACRO: string = override;

/** dbt dispatches the macro, so an adapter's or the default implementation overrides it too. */
const OVERRIDE_NAME = /^(?:\w+__)?generate_schema_name$/;
const GENERATED_NAMES = ['dpb_schema_name', 'dpb_product_schema'];

/** How a dbt project decides on schemas. */
export interface SchemaNaming {
  /** The file that overrides `generate_schema_name`, or in which to do so. */
  readonly overrideFile: string;
  readonly isOverridden: boolean;
  /** Whether the override calls the generated macro, directly or through other macros. */
  readonly isManaged: boolean;
  /** Where the generated macro is, or belongs. */
  readonly generatedFile: string;
  readonly hasGenerated: boolean;
}

export function schemaNaming(files: FileTree, keys: ValueMap): SchemaNaming {
  const macros = macroFiles(files, pathsOf(keys, 'macro')).flatMap(({ path, text }) =>
    macrosOf(text).map((macro) => ({ ...macro, path })),
  );
  const byName = new Map(macros.map((macro) => [macro.name, macro]));
  const overrides = macros.filter(({ name }) => OVERRIDE_NAME.test(name));
  const generated = macros.find(({ name }) => GENERATED_NAMES.includes(name));
  const reached = new Set(overrides.map(({ name }) => name));
  for (const name of reached) for (const call of byName.get(name)?.calls ?? []) reached.add(call);
  return {
    overrideFile: overrides[0]?.path ?? `${macroFolder(keys)}/generate_schema_name.sql`,
    isOverridden: overrides.length > 0,
    isManaged: GENERATED_NAMES.some((name) => reached.has(name)),
    generatedFile: generated?.path ?? `${macroFolder(keys)}/datapatchbay.sql`,
    hasGenerated: generated !== undefined,
  };
}

/** The generated macro. It leaves out a product whose name is in doubt. */
export function renderSchemaMacro(repo: Repo): string {
  const { file, productsDir } = repo.root;
  const schemas = summaries(repo).flatMap(({ dir, privateSchema, isInProject }) =>
    isInProject && privateSchema !== undefined ? [[dir, privateSchema].map(jinjaString)] : [],
  );
  const depth = productsDir.value === '.' ? 1 : productsDir.value.split('/').length + 1;
  return generatedHeader('--', file) + renderMacros({ schemas, depth }, String);
}

function isInDoubt({ usesDbt, privateSchema, dbtFolders }: Summary): boolean {
  return usesDbt === undefined ? dbtFolders.includes('models') : usesDbt && privateSchema === undefined;
}

/** `undefined` without dbt tables, when the project may be none of dpb's business. */
export const schemaNamingInUse = remembered('dbt-schema-naming', (repo): SchemaNaming | undefined => {
  const project = projectOf(repo);
  return project.state === 'read' && anyUsesDbt(repo) ? schemaNaming(repo.files, project.keys) : undefined;
});

/** The generated macro, while there are dbt tables, the project calls it, and every schema in it is known. */
export function schemaMacroFiles(repo: Repo): WantedFile[] {
  const naming = schemaNamingInUse(repo);
  if (!naming?.isManaged || summaries(repo).some(isInDoubt)) return [];
  return [{ path: naming.generatedFile, render: () => renderSchemaMacro(repo) }];
}
