import { chooseFrom, listed, quoted } from '#core';
import { formatNamed } from '../read/formats.js';
import { inconclusive, NoStructure } from '../report/diagnostic.js';
import { DIALECT_KEYS, readDialect } from './dialect.js';
import type { Binding } from './model.js';
import { rejectNearMisses } from './near-miss.js';
import { type Node, rejectRepeats } from './node.js';
import { customValue, rejectMisplacedPolicies, rejectMisspeltProperties } from './odcs-custom-properties.js';
import { SelectionError, unbound } from './selection.js';

const LOCAL_TYPES = ['local', 'custom'];
/** As a server's own `delimiter`, these say how JSON documents are separated. */
const JSON_DELIMITERS: readonly unknown[] = ['new_line', 'array'];
const VARIABLE = /\$\{(\w+)(?::-([^{}]*))?\}/g;

function withVariables(path: string): string | NoStructure {
  let unset: string | undefined;
  const expanded = path.replace(VARIABLE, (_, name: string, fallback: string | undefined) => {
    const value = (Object.hasOwn(process.env, name) && process.env[name]) || fallback;
    if (value === undefined) unset ??= name;
    return value ?? '';
  });
  return unset === undefined
    ? expanded
    : inconclusive('BINDING_MISSING', `the server's path needs the variable ${unset}; set it`);
}

function pathOf(server: Node, name: string): string | NoStructure {
  const type = server.get('type').requiredText() ?? 'local';
  if (!LOCAL_TYPES.includes(type.toLowerCase())) {
    const message = `the server ${quoted(name)} is of type ${quoted(type)}, and only local files are read; pass a local copy with --data`;
    return inconclusive('PATH_REMOTE', message);
  }
  const path = server.get('path').text() ?? server.get('location').text();
  if (path) return withVariables(path);
  return inconclusive('BINDING_MISSING', `the server ${quoted(name)} has no 'path'; add one, or pass --data`);
}

function readServer(node: Node): { node: Node; name: string; bind: (object: string) => Binding } {
  rejectMisplacedPolicies(node);
  const settings = [...DIALECT_KEYS.decisive, 'encoding'];
  rejectNearMisses(node, { decisive: [...settings, 'format'] });
  rejectMisspeltProperties(node, settings);
  const name = node.get('server').text() ?? '';
  const setting = (key: string): Node => {
    const own = node.get(key);
    return (own.isAbsent || JSON_DELIMITERS.includes(own.value) ? customValue(node, key) : own) ?? own.get(key);
  };
  const dialect = { ...readDialect(setting), encoding: setting('encoding').text(), detectsDelimiter: true };
  const layout = { format: formatNamed(node.get('format').text()), dialect };
  const path = pathOf(node, name);
  const bind = (object: string): Binding => ({
    paths: path instanceof NoStructure ? path : [path.replaceAll('{model}', () => object)],
    allowsGlobs: true,
    layout,
  });
  return { node, name, bind };
}

/** How the chosen server binds a schema object to files. */
export function readServers(root: Node, wanted: string | undefined): (object: string) => Binding {
  const servers = root.get('servers').maps().map(readServer);
  const names = servers.map(({ name }) => name);
  if (wanted !== undefined) {
    const named = servers.filter(({ name }) => name === wanted);
    rejectRepeats(named, 'the server', ({ name }) => name);
    if (!named[0]) throw new SelectionError(`there is no server ${quoted(wanted)}; ${chooseFrom(wanted, names)}`);
    return named[0].bind;
  }
  if (servers.length > 1) {
    return () => unbound('SERVER_AMBIGUOUS', `there are several servers; choose one with --server: ${listed(names)}`);
  }
  return (
    servers[0]?.bind ??
    (() => unbound('BINDING_MISSING', 'the contract has no server; add a local one, or pass --data'))
  );
}
