/** What the reader of the models' SQL must know of a warehouse. All names in it are in lower case. */
export interface SqlDialect {
  /** The grammars of Apache's sqlparser to try, in order, such as `postgresql`. */
  readonly grammars: readonly string[];
  /** Whether `"Email"` and `email` are two names. An unquoted name is always read in lower case. */
  readonly quotedNamesKeepCase: boolean;
  /** The warehouse cuts longer names. */
  readonly maxNameBytes?: number;
  /** The warehouse's own functions whose result is made from their arguments alone. Any other function is unknown. */
  readonly functions: ReadonlySet<string>;
  /** Those of `functions` that fold many rows into one. */
  readonly aggregates: ReadonlySet<string>;
  /** Those of `functions` that multiply the rows when they stand in a select list. */
  readonly setFunctions: ReadonlySet<string>;
  /** Those of `functions` that take `x -> x + 1` as a later argument. Elsewhere the arrow is JSON's. */
  readonly lambdaFunctions: ReadonlySet<string>;
  /**
   * The functions that may stand in `FROM`, with the names of their columns. An empty list stands for one column that
   * is named like the call or its alias.
   */
  readonly tableFunctions: ReadonlyMap<string, readonly string[]>;
  /** The schemas through which the warehouse's own functions may be called. */
  readonly functionSchemas: readonly string[];
  /** Words that are values though they look like columns, such as `current_user`. */
  readonly valueKeywords: ReadonlySet<string>;
  /** Columns that a table has without declaring them, such as `ctid`. */
  readonly systemColumns: ReadonlySet<string>;
  readonly features: ReadonlySet<SqlFeature>;
}

export type SqlFeature =
  /** `$$text$$` and `E'it\'s'` are strings. */
  | 'extendedStrings'
  /** A block comment may hold another. */
  | 'nestedComments'
  /** An expression may use an alias of its own select list. */
  | 'lateralAliases'
  /** A subquery in `FROM` sees the tables before it without `LATERAL`. */
  | 'implicitLateral'
  /** There are `SEMI`, `ANTI`, `ASOF` and `POSITIONAL` joins. */
  | 'extraJoins'
  /** `*` gives the columns of `USING` before the others. */
  | 'usingColumnsFirst'
  /** A column of `USING` belongs to neither table, so `t.*` leaves it out. */
  | 'usingColumnsUnqualified'
  /** `email.lower()` is `lower(email)`. */
  | 'methodCalls'
  /** `customers.to_json` is `to_json(customers)`. */
  | 'fieldCalls'
  /** `unnest` of a struct in a select list gives a column for each field. */
  | 'structUnnest'
  /** `unnest` in `FROM` gives a column for each field of a row, so its arguments and columns need not pair up. */
  | 'rowUnnest'
  /** The columns of `VALUES` are `col0` and `col1`, and not `column1` and `column2`. */
  | 'valuesFromCol0'
  /** A subquery's second column `id` is called `id_1`. */
  | 'numberedDuplicates'
  /** A column without an alias is named after its outermost function, or after the column that it casts. */
  | 'functionNamesColumn';
