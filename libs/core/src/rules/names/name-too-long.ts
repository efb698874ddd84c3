import type { Rule, Violation } from '../../model/plugin/rule.js';
import { listingOf } from '../../model/product.js';
import { unique } from '../../syntax/collections.js';
import type { Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import { tableAndColumnNames } from './declared-names.js';

export const nameTooLong: Rule = {
  id: 'name-too-long',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A schema, role, table or column name is longer than the warehouse allows: 63 bytes on Postgres.',
  why: 'Postgres cuts longer names in silence, so two of them could become one.',
  fix: 'Shorten the name, or the naming template.',
  *checkProduct({ product, root, registry }) {
    const limit = registry.warehouses.get(root.warehouse.value)?.maxNameBytes;
    if (limit === undefined) return;
    const isTooLong = (name: string): boolean => name.length * 3 > limit && Buffer.byteLength(name) > limit;
    const violation = (at: Site, subject: string): Violation => ({
      at,
      cause: `${subject} is over the ${limit} bytes that ${root.warehouse.value} keeps of a name`,
      fix: 'shorten it',
    });
    const { names } = product;
    const derived = names ? unique([names.outputPort, names.privateSchema, names.publishedSchema, names.role]) : [];
    const tooLong = derived.filter(isTooLong).map(quoted);
    if (tooLong.length > 0)
      yield violation(product.at.child('name'), `what is derived from the name (${tooLong.join(', ')})`);
    for (const port of product.outputs) {
      if (isTooLong(port.name) && !derived.includes(port.name))
        yield violation(listingOf(product, port), `the port name ${quoted(port.name)}`);
      for (const { kind, name, at } of port.readers) {
        if (kind === 'role' && isTooLong(name)) yield violation(at, `the role name ${quoted(name)}`);
      }
    }
    for (const { of, name, site } of tableAndColumnNames(product)) {
      if (isTooLong(name)) yield violation(site(), `the ${of} name ${quoted(name)}`);
    }
  },
};
