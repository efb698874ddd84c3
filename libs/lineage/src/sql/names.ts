import type { SqlDialect } from '#core';

/** Stands in the SQL for text that could not be worked out. */
export const UNKNOWN_VALUE = '__dpb_unknown__';

function cut(name: string, maxBytes: number): string {
  if (name.length * 3 <= maxBytes || Buffer.byteLength(name) <= maxBytes) return name;
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(maxBytes)).read);
}

/** A name as the warehouse compares it. Warehouses fold only the letters A to Z. */
export function storedName(name: string, quoted: boolean, dialect: SqlDialect): string {
  const isKept = (quoted && dialect.quotedNamesKeepCase) || !/[A-Z]/.test(name);
  const folded = isKept ? name : name.replace(/[A-Z]+/g, (run) => run.toLowerCase());
  return dialect.maxNameBytes === undefined ? folded : cut(folded, dialect.maxNameBytes);
}
