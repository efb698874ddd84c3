import type { Column, Value } from '#core';
import { jinjaDescription, jinjaText, jinjaValue } from './jinja.js';

export type Properties = Record<string, Value>;

export function described(name: string, description: string | undefined): Properties {
  const properties: Properties = { name: jinjaText(name) };
  if (description !== undefined) properties.description = jinjaDescription(description);
  return properties;
}

/** What a model's column and a source's column have in common. */
export function describedColumn(column: Column, description = column.description): Properties {
  const { name, type, pii, meta } = column;
  const properties = described(name, description);
  properties.data_type = jinjaText(type);
  // Lets a reserved word be a column's name.
  properties.quote = true;
  if (pii !== undefined || meta !== undefined) {
    properties.config = { meta: jinjaValue(pii === undefined ? { ...meta } : { ...meta, pii }, 4) };
  }
  return properties;
}
