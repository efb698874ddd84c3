import { DpbError, decodeText, messageOf } from '#core';
import type { CatalogStatus, PortStatus, ProductStatus } from './format.js';

type Fields = Readonly<Record<string, unknown>>;

function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function items(owner: Fields, key: string): Fields[] {
  const list = owner[key];
  if (!Array.isArray(list)) throw new SyntaxError(`"${key}" is not a list`);
  return list.map(fields);
}

function text(owner: Fields, key: string): string {
  const value = owner[key];
  if (typeof value !== 'string') throw new SyntaxError(`"${key}" is not text`);
  return value;
}

function time(owner: Fields, key: string): string {
  const value = new Date(text(owner, key));
  if (Number.isNaN(value.getTime())) throw new SyntaxError(`"${key}" is not a time`);
  return value.toISOString();
}

const count = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

function portStatus(port: Fields): PortStatus {
  const tables = items(port, 'tables');
  const times = tables.filter((table) => table.published_at).map((table) => time(table, 'published_at'));
  return {
    port: text(port, 'port'),
    published_at: times.sort()[0],
    late: typeof port.late === 'boolean' ? port.late : undefined,
    tables: tables.map((table) => ({ table: text(table, 'table'), rows: count(table.rows) })),
  };
}

// Errors, messages and queries stay behind: they can quote the data, and a catalog is for everyone.
function productStatus(product: Fields): ProductStatus {
  return {
    product: text(product, 'product'),
    last_run: product.last_run ? text(fields(product.last_run), 'outcome') : undefined,
    broken_rules: items(product, 'broken_rules').map((broken) => ({
      table: text(broken, 'table'),
      rule: text(broken, 'rule'),
      severity: text(broken, 'severity'),
      count: count(broken.count),
    })),
    ports: items(product, 'ports').map(portStatus),
  };
}

/** Reads what the operator's `status --json` printed. */
export function parseStatus(content: Buffer, file: string): CatalogStatus {
  try {
    const status = fields(JSON.parse(decodeText(content) ?? ''));
    if (typeof status.error === 'string') throw new SyntaxError(`that command failed with "${status.error}"`);
    return { checked_at: time(status, 'checked_at'), products: items(status, 'products').map(productStatus) };
  } catch (cause) {
    throw new DpbError(`${file} holds no status: ${messageOf(cause)}; write it with the operator's \`status --json\``);
  }
}
