import type { Column, Product, Table, ValueMap } from '#core';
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

/** The description, after a notice that the readers' dbt docs show first. */
function withDeprecation({ description, deprecated, replacedBy }: Table | Column): string | undefined {
  if (deprecated === undefined) return description;
  const notice = `Deprecated: may be removed from ${deprecated}.${replacedBy ? ` Use ${replacedBy} instead.` : ''}`;
  return description === undefined ? notice : `${notice}\n\n${description}`;
}

function sourceProperties(source: Source): ValueMap {
  const { schema, tables } = source;
  return {
    name: jinjaText(schema),
    schema: schemaTemplate(source),
    tables: tables.map((table) => ({
      ...described(table.name, withDeprecation(table)),
      columns: table.columns.map((column) => describedColumn(column, withDeprecation(column))),
    })),
  };
}

export function renderSources(product: Product, sources: readonly Source[]): string {
  return propertiesFile(product.file, { sources: sources.map(sourceProperties) });
}
