/** The kinds of node in sqlparser's tree whose value is made from the expressions inside them, and from nothing else. */
export const OPERATORS: ReadonlySet<string> = new Set(
  `BinaryOp UnaryOp Custom AnyOp AllOp Between In List Like ILike SimilarTo Case Cast Collate AtTimeZone Interval
  IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse IsUnknown IsNotUnknown IsDistinctFrom IsNotDistinctFrom
  IsNormalized IsJson Extract Ceil Floor Position Substring Trim Overlay Array Tuple Map Index Slice
  Preceding Following OrderBy Limit IgnoreOrRespectNulls OnOverflow Truncate JsonNullClause JsonReturningClause
  LimitOffset Rollup Cube GroupingSets`.split(/\s+/),
);

/** The parts of those nodes that hold types and keywords. */
export const IGNORED_PARTS: ReadonlySet<string> = new Set([
  'data_type',
  'collation',
  'field',
  'leading_field',
  'last_field',
  'case_token',
  'end_token',
]);
