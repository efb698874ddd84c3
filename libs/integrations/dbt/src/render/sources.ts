import type { Product, Table, ValueMap } from '#core';
import { described, describedColumn } from './describe.js';
import { jinjaText } from './jinja.js';
import { propertiesFile } from './properties.js';

/** A dbt source that is named after its schema. */
export interface Source {
  readonly schema: string;
  readonly tables: readonly Table[];
}

function sourceProperties({ schema, tables }: Source): ValueMap {
  return {
    name: jinjaText(schema),
    schema: jinjaText(schema),
    tables: tables.map((table) => ({
      ...described(table.name, table.description),
      columns: table.columns.map(describedColumn),
    })),
  };
}

export function renderSources(product: Product, sources: readonly Source[]): string {
  return propertiesFile(product.file, { sources: sources.map(sourceProperties) });
}
