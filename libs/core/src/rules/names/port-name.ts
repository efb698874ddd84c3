import { isSnakeCase } from '../../model/naming.js';
import type { Rule, Violation } from '../../model/plugin/rule.js';
import {
  listingOf,
  type Names,
  type OutputPort,
  ownPorts,
  type Product,
  type SourceInput,
} from '../../model/product.js';
import { unique } from '../../syntax/collections.js';
import { quoted } from '../../syntax/text/wording.js';

type OwnPort = OutputPort | SourceInput;

function clashOf(port: OwnPort, ports: readonly OwnPort[], names: Names | undefined): string | undefined {
  if (port.form !== 'output') return undefined;
  if (port.name === names?.privateSchema) return 'private schema';
  if (port.name === names?.publishedSchema) return 'published schema';
  return ports.some(({ form, name }) => form === 'source' && name === port.name) ? 'source port' : undefined;
}

function betterNames({ form, name }: OwnPort, { derived, outputPort, privateSchema }: Names): string[] | undefined {
  const allowed = unique([form === 'output' ? outputPort : privateSchema, derived]);
  const isFurtherPort = name.startsWith(`${derived}_`) && name.length > derived.length + 1;
  return allowed.includes(name) || isFurtherPort || !isSnakeCase(name) ? undefined : [...allowed, `${derived}_<more>`];
}

function lacksDefaultPort({ outputs, listed }: Product, { outputPort }: Names): boolean {
  return outputs.length > 0 && ![...outputs, ...listed.outputs.items].some(({ name }) => name === outputPort);
}

function* ownPortNames(product: Product): Iterable<Violation> {
  const names = product.names?.derived === product.folder ? product.names : undefined;
  const lacksDefault = names !== undefined && lacksDefaultPort(product, names);
  if (lacksDefault) {
    yield {
      at: product.at.child('outputs'),
      cause: `no output port is named ${quoted(names.outputPort)}`,
      fix: 'give the main one that name',
    };
  }
  const ports = ownPorts(product);
  for (const port of ports) {
    const at = listingOf(product, port);
    const subject = `the ${port.form} port ${quoted(port.name)}`;
    const clash = clashOf(port, ports, names);
    const better = names && !(lacksDefault && port.form === 'output') ? betterNames(port, names) : undefined;
    if (clash)
      yield {
        at,
        cause: `${subject} has the name of its product's ${clash}, which no reader may see`,
        fix: 'rename it',
      };
    else if (better)
      yield {
        at,
        cause: `${subject} is not named after its product`,
        fix: `call it ${better.map(quoted).join(' or ')}`,
      };
  }
}

function* inputNames({ inputs }: Product): Iterable<Violation> {
  for (const port of inputs) {
    if (port.form !== 'product' || port.from === undefined || port.from === port.name) continue;
    yield {
      at: port.at.child('from'),
      cause: `the input ${quoted(port.name)} reads ${quoted(port.from)}`,
      fix: 'name its folder after the port that it reads',
    };
  }
}

export const portName: Rule = {
  id: 'port-name',
  severity: 'error',
  scope: 'product',
  failsWhen:
    "A product lacks its default output port; a port's name does not start from the product's; an output port is named like a private schema or a source port; or a product input is not named as its `from`.",
  why: 'An output port is a schema. Its name tells readers whose it is, and must never be that of a private one.',
  fix: 'Rename the folder of the port, and its item in `dataproduct.yaml`.',
  checkProduct: ({ product }) => [...ownPortNames(product), ...inputNames(product)],
};
