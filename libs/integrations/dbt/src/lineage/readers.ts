import { groupBy, perRepo, type Repo } from '#core';
import { usesOf } from './uses.js';

export interface DbtReader {
  readonly product: string;
  readonly model: string;
  readonly file: string;
  readonly line: number;
}

const readsByTable = perRepo('dbt-port-reads', (repo) =>
  groupBy(
    repo.folders.flatMap((folder) => usesOf(repo, folder)),
    ({ port, table }) => `${port}.${table}`,
  ),
);

/** The models of other products that read a table of an output port. */
export function dbtModelsReading(repo: Repo, port: string, table: string): DbtReader[] {
  return (readsByTable(repo).get(`${port}.${table}`) ?? []).flatMap(({ product, model, column, file, line }) =>
    model !== null && column === null ? [{ product, model, file, line }] : [],
  );
}
