// The build writes compiled.js from definitions.ts.
import type { FileKind, JsonSchema, SchemaError } from './json-schema.js';

export const schemas: Readonly<Record<FileKind, JsonSchema>>;
export const validators: Readonly<Record<FileKind, { (value: unknown): boolean; errors?: SchemaError[] | null }>>;
