import { groupBy, listed, type Repo, unique } from '#core';
import { lineageOf } from '#integrations';
import { addRead } from '../connect.js';
import { catalogBeside } from './manifest.js';
import { hasRoles } from './migration-sql.js';
import { productAt, type Reshaping } from './reshaping.js';

/** The repo as drafted. Its manifest keeps the packages' macros and the sources, but no model in its old place. */
export function withoutOldModels({ draft, repo, artifacts }: Reshaping): Repo {
  if (artifacts === undefined) return draft.open();
  const file = repo.root.dbt.manifest.value;
  const manifest = { ...artifacts.manifest, nodes: {}, disabled: {} };
  return draft.openWith(
    new Map([
      [file, JSON.stringify(manifest)],
      [catalogBeside(file), JSON.stringify({ ...artifacts.catalog, nodes: {} })],
    ]),
  );
}

/** `sawPii` has, for each product, the ports whose PII its models could see before. It goes on seeing what it uses. */
export function addPiiReaders(work: Reshaping, sawPii: ReadonlyMap<string, ReadonlySet<string>>): void {
  const drafted = work.draft.open();
  const piiOf = (folder: string, port: string): string[] =>
    (drafted.portReadBy(productAt(drafted, folder), port)?.port.tables ?? []).flatMap(({ name, columns }) =>
      columns.filter(({ pii }) => pii).map((column) => `${name}.${column.name}`),
    );
  const concerned = [...sawPii].filter(([folder, ports]) => [...ports].some((port) => piiOf(folder, port).length > 0));
  if (concerned.length === 0) return;
  const lineage = lineageOf(withoutOldModels(work));
  for (const [folder, ports] of concerned) {
    for (const [port, all] of groupBy(lineage.usesOf(folder), (use) => use.port)) {
      const pii = ports.has(port) ? piiOf(folder, port) : [];
      const uses = all.filter(({ table, column }) => pii.includes(`${table}.${column}`));
      const offered = drafted.portReadBy(productAt(drafted, folder), port)?.port;
      if (uses.length === 0 || offered === undefined) continue;
      const shown = listed(unique(uses.map(({ table, column }) => `${table}.${column}`)), 5);
      const verb = uses.some(({ basis }) => basis === 'sql') ? 'uses' : 'may use';
      if (addRead(work.draft, productAt(drafted, folder), offered, true))
        work.draft.note(`${folder} is a PII reader of ${port}, because it ${verb} ${shown}`);
      if (hasRoles(drafted)) continue;
      for (const { model, table, column } of uses)
        work.todo.add('masked', `${model ?? folder} ${verb} ${port}.${table}.${column}`);
    }
  }
}
