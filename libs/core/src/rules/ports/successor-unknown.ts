import type { Rule } from '../../model/plugin/rule.js';
import type { OutputPort } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import type { Table } from '../../model/table.js';
import { quoted, suggest } from '../../syntax/text/wording.js';

/** `table` and `table.column`, for all that a port offers. */
function pathsIn({ tables }: OutputPort): string[] {
  return tables.flatMap(({ name, columns }) => [name, ...columns.map((column) => `${name}.${column.name}`)]);
}

/** The names that a successor may have: a column of the table, something in the product, or something in a port. */
function candidates(repo: Repo, own: readonly OutputPort[], table: Table, successor: string): string[] {
  const near = [...table.columns.map(({ name }) => name), ...own.flatMap(pathsIn)];
  if (near.includes(successor)) return near;
  const [portName = ''] = successor.split('.');
  const ports = (repo.outputPorts.get(portName) ?? []).flatMap((folder) => repo.product(folder)?.outputs ?? []);
  const far = ports.filter(({ name }) => name === portName).flatMap(pathsIn);
  return [...near, ...far.map((path) => `${portName}.${path}`)];
}

export const successorUnknown: Rule = {
  id: 'successor-unknown',
  severity: 'warning',
  scope: 'repo',
  failsWhen: '`replaced_by` names no other table or column of an output port, or stands without `deprecated`.',
  why: 'Readers are told to move to it.',
  fix: 'Write `column`, `table`, `table.column`, `port.table` or `port.table.column`, beside a `deprecated` date.',
  *checkProduct({ product: { outputs }, repo }) {
    for (const table of outputs.flatMap(({ tables }) => tables)) {
      for (const { name, replacedBy, deprecated, at } of [table, ...table.columns]) {
        if (replacedBy === undefined) continue;
        const others = candidates(repo, outputs, table, replacedBy).filter((other) => other !== name);
        const site = at.child('replaced_by');
        if ((deprecated ?? table.deprecated) === undefined) {
          const fix = 'add `deprecated` with the date from which it may be removed';
          yield { at: site, cause: `${quoted(name)} has a successor, but is not deprecated`, fix };
        } else if (!others.includes(replacedBy)) {
          const fix = suggest(replacedBy, others, 'write it as `port.table` or `port.table.column`');
          yield { at: site, cause: `${quoted(replacedBy)} is no other table or column of an output port`, fix };
        }
      }
    }
  },
};
