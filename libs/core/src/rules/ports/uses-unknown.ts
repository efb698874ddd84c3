import { resolvedInputs } from '../../graph/reads.js';
import type { Rule, Violation } from '../../model/plugin/rule.js';
import type { DeclaredUse, OutputPort } from '../../model/product.js';
import { chooseFrom, quoted } from '../../syntax/text/wording.js';

const namesOf = (items: readonly { readonly name: string }[]): string[] => items.map(({ name }) => name);

/** Nothing is said of what a broken file of the port may hide. */
function* unknownNames({ name, at, columns }: DeclaredUse, port: OutputPort): Generator<Violation> {
  const table = port.tables.find((other) => other.name === name);
  if (table === undefined && port.tables.length === port.tableFiles.length) {
    const cause = `the port ${quoted(port.name)} has no table ${quoted(name)}`;
    yield { at: at.keyPosition(), cause, fix: chooseFrom(name, namesOf(port.tables)) };
  }
  if (!table?.complete) return;
  const known = namesOf(table.columns);
  for (const column of columns.filter((one) => !known.includes(one.name))) {
    const cause = `the table ${quoted(`${port.name}.${name}`)} has no column ${quoted(column.name)}`;
    yield { at: column.at, cause, fix: chooseFrom(column.name, known) };
  }
}

export const usesUnknown: Rule = {
  id: 'uses-unknown',
  severity: 'error',
  scope: 'both',
  failsWhen: '`uses` lists a table or a column that the port does not have.',
  why: 'The product would fail when it reads it, and `dpb diff` would not name the product for the right column.',
  fix: 'Correct the name. If it was removed, stop using it, and take it off the list.',
  *checkProduct({ product, repo }) {
    for (const { input, read } of resolvedInputs(repo, product)) {
      const port = input.uses && repo.portReadBy(product, read.from)?.port;
      if (port) for (const use of input.uses ?? []) yield* unknownNames(use, port);
    }
  },
};
