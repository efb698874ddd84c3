import type { FileTree } from '../../syntax/files/file-tree.js';
import { PORT_FILES } from '../../syntax/files/names.js';
import { visibleEntries } from '../../syntax/files/walk.js';
import { lazy } from '../../syntax/lazy.js';
import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import { blankSite } from '../../syntax/yaml/site.js';
import type { OutputPort, Port, ProductInput, Reader, SourceInput } from '../product.js';
import { type CheckedFile, checkShape } from '../schema/check-shape.js';
import { schemas } from '../schema/compiled.js';
import { missingKey } from '../schema/shape-problem.js';
import type { BuildSettings } from '../settings.js';
import { cascadeBuildSettings } from './cascade.js';
import { convertItems, durationOf, mentions } from './items.js';
import { namedFile, readProductYaml } from './layout.js';
import { formOf, withoutForeignKeys } from './port-form.js';
import { FORMAT_RULES } from './rules.js';
import { type LoadedTable, loadTable } from './table.js';

type PortData = CheckedFile<'port'>['data'];
type OwnKeys<P extends Port> = Omit<P, Exclude<keyof Port, 'form'>>;

/** The product that a port is loaded for, and where its problems go. */
export interface PortOwner {
  readonly files: FileTree;
  readonly dir: string;
  readonly settings: BuildSettings;
  readonly snakeCaseEnforced: boolean;
  readonly problems: Problem[];
  readonly layoutProblems: Problem[];
}

export interface LoadedPort {
  readonly port: Port;
  readonly loadTables: () => readonly LoadedTable[];
}

function readersOf(
  access: PortData['access'],
  key: 'readers' | 'pii_readers',
  port: Site,
  problems: Problem[],
): Reader[] {
  const pii = key === 'pii_readers';
  return convertItems(access?.[key], port.child('access'), key, (item, at): Reader | undefined => {
    if (typeof item !== 'string') return item.product ? { kind: 'product', name: item.product, pii, at } : undefined;
    if (item.toLowerCase() !== 'public') return { kind: 'role', name: item, pii, at };
    const cause = `the reader ${quoted(item)} would be everyone on Postgres`;
    problems.push(problem(FORMAT_RULES.invalidValue, at, cause, `name the roles that may read`));
    return undefined;
  });
}

function hidesReader(access: PortData['access']): boolean {
  const lists = [access?.readers, access?.pii_readers];
  const isLost = (item: NonNullable<(typeof lists)[0]>[0]): boolean => typeof item !== 'string' && !item?.product;
  return access === null || lists.some((items) => items === null || items?.some(isLost));
}

function outputKeys(data: PortData | undefined, at: Site, problems: Problem[]): OwnKeys<OutputPort> {
  const { access } = data ?? {};
  return {
    form: 'output',
    kind: data?.kind ?? 'schema',
    freshness: durationOf(data?.freshness, at, 'freshness', problems),
    readers: [...readersOf(access, 'readers', at, problems), ...readersOf(access, 'pii_readers', at, problems)],
    readersKnown: data !== undefined && !hidesReader(access),
  };
}

function sourceKeys(data: PortData | undefined, at: Site, problems: Problem[]): OwnKeys<SourceInput> {
  for (const key of ['source', 'schedule'] as const) {
    if (data && data[key] === undefined) problems.push(missingKey(at, key, schemas.port));
  }
  const schedule = data?.schedule?.trim();
  return { form: 'source', kind: data?.kind ?? 'schema', source: data?.source ?? undefined, schedule };
}

function inputKeys(data: PortData | undefined, port: Site): OwnKeys<ProductInput> {
  const at = port.child('uses');
  const uses = Object.entries(data?.uses ?? {}).map(([name, columns]) => ({
    name,
    at: at.child(name),
    columns: mentions(columns, at, name),
  }));
  return { form: 'product', from: data?.from ?? undefined, uses: data?.uses ? uses : undefined };
}

function tableFilesIn(files: FileTree, dir: string): string[] {
  return visibleEntries(files, dir)
    .filter(({ name, kind }) => kind === 'file' && /\.ya?ml$/i.test(name) && !PORT_FILES.includes(name))
    .map(({ name }) => `${dir}/${name}`);
}

export function loadPort(owner: PortOwner, side: 'inputs' | 'outputs', name: string): LoadedPort {
  const { files, problems } = owner;
  const dir = `${owner.dir}/${side}/${name}`;
  const { file, exists } = namedFile(files, dir, PORT_FILES, owner.layoutProblems);
  const parsed = exists ? readProductYaml(files, owner.dir, file) : undefined;
  const form = formOf(side, parsed && 'value' in parsed ? parsed.value : undefined);
  const checked = parsed && checkShape('port', parsed, problems, (read) => withoutForeignKeys(read, form, problems));
  const at = checked?.at ?? blankSite(file);
  const settings = cascadeBuildSettings(owner.settings, checked?.data ?? null, 'port', at);
  const tableFiles = tableFilesIn(files, dir);
  const place = { port: name, isOutput: form === 'output', settings, snakeCaseEnforced: owner.snakeCaseEnforced };
  const loadTables = lazy(() =>
    form === 'product' ? [] : tableFiles.map((table) => loadTable(readProductYaml(files, owner.dir, table), place)),
  );
  const tables = lazy(() => loadTables().flatMap(({ table, isNamed }) => (table && isNamed ? [table] : [])));
  const port: Port = {
    ...{ output: outputKeys, source: sourceKeys, product: inputKeys }[form](checked?.data, at, problems),
    name,
    dir,
    file,
    readable: checked !== undefined,
    description: checked?.data.description ?? undefined,
    settings,
    at,
    tableFiles,
    get tables() {
      return tables();
    },
  };
  return { port, loadTables };
}
