/** A number that a JavaScript number would not spell as it was typed, such as `1.10` or `12345678901234567891`. */
export class ExactNumber {
  constructor(
    /** As typed. */
    readonly text: string,
    /** The same value in JSON's syntax, or `Infinity`, `-Infinity` or `NaN`. */
    readonly literal: string,
  ) {}

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }
}

export type Scalar = string | number | boolean | ExactNumber;
export type Value = Scalar | null | readonly Value[] | ValueMap;
export interface ValueMap {
  readonly [key: string]: Value;
}

/** The value as a warehouse is to compare it. */
export function scalarText(value: Scalar): string {
  return value instanceof ExactNumber ? value.literal : String(value);
}

export function isValueMap(value: unknown): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function isValueList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}
