import { FORMAT_RULES, isError, type Problem, readTableFile, unique } from '#core';
import { NoStructure } from '../report/diagnostic.js';
import type { DataFinding } from '../report/report.js';
import { readDataPackage } from './data-package.js';
import { linkedPaths } from './data-package-resource.js';
import type { Contract } from './model.js';
import { Node } from './node.js';
import { readOdcs } from './odcs.js';
import { parseDescriptor } from './parse.js';
import { SelectionError } from './selection.js';
import { tableContract } from './table-file.js';

export type InputFormat = 'auto' | 'odcs' | 'datapackage' | 'table';

export interface DescriptorFile {
  /** As messages name it. */
  readonly name: string;
  readonly bytes: Buffer;
}

export class InvalidContract extends Error {
  constructor(readonly findings: readonly DataFinding[]) {
    super('the contract is invalid');
  }
}

/** A file past a limit may be valid, so it counts as unreadable. */
function asFinding({ rule, message, file, line }: Problem): DataFinding {
  if (rule === FORMAT_RULES.fileLimit.id) throw new NoStructure('Error', 'INPUT_TOO_LARGE', `${file}: ${message}`);
  return { kind: 'Invalid', code: 'CONTRACT_INVALID', message, file, line };
}

function detectFormat(root: Node): InputFormat | undefined {
  const has = (key: string): boolean => root.keys.includes(key);
  if (has('apiVersion') || root.get('kind').value === 'DataContract') return 'odcs';
  if (has('resources')) return 'datapackage';
  if (has('columns') || has('schema_version')) return 'table';
  return root.reject(
    "this is not an ODCS contract (which has 'apiVersion'), a Data Package ('resources') or a table file ('columns')",
  );
}

/** A parsed contract file. It opens nothing: the caller fetches `linkedPaths`, or goes without. */
export class Descriptor {
  readonly format: InputFormat | undefined;
  private readonly findings: DataFinding[] = [];
  private readonly root: Node;

  constructor(
    private readonly file: DescriptorFile,
    format: InputFormat = 'auto',
  ) {
    this.root = this.parse(file);
    if (this.root.isMap()) this.format = format === 'auto' ? detectFormat(this.root) : format;
  }

  get linkedPaths(): string[] {
    return this.format === 'datapackage' ? unique(linkedPaths(this.root)) : [];
  }

  /** Throws `InvalidContract` or `SelectionError`. */
  contract(linked: ReadonlyMap<string, DescriptorFile>, server?: string): Contract {
    const contract = this.read(new Map([...linked].map(([path, file]) => [path, this.parse(file)])), server);
    if (!contract || this.findings.length > 0) {
      // A file that two resources share, or a key that is read twice, would be reported twice.
      throw new InvalidContract([...new Map(this.findings.map((found) => [JSON.stringify(found), found])).values()]);
    }
    if (server !== undefined && this.format !== 'odcs')
      throw new SelectionError('only an ODCS contract has servers; leave out --server');
    return contract;
  }

  private parse({ name, bytes }: DescriptorFile): Node {
    const parsed = parseDescriptor(name, bytes);
    if ('problem' in parsed) throw new InvalidContract([asFinding(parsed.problem)]);
    return new Node(parsed.value, parsed.at, this.findings);
  }

  private read(linked: ReadonlyMap<string, Node>, server: string | undefined): Contract | undefined {
    if (this.format === undefined) return undefined;
    if (this.format === 'odcs') return readOdcs(this.root, server);
    if (this.format === 'datapackage') return readDataPackage(this.root, linked);
    const { table, problems } = readTableFile(this.file.name, this.file.bytes);
    for (const found of problems.filter(isError)) this.findings.push(asFinding(found));
    return table && tableContract(table);
  }
}
