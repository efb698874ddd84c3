// Every `at` is an offset in the template's text.

export interface Arguments {
  readonly positional: readonly { readonly value: Expression; readonly spread: boolean }[];
  /** `**values` has no name. */
  readonly named: readonly { readonly name: string | undefined; readonly value: Expression }[];
}

export interface Call {
  readonly kind: 'call';
  readonly callee: Expression;
  readonly args: Arguments;
  readonly at: number;
}

export interface Filter {
  readonly name: string;
  readonly args: Arguments;
}

export interface Comparison {
  readonly operator: string;
  readonly operand: Expression;
}

export type Expression =
  | { readonly kind: 'literal'; readonly value: string | bigint | number | boolean | null }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'list' | 'tuple'; readonly items: readonly Expression[] }
  | { readonly kind: 'dict'; readonly entries: readonly { readonly key: Expression; readonly value: Expression }[] }
  | { readonly kind: 'attribute'; readonly of: Expression; readonly name: string }
  | { readonly kind: 'item'; readonly of: Expression; readonly key: Expression }
  | { readonly kind: 'slice'; readonly of: Expression; readonly bounds: readonly Expression[] }
  | Call
  | ({ readonly kind: 'filter' | 'test'; readonly of: Expression } & Filter)
  | { readonly kind: 'not'; readonly of: Expression }
  | { readonly kind: 'and' | 'or'; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'compare'; readonly first: Expression; readonly rest: readonly Comparison[] }
  | { readonly kind: 'if'; readonly test: Expression; readonly yes: Expression; readonly no: Expression | undefined };

export interface Macro {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly fallback: Expression | undefined }[];
  readonly body: Body;
  /** Whether it names `varargs` or `kwargs`. */
  readonly takesMore: boolean;
}

export type Statement =
  | { readonly kind: 'text'; readonly text: string; readonly at: number }
  | { readonly kind: 'print'; readonly value: Expression; readonly at: number }
  | { readonly kind: 'do'; readonly value: Expression; readonly at: number }
  | { readonly kind: 'if'; readonly test: Expression; readonly yes: Body; readonly no: Body; readonly at: number }
  | Loop
  | { readonly kind: 'set'; readonly target: Expression; readonly value: Expression; readonly at: number }
  | Capture
  | { readonly kind: 'with'; readonly values: Assignments; readonly body: Body; readonly at: number }
  | { readonly kind: 'macro'; readonly macro: Macro; readonly at: number }
  | { readonly kind: 'call'; readonly call: Call; readonly caller: Macro; readonly at: number }
  | { readonly kind: 'snapshot'; readonly name: string; readonly body: Body; readonly at: number }
  | { readonly kind: 'break' | 'continue'; readonly at: number };

type Assignments = readonly (readonly [Expression, Expression])[];

export interface Loop {
  readonly kind: 'for';
  readonly target: Expression;
  readonly items: Expression;
  readonly test: Expression | undefined;
  readonly body: Body;
  readonly otherwise: Body;
  readonly at: number;
}

/** A `set` block, or without a target a `filter` block. */
interface Capture {
  readonly kind: 'capture';
  readonly target: Expression | undefined;
  readonly filters: readonly Filter[];
  readonly body: Body;
  readonly at: number;
}

export type Body = readonly Statement[];

/** A template that cannot be rendered here, though dbt may be able to. The reason can follow "because". */
export class Unrenderable extends Error {
  constructor(
    reason: string,
    readonly at?: number,
  ) {
    super(reason);
  }
}
