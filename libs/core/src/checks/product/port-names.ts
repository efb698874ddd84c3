import { isSnakeCase } from '../../model/naming.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import {
  listingOf,
  type Names,
  type OutputPort,
  ownPorts,
  type Product,
  type SourceInput,
} from '../../model/product.js';
import { RULES } from '../../rules/index.js';
import { unique } from '../../syntax/collections.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

type OwnPort = OutputPort | SourceInput;

function clashOf(port: OwnPort, ports: readonly OwnPort[], names: Names | undefined): string | undefined {
  if (port.form !== 'output') return undefined;
  if (port.name === names?.privateSchema) return 'private schema';
  if (port.name === names?.publishedSchema) return 'published schema';
  return ports.some(({ form, name }) => form === 'source' && name === port.name) ? 'source port' : undefined;
}

function misnamed({ form, name }: OwnPort, { derived, outputPort, privateSchema }: Names): string | undefined {
  const allowed = unique([form === 'output' ? outputPort : privateSchema, derived]);
  const isFurtherPort = name.startsWith(`${derived}_`) && name.length > derived.length + 1;
  if (allowed.includes(name) || isFurtherPort || !isSnakeCase(name)) return undefined;
  const choices = [...allowed, `${derived}_<more>`].map(quoted).join(' or ');
  return `the ${form} port ${quoted(name)} is not named after its product; call it ${choices}`;
}

function lacksDefaultPort({ outputs, listed }: Product, { outputPort }: Names): boolean {
  return outputs.length > 0 && ![...outputs, ...listed.outputs.items].some(({ name }) => name === outputPort);
}

export function checkOwnPortNames({ product }: ProductContext): Problem[] {
  const problems: Problem[] = [];
  const names = product.names?.derived === product.folder ? product.names : undefined;
  const lacksDefault = names !== undefined && lacksDefaultPort(product, names);
  if (lacksDefault) {
    const message = `no output port is named ${quoted(names.outputPort)}; give the main one that name`;
    problems.push(problem(RULES.portName, product.at.child('outputs'), message));
  }
  const ports = ownPorts(product);
  for (const port of ports) {
    const clash = clashOf(port, ports, names);
    const checksTemplate = names !== undefined && !(lacksDefault && port.form === 'output');
    const message = clash
      ? `the output port ${quoted(port.name)} has the name of its product's ${clash}, which no reader may see; rename it`
      : checksTemplate && misnamed(port, names);
    if (message) problems.push(problem(RULES.portName, listingOf(product, port), message));
  }
  return problems;
}

export function checkInputNames({ product }: ProductContext): Problem[] {
  return product.inputs.flatMap((port) => {
    if (port.form !== 'product' || port.from === undefined || port.from === port.name) return [];
    const message = `the input ${quoted(port.name)} reads ${quoted(port.from)}; name its folder after the port that it reads`;
    return [problem(RULES.portName, port.at.child('from'), message)];
  });
}
