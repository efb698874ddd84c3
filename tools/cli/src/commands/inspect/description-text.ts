import { printable, termsOf } from '#core';
import { coloursFor } from '../../formats/colour.js';
import { inColumns } from '../../formats/columns.js';
import type { Description } from './description.js';
import { settingRows } from './settings.js';

type Output = Description['outputs'][number];
type Table = Output['tables'][number];
type Rule = Table['rules'][number] | Table['columns'][number]['rules'][number];
type Facts = Readonly<Record<string, string | null>>;

const heading = (text: string): string => coloursFor(process.stdout).bold(printable(text));

function factRows(facts: Facts): string[][] {
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function rulesText(rules: readonly Rule[]): string[] {
  return rules.map((rule) => {
    const given = termsOf(rule).join(', ');
    return `${rule.rule}${given && `(${given})`}${rule.severity === 'error' ? '' : ` [${rule.severity}]`}`;
  });
}

/** Facts, and then the settings that this level sets, with their origin beside the value. */
function factLines(facts: Facts, settings: readonly string[][], indent: string): string[] {
  const set = settings.map(([key = '', value, origin]) => [key, `${value} (${origin})`]);
  return inColumns([...factRows(facts), ...set], indent);
}

function untilWhen({ deprecated, replaced_by }: Pick<Table, 'deprecated' | 'replaced_by'>): string | null {
  return deprecated && `may be removed from ${deprecated}${replaced_by ? `; use ${replaced_by} instead` : ''}`;
}

function tableLines(table: Table): string[] {
  const { description, entrypoint } = table;
  const facts = {
    description,
    deprecated: untilWhen(table),
    rules: rulesText(table.rules).join(', '),
    'freshness column': table.freshness_column,
    indexes: table.indexes.map((columns) => `(${columns.join(', ')})`).join(', '),
    entrypoint,
    needs: table.needs.join(', '),
  };
  const columns = table.columns.map((column) => [
    column.name,
    column.type,
    [column.pii && 'PII', ...rulesText(column.rules), column.deprecated && `deprecated: ${untilWhen(column)}`]
      .filter(Boolean)
      .join(', '),
  ]);
  return [
    `  ${heading(`Table ${table.name}`)}`,
    ...factLines(facts, settingRows(table.settings, 'table'), '    '),
    '    columns',
    ...inColumns(columns, '      '),
  ];
}

function portLines(
  title: string,
  port: Pick<Output, 'name' | 'description' | 'settings' | 'tables'>,
  facts: Facts,
): string[] {
  return [
    '',
    heading(`${title} ${port.name}`),
    ...factLines({ description: port.description, ...facts }, settingRows(port.settings, 'port'), '  '),
    ...port.tables.flatMap(tableLines),
  ];
}

function readersText(readers: Output['readers']): string {
  return readers.map((reader) => (typeof reader === 'string' ? reader : `product ${reader.product}`)).join(', ');
}

export function descriptionText(product: Description): string {
  const { description, kind, domain, owner, role } = product;
  const facts = {
    description,
    kind,
    domain,
    owner,
    'technical owner': product.technical_owner,
    role,
    'private schema': product.private_schema,
  };
  return [
    heading(product.folder),
    ...factLines(facts, [], '  '),
    '',
    heading('Settings'),
    ...inColumns(settingRows(product.settings), '  '),
    ...product.inputs.flatMap((port) => {
      const { from, producer, source, schedule } = port;
      const deprecations = port.deprecations.map((one) => [
        `deprecated ${one.table}${one.column === null ? '' : `.${one.column}`}`,
        untilWhen(one),
      ]);
      return portLines('Input', port, { from, producer, source, schedule, ...Object.fromEntries(deprecations) });
    }),
    ...product.outputs.flatMap((port) =>
      portLines('Output', port, {
        freshness: port.freshness,
        readers: readersText(port.readers) || 'none',
        'PII readers': readersText(port.pii_readers),
        'read by': port.read_by.join(', ') || 'no product',
      }),
    ),
  ].join('\n');
}
