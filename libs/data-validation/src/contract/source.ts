import { readdirSync, statSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { listed, quoted } from '#core';
import type { Content } from '../files/content.js';
import { attempt, confinedFolder, diskFolder, openFile } from '../files/disk.js';
import { type Folder, isRemote } from '../files/folder.js';
import { asZip } from '../files/packing.js';
import type { Zip } from '../files/zip.js';
import { inconclusive, tooLarge, unreadable } from '../report/diagnostic.js';
import { Descriptor, type DescriptorFile, type InputFormat } from './load.js';
import type { Contract } from './model.js';
import { LARGEST_DESCRIPTOR } from './parse.js';
import { SelectionError } from './selection.js';

const ODCS_NAME = /(^|\.)odcs\.(ya?ml|json)$|^(data)?contract\.ya?ml$/i;
const PACKAGE_NAME = /^datapackage\.(json|ya?ml)$/i;
const DESCRIPTOR_NAMES: Record<InputFormat, readonly RegExp[]> = {
  auto: [ODCS_NAME, PACKAGE_NAME],
  odcs: [ODCS_NAME],
  datapackage: [PACKAGE_NAME],
  table: [],
};

export interface SourceOptions {
  /** By default, what the file's keys show. */
  readonly inputFormat?: InputFormat;
  /** The ODCS server whose paths and dialect count. Needed where there are several. */
  readonly server?: string;
  /** Once it is aborted, the call rejects with its reason. */
  readonly signal?: AbortSignal;
}

/** `folder` is what the contract's paths are relative to. */
type UseContract<T> = (contract: Contract, folder: Folder) => Promise<T>;

async function readDescriptor(name: string, content: Content): Promise<DescriptorFile> {
  const bytes = await content.head(LARGEST_DESCRIPTOR + 1);
  if (bytes.length <= LARGEST_DESCRIPTOR) return { name, bytes };
  throw tooLarge(
    `the descriptor ${quoted(name)}`,
    LARGEST_DESCRIPTOR,
    'name the contract, and keep data in files of its own',
  );
}

/** The one descriptor among the least deep. */
function findDescriptor(source: string, paths: readonly string[], format: InputFormat = 'auto'): string {
  const depth = (path: string): number => path.split('/').length;
  const all = paths
    .filter((path) => DESCRIPTOR_NAMES[format].some((name) => name.test(posix.basename(path))))
    .sort((a, b) => depth(a) - depth(b));
  const [first] = all;
  if (first === undefined) {
    throw unreadable(
      `${quoted(source)} holds no contract (datapackage.json, *.odcs.yaml or contract.yaml); name the file itself`,
    );
  }
  const rivals = all.filter((path) => depth(path) === depth(first));
  if (rivals.length > 1)
    throw new SelectionError(`${quoted(source)} holds several contracts; name one: ${listed(rivals)}`);
  return first;
}

async function load(descriptor: Descriptor, folder: Folder, shownFolder: string, server?: string): Promise<Contract> {
  const linked = new Map<string, DescriptorFile>();
  for (const path of descriptor.linkedPaths) {
    linked.set(path, await folder.open(path, (content) => readDescriptor(join(shownFolder, path), content)));
  }
  return descriptor.contract(linked, server);
}

async function fromZip<T>(source: string, zip: Zip, options: SourceOptions, use: UseContract<T>): Promise<T> {
  const entry = findDescriptor(source, zip.names, options.inputFormat);
  const file = await zip.folder().open(entry, (content) => readDescriptor(`${source}!/${entry}`, content));
  const folder = zip.folder(posix.dirname(entry));
  return use(await load(new Descriptor(file, options.inputFormat), folder, dirname(file.name), options.server), folder);
}

/** Loads the contract in a file, folder or zip, and keeps its source open for as long as `use` runs. */
export async function withContract<T>(source: string, options: SourceOptions, use: UseContract<T>): Promise<T> {
  const { inputFormat, server, signal } = options;
  if (isRemote(source))
    throw inconclusive('PATH_REMOTE', 'the contract is remote, and nothing is fetched; download it first');
  const visible = (): string[] => readdirSync(source).filter((name) => !name.startsWith('.'));
  const isFolder = attempt(source, () => statSync(source).isDirectory());
  const file = isFolder ? join(source, findDescriptor(source, attempt(source, visible), inputFormat)) : source;
  return openFile(file, signal, async (content) => {
    const zip = await asZip(content, file);
    if (zip) return fromZip(source, zip, options, use);
    const descriptor = new Descriptor(await readDescriptor(file, content), inputFormat);
    const folder = (descriptor.format === 'datapackage' ? confinedFolder : diskFolder)(dirname(file), signal);
    return use(await load(descriptor, folder, dirname(file), server), folder);
  });
}
