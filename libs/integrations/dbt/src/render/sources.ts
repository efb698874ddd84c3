import type { Product, Table, ValueMap } from '#core';
import { described, describedColumn } from './describe.js';
import { jinjaString, jinjaText } from './jinja.js';
import { propertiesFile } from './properties.js';

/** A dbt source that is named after its schema. */
export interface Source {
  readonly schema: string;
  readonly tables: readonly Table[];
  /** Set for the product's own tables, which a sandbox always builds itself. */
  readonly isPrivate?: true;
}

/** In a sandbox, a port that was built there stands in for production's. */
function schemaTemplate({ schema, isPrivate }: Source): string {
  const name = jinjaString(schema);
  return isPrivate
    ? `{{ [env_var('DPB_SANDBOX', ''), ${name}] | select | join('__') }}`
    : `{{ fromjson(env_var('DPB_PORTS', '{}')).get(${name}, ${name}) }}`;
}

function sourceProperties(source: Source): ValueMap {
  const { schema, tables } = source;
  return {
    name: jinjaText(schema),
    schema: schemaTemplate(source),
    tables: tables.map((table) => ({
      ...described(table.name, table.description),
      columns: table.columns.map(describedColumn),
    })),
  };
}

export function renderSources(product: Product, sources: readonly Source[]): string {
  return propertiesFile(product.file, { sources: sources.map(sourceProperties) });
}
