import { isMap, isScalar, isSeq } from 'yaml';
import { type NamedProduct, type OutputPort, type Repo, walkFiles } from '#core';
import type { Draft } from '../draft.js';
import { addToYaml } from '../edit/yaml.js';
import { YamlFile } from '../edit/yaml-file.js';
import { asName } from '../names.js';
import { NO_READERS } from '../product/frame.js';
import { contractFile } from '../yaml-text.js';

/** A warehouse role that reads a port. */
export interface Grant {
  readonly name: string;
  readonly pii: boolean;
}

interface PortState {
  readonly name: string;
  readonly file: string;
  grants: readonly Grant[];
  isEmpty: boolean;
}

export const grantsOf = (port: OutputPort | undefined): Grant[] =>
  port?.readers.filter(({ kind }) => kind === 'role') ?? [];

const covers = (grants: readonly Grant[], others: readonly Grant[]): boolean =>
  others.every((other) => grants.some(({ name, pii }) => name === other.name && (pii || !other.pii)));

/** Chooses the output port for a table. All tables of a port have the same readers, so it adds ports as needed. */
export class Ports {
  private readonly states = new Map<string, PortState[]>();

  constructor(private readonly draft: Draft) {}

  /** A port that these roles can read. With `exactly`, no other role can. */
  readBy(product: NamedProduct, grants: readonly Grant[], exactly: boolean): string {
    const ports = this.portsOf(product);
    const port =
      ports.find((each) => covers(each.grants, grants) && (!exactly || covers(grants, each.grants))) ??
      ports.find((each) => each.isEmpty && (!exactly || covers(grants, each.grants))) ??
      this.add(product, grants);
    for (const grant of grants.filter((each) => !covers(port.grants, [each]))) {
      const path = ['access', grant.pii ? 'pii_readers' : 'readers'];
      this.draft.edit(port.file, (text) => addToYaml(port.file, text, { path, item: grant.name }));
      port.grants = [...port.grants, grant];
    }
    port.isEmpty = false;
    return port.name;
  }

  private portsOf({ folder, outputs, names }: NamedProduct): PortState[] {
    const ports =
      this.states.get(folder) ??
      outputs
        .filter(({ kind, tableFiles }) => kind === 'schema' || tableFiles.length === 0)
        .sort((a, b) => Number(b.name === names.outputPort) - Number(a.name === names.outputPort))
        .map((port) => ({
          name: port.name,
          file: port.file,
          grants: grantsOf(port),
          isEmpty: port.tableFiles.length === 0,
        }));
    this.states.set(folder, ports);
    return ports;
  }

  private add(product: NamedProduct, grants: readonly Grant[]): PortState {
    const { folder, dir, file: productFile, names, outputs } = product;
    const ports = this.portsOf(product);
    const stem =
      outputs.length + ports.length === 0 ? names.outputPort : `${folder}_${asName(grants[0]?.name ?? 'internal')}`;
    const taken = [...outputs, ...ports].map(({ name }) => name).concat(names.privateSchema, names.publishedSchema);
    let name = stem;
    for (let count = 2; taken.includes(name); count += 1) name = `${stem}_${count}`;
    const port = { name, file: `${dir}/outputs/${name}/port.yaml`, grants: [], isEmpty: true };
    this.draft.create(port.file, contractFile({}) + NO_READERS);
    this.draft.edit(productFile, (text) => addToYaml(productFile, text, { path: ['outputs'], item: name }));
    ports.push(port);
    return port;
  }
}

function removeItem(draft: Draft, file: string, lists: readonly string[][], isIt: (item: unknown) => boolean): void {
  draft.edit(file, (text) => {
    const yaml = new YamlFile(file, text);
    for (const list of lists.map((path) => yaml.root.getIn(path)).filter((found) => isSeq(found))) {
      list.items = list.items.filter((item) => !isIt(item));
      list.flow ||= list.items.length === 0;
    }
    return yaml.text();
  });
}

/** Ends a product's read of a port, on both sides, unless the input's folder holds files of the user's own. */
export function disconnect(draft: Draft, repo: Repo, reader: NamedProduct, port: string): void {
  const folder = `${reader.dir}/inputs/${port}`;
  const files = walkFiles(draft.files, folder);
  const own = files.find((file) => !/^\/port\.ya?ml$/.test(file.slice(folder.length)));
  if (own) {
    draft.note(
      `${reader.folder} keeps its unused input ${port}, and its right to read it, since ${own} would go with it; remove them by hand`,
    );
    return;
  }
  for (const file of files) draft.remove(file);
  removeItem(draft, reader.file, [['inputs']], (item) => isScalar(item) && item.value === port);
  const { file } = repo.portReadBy(reader, port)?.port ?? {};
  const lists = ['readers', 'pii_readers'].map((key) => ['access', key]);
  if (file) removeItem(draft, file, lists, (item) => isMap(item) && item.get('product') === reader.folder);
}
