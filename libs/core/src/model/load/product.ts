import { sortedBy } from '../../syntax/collections.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { PRODUCT_FILES } from '../../syntax/files/names.js';
import { joinPath } from '../../syntax/files/paths.js';
import { visibleEntries } from '../../syntax/files/walk.js';
import { lazy } from '../../syntax/lazy.js';
import type { Problem } from '../../syntax/problems/problem.js';
import { blankSite } from '../../syntax/yaml/site.js';
import { deriveNames, enforcesSnakeCase } from '../naming.js';
import type { PortList, Product } from '../product.js';
import { type CheckedFile, checkShape } from '../schema/check-shape.js';
import type { RootSettings } from '../settings.js';
import { mentions, nothingLost } from './items.js';
import { namedFile, readProductYaml } from './layout.js';
import { type LoadedPort, loadPort } from './port.js';
import { cascadeProductSettings } from './product-settings.js';

type Side = 'inputs' | 'outputs';

/** A folder with ports is a product even without its file, so that the missing file is reported. */
export function isProductFolder(files: FileTree, dir: string): boolean {
  const isSign = ({ name, kind }: { name: string; kind: string }): boolean =>
    kind === 'file' ? PRODUCT_FILES.includes(name) : name === 'inputs' || name === 'outputs';
  return files.list(dir)?.some(isSign) ?? false;
}

export function portFolders(files: FileTree, productDir: string, side: Side): string[] {
  if (!files.list(productDir)?.some(({ name }) => name === side)) return [];
  return visibleEntries(files, `${productDir}/${side}`)
    .filter(({ kind }) => kind === 'folder')
    .map(({ name }) => name);
}

function portListOf(checked: CheckedFile<'dataproduct'> | undefined, side: Side): PortList {
  if (checked === undefined) return { items: [], complete: false, at: undefined };
  const written = checked.data[side];
  return {
    items: mentions(written, checked.at, side),
    complete: written !== null && !written?.includes(null),
    at: checked.at.child(side),
  };
}

function tablesOf(ports: readonly LoadedPort[]) {
  const loaded = ports.flatMap(({ loadTables }) => loadTables());
  return {
    named: sortedBy(
      ports.flatMap(({ port }) => port.tables),
      ({ file }) => file,
    ),
    nameless: loaded.flatMap(({ table, isNamed }) => (table && !isNamed ? [table] : [])),
    known: loaded.every(({ isNamed }) => isNamed),
    problems: loaded.flatMap(({ problems }) => problems),
  };
}

export function loadProduct(files: FileTree, root: RootSettings, folder: string): Product {
  const dir = joinPath(root.productsDir.value, folder);
  const problems: Problem[] = [];
  const layoutProblems: Problem[] = [];
  const { file, exists } = namedFile(files, dir, PRODUCT_FILES, layoutProblems);
  const checked = exists ? checkShape('dataproduct', readProductYaml(files, dir, file), problems) : undefined;
  const data = checked?.data;
  const at = checked?.at ?? blankSite(file);
  const settings = cascadeProductSettings(root, data ?? null, { level: 'product', at, problems });
  const owner = { files, dir, settings, snakeCaseEnforced: enforcesSnakeCase(root), problems, layoutProblems };
  const loaded = (['inputs', 'outputs'] as const).flatMap((side) =>
    portFolders(files, dir, side).map((name) => loadPort(owner, side, name)),
  );
  const ports = loaded.map(({ port }) => port);
  const tables = lazy(() => tablesOf(loaded));
  const allProblems = lazy(() => [...problems, ...tables().problems]);
  return {
    folder,
    dir,
    file,
    readable: checked !== undefined,
    name: data?.name ?? undefined,
    kind: data?.kind ?? undefined,
    owner: data?.owner ?? undefined,
    technicalOwner: data?.technical_owner ?? undefined,
    domain: data?.domain,
    description: data?.description ?? undefined,
    names: data?.name && data.kind ? deriveNames(data.name, data.kind, root.conventions) : undefined,
    settings,
    listed: { inputs: portListOf(checked, 'inputs'), outputs: portListOf(checked, 'outputs') },
    inputs: ports.filter((port) => port.form !== 'output'),
    outputs: ports.filter((port) => port.form === 'output'),
    at,
    layoutProblems,
    get tables() {
      return tables().named;
    },
    get namelessTables() {
      return tables().nameless;
    },
    get tablesKnown() {
      return tables().known;
    },
    get complete() {
      const allRead = checked !== undefined && ports.every(({ readable }) => readable) && tables().known;
      return allRead && nothingLost(allProblems());
    },
    get problems() {
      return allProblems();
    },
  };
}
