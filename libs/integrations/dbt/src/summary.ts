import { contextOf, type InputPort, type Repo, remembered, unique } from '#core';
import { DBT_FOLDERS, type DbtFolder, hasFolder } from './folders.js';
import { EXECUTOR, hasSettledName, modelsOf, productIn, usesDbt } from './models.js';

/** What the repo-wide rules need of a product. It seldom changes, so a cache spares them from loading most products. */
export interface Summary {
  readonly folder: string;
  readonly dir: string;
  /** Whether it has dbt tables; `undefined` where that cannot be told. */
  readonly usesDbt: boolean | undefined;
  /** `undefined` while its name is in doubt. */
  readonly privateSchema: string | undefined;
  /** Whether dbt must see its folders: it has dbt tables, or dbt is its executor and it has models but no table yet. */
  readonly isInProject: boolean;
  readonly dbtFolders: readonly DbtFolder[];
  readonly models: readonly { readonly name: string; readonly table: string; readonly file: string }[];
  /** The ports that it reads, or may read where an input's file is in doubt. */
  readonly reads: readonly { readonly port: string; readonly isSure: boolean }[];
}

function portsRead(input: InputPort): Summary['reads'] {
  if (input.form === 'source' && input.source !== undefined) return [];
  const from = input.form === 'product' ? input.from : undefined;
  return unique([input.name, from ?? input.name]).map((port) => ({ port, isSure: from === input.name }));
}

export const summaryOf = remembered('dbt-summary', (repo, folder): Summary => {
  const context = contextOf(repo, productIn(repo, folder));
  const { dir, inputs, tables, settings } = context.product;
  const uses = usesDbt(context);
  return {
    folder,
    dir,
    usesDbt: uses,
    privateSchema: hasSettledName(context.product) ? context.product.names.privateSchema : undefined,
    isInProject:
      uses === true || (tables.length === 0 && settings.executor.value === EXECUTOR && hasFolder(context, 'models')),
    dbtFolders: DBT_FOLDERS.filter((name) => hasFolder(context, name)),
    models: modelsOf(context).map(({ name, table }) => ({ name, table: table.name, file: table.file })),
    reads: uses === false ? [] : inputs.flatMap(portsRead),
  };
});

export function summaries(repo: Repo): Summary[] {
  return repo.folders.map((folder) => summaryOf(repo, folder));
}

export function anyUsesDbt(repo: Repo): boolean {
  return summaries(repo).some(({ usesDbt }) => usesDbt);
}
