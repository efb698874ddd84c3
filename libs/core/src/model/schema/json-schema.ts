import { isValueMap } from '../../syntax/yaml/value.js';

export const FILE_KINDS = ['root', 'dataproduct', 'port', 'table'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** The part of JSON Schema that definitions.ts uses. */
export interface JsonSchema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly (string | number)[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | false;
  readonly items?: JsonSchema;
  readonly then?: JsonSchema;
  readonly else?: JsonSchema;
  readonly allOf?: readonly JsonSchema[];
  readonly minimum?: number;
  readonly description?: string;
}

export interface SchemaError {
  readonly instancePath: string;
  readonly keyword: string;
  readonly params: { readonly missingProperty?: string; readonly additionalProperty?: string };
}

export function allowsType(schema: JsonSchema, type: string): boolean {
  return typeof schema.type === 'string' ? schema.type === type : (schema.type?.includes(type) ?? false);
}

/** Of a schema with several forms, the one that a value is held against. */
export function formFor(schema: JsonSchema, value: unknown): JsonSchema {
  if (schema.then && schema.else) return formFor(isValueMap(value) ? schema.then : schema.else, value);
  if (!schema.allOf || !isValueMap(value)) return schema;
  return schema.allOf.find(({ then }) => then?.properties?.rule?.enum?.[0] === value.rule)?.then ?? schema;
}

/** The schema of a key or item; `undefined` for an unknown key, and inside a free-form map. */
export function memberSchema(schema: JsonSchema, key: string | number): JsonSchema | undefined {
  if (typeof key === 'number') return schema.items;
  if (schema.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key];
  return schema.additionalProperties || undefined;
}
