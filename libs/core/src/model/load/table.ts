import { posix } from 'node:path';
import { repeats } from '../../syntax/collections.js';
import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted, suggest } from '../../syntax/text/wording.js';
import { parseYaml, type YamlResult } from '../../syntax/yaml/parse.js';
import { blankSite } from '../../syntax/yaml/site.js';
import { isAmong } from '../naming.js';
import { type ColumnRule, readRule, type TableRule } from '../quality/index.js';
import { type CheckedFile, checkShape } from '../schema/check-shape.js';
import type { BuildSettings, Severity } from '../settings.js';
import type { Build, Column, Mention, Table } from '../table.js';
import { isDate } from '../time/calendar.js';
import { cascadeBuildSettings } from './cascade.js';
import { columnTypeFault } from './column-type.js';
import { defaultSettings } from './defaults.js';
import { convertItems, mentions, nothingLost } from './items.js';
import { FORMAT_RULES } from './rules.js';

type Item<T> = NonNullable<NonNullable<T> extends readonly (infer I)[] ? I : never>;
type TableData = CheckedFile<'table'>['data'];
type ColumnData = Item<TableData['columns']>;

export interface TablePlace {
  readonly port: string;
  readonly isOutput: boolean;
  readonly settings: BuildSettings;
  readonly snakeCaseEnforced: boolean;
}

export interface LoadedTable {
  /** `undefined` where the file cannot be read. */
  readonly table: Table | undefined;
  readonly isNamed: boolean;
  readonly problems: Problem[];
}

function deprecationOf(date: string | null | undefined, owner: Site, problems: Problem[]): string | undefined {
  if (date === null || date === undefined || isDate(date)) return date ?? undefined;
  const cause = `'deprecated' cannot be ${quoted(date)}`;
  problems.push(
    problem(FORMAT_RULES.invalidValue, owner.child('deprecated'), cause, `write a date that exists, as YYYY-MM-DD`),
  );
  return undefined;
}

function columnOf(data: ColumnData, at: Site, severity: Severity, problems: Problem[]): Column | undefined {
  const fault = data.type && columnTypeFault(data.type);
  if (data.type && fault) {
    const cause = `the type ${quoted(data.type)} has ${fault}`;
    problems.push(
      problem(FORMAT_RULES.invalidValue, at.child('type'), cause, `write just the type, as the warehouse spells it`),
    );
  }
  const deprecated = deprecationOf(data.deprecated, at, problems);
  if (!data.name) return undefined;
  return {
    name: data.name,
    type: data.type?.trim() ?? '',
    description: data.description ?? undefined,
    pii: data.pii === null ? false : data.pii,
    deprecated,
    replacedBy: data.replaced_by ?? undefined,
    meta: data.meta ?? undefined,
    rules: convertItems(data.rules, at, 'rules', (rule, site) =>
      readRule<ColumnRule>(rule, severity, { at: site, problems }),
    ),
    at,
  };
}

function indexesOf({ indexes }: TableData, table: Site): Mention[][] {
  return convertItems(indexes, table, 'indexes', (index, at) => {
    if (typeof index === 'string') return [{ name: index, at }];
    if (!('length' in index)) return mentions(index.columns, at, 'columns');
    return index.flatMap((name, place) => (name === null ? [] : [{ name, at: at.child(place) }]));
  });
}

function buildOf(data: TableData['build'], table: Site): Build {
  const at = table.child('build');
  // An invalid block hides whatever keys it was meant to have.
  const written = data === null ? { entrypoint: null } : (data ?? {});
  return {
    entrypoint: data?.entrypoint ?? undefined,
    params: data?.params ?? undefined,
    needs: mentions(data?.needs, at, 'needs'),
    model: data?.model ?? undefined,
    dbt: data?.dbt ?? undefined,
    keys: new Set(Object.keys(written)),
    at: data === undefined ? undefined : at,
  };
}

export function loadTable(parsed: YamlResult, place: TablePlace): LoadedTable {
  const problems: Problem[] = [];
  const checked = checkShape('table', parsed, problems);
  if (checked === undefined) return { table: undefined, isNamed: false, problems };
  const { data, at } = checked;
  const settings = cascadeBuildSettings(place.settings, data.build, 'table', at.child('build'));
  const cascaded = settings.severity.value;
  const columns = convertItems(data.columns, at, 'columns', (column, site) =>
    columnOf(column, site, cascaded, problems),
  );
  for (const { again } of repeats(columns, ({ name }) => name)) {
    const cause = `the column ${quoted(again.name)} is declared twice`;
    problems.push(problem(FORMAT_RULES.columnDuplicate, again.at.child('name'), cause, `rename or remove one`));
  }
  const names = new Set(columns.map(({ name }) => name));
  const requireColumn = (name: string, site: Site): void => {
    if (isAmong(name, names, place.snakeCaseEnforced) || columns.length !== data.columns?.length) return;
    const fix = suggest(name, names, 'add the column, or name one that exists');
    problems.push(problem(FORMAT_RULES.unknownColumn, site, `${quoted(name)} is not a column of this table`, fix));
  };
  if (data.freshness_column) requireColumn(data.freshness_column, at.child('freshness_column'));
  const indexes = indexesOf(data, at);
  for (const column of indexes.flat()) requireColumn(column.name, column.at);
  const table: Table = {
    name: data.name ?? posix.basename(at.file),
    file: at.file,
    port: place.port,
    isOutput: place.isOutput,
    description: data.description ?? undefined,
    deprecated: deprecationOf(data.deprecated, at, problems),
    replacedBy: data.replaced_by ?? undefined,
    meta: data.meta ?? undefined,
    columns,
    freshnessColumn: data.freshness_column ?? undefined,
    rules: convertItems(data.rules, at, 'rules', (rule, site) =>
      readRule<TableRule>(rule, cascaded, { at: site, problems, requireColumn }),
    ),
    indexes: indexes.map((index) => index.map(({ name }) => name)),
    build: buildOf(data.build, at),
    settings,
    complete: nothingLost(problems),
    at,
  };
  return { table, isNamed: Boolean(data.name), problems };
}

/** A table file on its own, outside any repo. */
export function readTableFile(file: string, bytes: Buffer): { table: Table | undefined; problems: Problem[] } {
  const place = { port: '', isOutput: true, settings: defaultSettings(blankSite(file)), snakeCaseEnforced: false };
  const { table, isNamed, problems } = loadTable(parseYaml(file, bytes), place);
  return { table: isNamed ? table : undefined, problems };
}
