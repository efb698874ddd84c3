import {
  DpbError,
  type FileTree,
  findProduct,
  formatProblem,
  listed,
  type OfferedPort,
  type OutputPort,
  type Product,
  quoted,
  type Repo,
  suggest,
  walkFiles,
} from '#core';
import { Draft, type Proposal } from './draft.js';
import { addToYaml } from './edit/yaml.js';
import { contractFile } from './yaml-text.js';

export interface ConnectOptions {
  /** A product, by folder or bare name. */
  readonly reader: string;
  readonly port: string;
  readonly pii?: boolean | undefined;
}

function findPort(repo: Repo, reader: Product, name: string): OfferedPort {
  const owners = repo.outputPorts.get(name) ?? [];
  if (owners.length > 1) throw new DpbError(`${listed(owners)} each have a port ${quoted(name)}; rename all but one`);
  const offered = repo.portReadBy(reader, name);
  if (offered) return offered;
  if (owners.length > 0)
    throw new DpbError(`${quoted(name)} is a port of ${reader.folder} itself; name another product's`);
  const ofProduct = repo.products.find((product) => product.name === name || product.folder === name)?.outputs ?? [];
  const fix =
    ofProduct.length > 0
      ? `that product offers: ${listed(ofProduct.map((port) => port.name))}`
      : suggest(name, repo.outputPorts.keys(), '`dpb describe <product>` shows those of a product');
  throw new DpbError(`no output port ${quoted(name)}; ${fix}`);
}

function addInput(draft: Draft, reader: Product, port: string): void {
  const dir = `${reader.dir}/inputs/${port}`;
  const existing = reader.inputs.find(({ name }) => name === port);
  if (walkFiles(draft.files, dir).length === 0) draft.create(`${dir}/port.yaml`, contractFile({ from: port }));
  else if (existing?.form !== 'product' || existing.from !== port) {
    throw new DpbError(`${dir} already exists, and is not an input \`from: ${port}\`; move it away`);
  }
  draft.edit(reader.file, (text) => addToYaml(reader.file, text, { path: ['inputs'], item: port }));
}

/** Adds the input on the reader's side, and the grant on the other. Tells whether the grant is new. */
export function addRead(draft: Draft, reader: Product, port: OutputPort, pii: boolean): boolean {
  addInput(draft, reader, port.name);
  if (port.readers.some((grant) => grant.kind === 'product' && grant.name === reader.folder && (grant.pii || !pii)))
    return false;
  const path = ['access', pii ? 'pii_readers' : 'readers'];
  draft.edit(port.file, (text) => addToYaml(port.file, text, { path, item: { product: reader.folder } }));
  return true;
}

/** Lets a product read a port. */
export function connect(rootDir: string, files: FileTree, options: ConnectOptions): Proposal {
  const draft = new Draft(rootDir, files);
  const repo = draft.open();
  const reader = findProduct(repo, options.reader);
  const { port } = findPort(repo, reader, options.port);
  const unreadable = [reader, port].find(({ readable }) => !readable);
  if (unreadable) throw new DpbError(`${unreadable.file} cannot be read; \`dpb validate\` says why`);

  addRead(draft, reader, port, options.pii === true);
  if (!options.pii && port.readers.some(({ kind, name, pii }) => pii && kind === 'product' && name === reader.folder)) {
    draft.note(`${reader.folder} stays a PII reader; to end that, edit ${port.file}`);
  }
  draft.refreshCommittedFiles(reader.folder);
  for (const found of draft.newErrors()) draft.note(formatProblem(found));
  return draft.propose();
}
