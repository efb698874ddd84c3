// The parts of sqlparser's tree that are read. Rust's enums arrive as objects with one key, or as strings.

export interface Spanned {
  readonly value: unknown;
  readonly span: { readonly start: { readonly column: number } };
}

export type Ident = Spanned;
type Literal = Spanned;
export type ObjectName = readonly { readonly Identifier?: Ident }[];

/** Any other kind of expression has a key that is not listed here. */
export interface Expr {
  readonly Identifier?: Ident;
  readonly CompoundIdentifier?: readonly Ident[];
  readonly CompoundFieldAccess?: FieldAccess;
  readonly Function?: Call;
  readonly Lambda?: Lambda;
  readonly Nested?: Expr;
  readonly Value?: Literal;
  readonly TypedString?: { readonly value: Literal };
  readonly Cast?: { readonly expr: Expr };
  readonly Collate?: { readonly expr: Expr };
  readonly Case?: { readonly else_result?: Expr };
  readonly Subquery?: Query;
  readonly Exists?: { readonly subquery: Query };
  readonly Dictionary?: readonly { readonly value: Expr }[];
  readonly Tuple?: readonly Expr[];
  readonly Rollup?: readonly Expr[][];
  readonly Cube?: readonly Expr[][];
  readonly GroupingSets?: readonly Expr[][];
  readonly QualifiedWildcard?: readonly [ObjectName, unknown];
}

export interface FieldAccess {
  readonly root: Expr;
  readonly access_chain: readonly { readonly Dot?: Expr; readonly Subscript?: unknown }[];
}

export interface Lambda {
  readonly params: { readonly One?: { readonly name: Ident }; readonly Many?: readonly { readonly name: Ident }[] };
  readonly body: Expr;
  readonly syntax: 'Arrow' | 'LambdaKeyword';
}

export type ArgumentValue = 'Wildcard' | { readonly Expr?: Expr; readonly QualifiedWildcard?: ObjectName };

export interface Argument {
  readonly Unnamed?: ArgumentValue;
  readonly Named?: { readonly arg: ArgumentValue };
  readonly ExprNamed?: { readonly name: Expr; readonly arg: ArgumentValue; readonly operator: string };
}

export interface Window {
  readonly NamedWindow?: Ident;
  readonly WindowSpec?: { readonly window_name?: Ident };
}

export interface Call {
  readonly name: ObjectName;
  readonly args:
    | 'None'
    | {
        readonly Subquery?: Query;
        readonly List?: { readonly args: readonly Argument[]; readonly clauses: unknown };
      };
  readonly parameters: unknown;
  readonly within_group: unknown;
  readonly filter?: Expr;
  readonly over?: Window;
}

export interface Alias {
  readonly name: Ident;
  readonly columns: readonly { readonly name: Ident }[];
}

export interface Aliased {
  readonly expr: Expr;
  readonly alias?: Ident;
}

export interface Query {
  readonly with?: {
    readonly recursive: boolean;
    readonly cte_tables: readonly { readonly alias: Alias; readonly query: Query }[];
  };
  readonly body: QueryBody;
  readonly order_by?: OrderBy;
  readonly limit_clause?: unknown;
  readonly fetch?: unknown;
}

export interface OrderBy {
  readonly kind: { readonly Expressions?: readonly { readonly expr: Expr }[] };
}

export interface QueryBody {
  readonly Select?: Select;
  readonly Query?: Query;
  readonly SetOperation?: SetOperation;
  readonly Values?: { readonly rows: readonly { readonly content: readonly Expr[] }[] };
}

export interface SetOperation {
  readonly op: string;
  readonly set_quantifier: string;
  readonly left: QueryBody;
  readonly right: QueryBody;
}

export interface Select {
  readonly select_token: Pick<Spanned, 'span'>;
  readonly distinct?: 'All' | 'Distinct' | { readonly On: readonly Expr[] };
  readonly projection: readonly SelectItem[];
  readonly from: readonly TableWithJoins[];
  readonly selection?: Expr;
  readonly group_by: { readonly Expressions?: readonly [readonly Expr[], unknown] };
  readonly having?: Expr;
  readonly qualify?: Expr;
  readonly named_window: readonly (readonly [Ident, Window])[];
  readonly flavor: string;
}

type OneOrMore<T> = { readonly Single?: T; readonly Multiple?: readonly T[] };

export interface StarOptions {
  readonly opt_exclude?: OneOrMore<ObjectName>;
  readonly opt_replace?: { readonly items: readonly { readonly expr: Expr; readonly column_name: Ident }[] };
}

export interface SelectItem {
  readonly UnnamedExpr?: Expr;
  readonly ExprWithAlias?: Aliased;
  readonly Wildcard?: StarOptions;
  readonly QualifiedWildcard?: readonly [{ readonly ObjectName?: ObjectName }, StarOptions];
}

export type JoinConstraint = 'None' | 'Natural' | { readonly On?: Expr; readonly Using?: readonly ObjectName[] };

export interface TableWithJoins {
  readonly relation: TableFactor;
  readonly joins: readonly {
    readonly relation: TableFactor;
    readonly join_operator: string | Readonly<Record<string, JoinConstraint>>;
  }[];
}

interface FromItem {
  readonly alias?: Alias;
  readonly with_ordinality?: boolean;
}

export interface Pivot extends FromItem {
  readonly table: TableFactor;
  readonly aggregate_functions: readonly Aliased[];
  readonly value_column: readonly Expr[];
  readonly value_source: { readonly List?: readonly Aliased[] };
}

export interface Unpivot extends FromItem {
  readonly table: TableFactor;
  readonly value: Expr;
  readonly name: Ident;
  readonly columns: readonly Aliased[];
}

export interface TableFactor {
  readonly Table?: FromItem & { readonly name: ObjectName; readonly args?: { readonly args: readonly Argument[] } };
  readonly Function?: FromItem & { readonly name: ObjectName; readonly args: readonly Argument[] };
  readonly UNNEST?: FromItem & { readonly array_exprs: readonly Expr[] };
  readonly Derived?: FromItem & { readonly lateral: boolean; readonly subquery: Query };
  readonly NestedJoin?: FromItem & { readonly table_with_joins: TableWithJoins };
  readonly Pivot?: Pivot;
  readonly Unpivot?: Unpivot;
}
