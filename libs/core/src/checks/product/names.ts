import { inSnakeCase } from '../../model/load/snake-case.js';
import { isSnakeCase } from '../../model/naming.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import { everyTable, listingOf, type Product } from '../../model/product.js';
import type { Table } from '../../model/table.js';
import { RULES } from '../../rules/index.js';
import { repeats, unique } from '../../syntax/collections.js';
import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

/** `site` is only called for a name that is wrong, since there are many and nearly all are right. */
type NameVisitor = (what: string, name: string, site: () => Site) => void;

function visitTableNames(product: Product, visit: NameVisitor): void {
  for (const { name, at } of product.tables) visit('table', name, () => at.child('name'));
  for (const { columns } of everyTable(product)) {
    for (const { name, at } of columns) visit('column', name, () => at.child('name'));
  }
}

export function checkSnakeCase({ product }: ProductContext): Problem[] {
  const problems: Problem[] = [];
  const visit: NameVisitor = (what, name, site) => {
    if (isSnakeCase(name)) return;
    const better = inSnakeCase(name);
    const fix = isSnakeCase(better) ? `write ${quoted(better)}` : 'use a to z, digits and _, starting with a letter';
    problems.push(problem(RULES.snakeCase, site(), `the ${what} name ${quoted(name)} is not snake_case; ${fix}`));
  };
  if (product.name !== undefined) visit('product', product.name, () => product.at.child('name'));
  for (const port of [...product.inputs, ...product.outputs]) visit('port', port.name, () => listingOf(product, port));
  visitTableNames(product, visit);
  return problems;
}

export function checkNameLengths({ product, root, registry }: ProductContext): Problem[] {
  const limit = registry.warehouses.get(root.warehouse.value)?.maxNameBytes;
  if (limit === undefined) return [];
  const problems: Problem[] = [];
  const isTooLong = (name: string): boolean => name.length * 3 > limit && Buffer.byteLength(name) > limit;
  const report = (site: Site, subject: string): void => {
    const message = `${subject} is over the ${limit} bytes that ${root.warehouse.value} keeps of a name; shorten it`;
    problems.push(problem(RULES.nameTooLong, site, message));
  };
  const visit: NameVisitor = (what, name, site) => {
    if (isTooLong(name)) report(site(), `the ${what} name ${quoted(name)}`);
  };
  const { names } = product;
  const derived = names ? unique([names.outputPort, names.privateSchema, names.publishedSchema, names.role]) : [];
  const tooLong = derived.filter(isTooLong).map(quoted);
  if (tooLong.length > 0) report(product.at.child('name'), `what is derived from the name (${tooLong.join(', ')})`);
  for (const port of product.outputs) {
    if (!derived.includes(port.name)) visit('port', port.name, () => listingOf(product, port));
    for (const { kind, name, at } of port.readers) if (kind === 'role') visit('role', name, () => at);
  }
  visitTableNames(product, visit);
  return problems;
}

export function duplicateTables(tables: readonly Table[]): Problem[] {
  return repeats(tables, ({ name }) => name).map(({ first, again }) => {
    const message = `${first.file} and ${again.file} both declare the table ${quoted(again.name)}; rename one`;
    return problem(RULES.tableDuplicate, again.at.child('name'), message);
  });
}

export function checkTableDuplicates({ product }: ProductContext): Problem[] {
  return duplicateTables(product.tables);
}
