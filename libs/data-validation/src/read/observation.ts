import type { Diagnostic, NoStructure } from '../report/diagnostic.js';

/** `vector` is a list of numbers. `unsupported` is a type that no declaration can be held against. */
export type ColumnType =
  | 'string'
  | 'binary'
  | 'json'
  | 'integer'
  | 'number'
  | 'boolean'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'duration'
  | 'array'
  | 'vector'
  | 'map'
  | 'object'
  | 'unsupported';

export interface Shape {
  /** Absent where the format has no types, as in CSV. */
  readonly type?: ColumnType;
  /** The fields of an object, or of the objects in an array. */
  readonly fields?: readonly ObservedColumn[];
  /** What an array holds. */
  readonly items?: Shape;
  /** What a map holds. */
  readonly key?: Shape;
  readonly value?: Shape;
}

export interface ObservedColumn extends Shape {
  readonly name: string;
}

/** The structure of one file, as the caller found it. */
export interface Observation {
  readonly asset: string;
  /** Names the file in the report. */
  readonly path?: string;
  /** `null` is no evidence; `[]` is a file known to have no columns. */
  readonly columns: readonly ObservedColumn[] | null;
}

/** What helps to explain a header that does not match. */
export interface HeaderContext {
  readonly delimiter: string;
  readonly encoding: string;
  /** The first record under the header. It is never shown. */
  readonly nextRow: readonly string[];
  readonly notes: readonly Diagnostic[];
}

export interface Structure {
  readonly columns: readonly ObservedColumn[];
  readonly header?: HeaderContext;
  /** Those of `columns` that stand in the names of its folders. */
  readonly partitions?: readonly string[];
}

/** One bound file, or the absence of any. */
export interface Input {
  readonly path: string | null;
  readonly found: Structure | NoStructure;
}
