import { quoted, type Repo, type Rule, remembered, startOf, type Violation } from '#core';
import { hasChanged } from '../lineage/crossings.js';
import { staleMacros } from '../lineage/macros.js';
import { nodesOf, parsedNodes } from '../lineage/nodes.js';
import { manifestFault } from '../manifest/graph.js';
import { anyUsesDbt, summaries } from '../summary.js';

const FIX = 'run `dbt parse`';

const staleNodes = remembered('dbt-stale-nodes', (repo, folder): Violation[] =>
  nodesOf(repo, folder).flatMap((node) => {
    const isParsed = parsedNodes(repo, folder).has(node.key);
    if (node.type === 'test' || node.type === 'seed' || (isParsed && !hasChanged(repo, node))) return [];
    const state = isParsed ? 'has changed since the manifest was written' : 'is not in the manifest';
    return [
      { at: startOf(node.file), cause: `this ${node.type} ${state}, so dbt's view of it is not checked`, fix: FIX },
    ];
  }),
);

function checkRepo(repo: Repo): Violation[] {
  if (!anyUsesDbt(repo) || manifestFault(repo)) return [];
  return [
    ...summaries(repo).flatMap(({ folder, usesDbt }) => (usesDbt ? staleNodes(repo, folder) : [])),
    ...staleMacros(repo).map(({ name, file, state }) => ({
      at: startOf(file),
      cause: `the macro ${quoted(name)} ${state}`,
      fix: FIX,
    })),
  ];
}

export const manifestStale: Rule = {
  id: 'dbt-manifest-stale',
  severity: 'warning',
  scope: 'repo',
  failsWhen:
    "A product's model or snapshot, or a macro of the project, is not in the manifest or has changed since it was written.",
  why: 'Hooks, materializations and sources are known only from the manifest, and may have changed too.',
  fix: 'Run `dbt parse`, in CI too, before `dpb validate`.',
  checkRepo,
};
