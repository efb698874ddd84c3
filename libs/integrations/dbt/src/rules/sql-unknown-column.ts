import { quoted, type Repo, type Rule, suggest } from '#core';
import { analysedIn } from '../lineage/relations.js';
import { knownTable } from '../lineage/tables.js';

function columnsOf(repo: Repo, relation: string): readonly string[] {
  const [schema = '', table = ''] = relation.split('.');
  return knownTable(repo, schema, table).columns ?? [];
}

export const sqlUnknownColumn: Rule = {
  id: 'sql-unknown-column',
  severity: 'error',
  scope: 'both',
  lowerable: true,
  failsWhen: 'A model uses a column that the contract of the table does not have.',
  why: 'The model would fail in the warehouse.',
  fix: 'Use a column of the contract, or have its owner add the column.',
  checkProduct: ({ repo, product }) =>
    analysedIn(repo, product.folder).flatMap(({ node, analysis }) =>
      (node.type === 'test' ? [] : analysis.missing).map(({ name, relations, spot }) => ({
        at: { file: node.file, ...spot },
        cause: `${node.type} ${quoted(node.name)} uses the column ${quoted(name)}, which is not in the contract of ${relations.join(' or ')}`,
        fix: suggest(
          name,
          relations.flatMap((relation) => columnsOf(repo, relation)),
          'use a column of the contract, or add this one to it',
        ),
        allowsGenerate: true,
      })),
    ),
};
