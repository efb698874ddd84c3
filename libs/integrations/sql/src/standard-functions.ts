/** The words of each text, as one set. */
export function words(...texts: readonly string[]): ReadonlySet<string> {
  return new Set(texts.flatMap((text) => text.trim().split(/\s+/)));
}

/** The aggregates that Postgres, DuckDB and Trino all have. */
export const STANDARD_AGGREGATES = `
  any_value array_agg avg bool_and bool_or corr count covar_pop covar_samp max min regr_intercept regr_slope stddev
  stddev_pop stddev_samp sum var_pop var_samp variance`;

/** The other functions that they all have, and the keywords that are written like functions. */
export const STANDARD_FUNCTIONS = `
  abs acos array asin atan atan2 cbrt ceil ceiling chr coalesce concat concat_ws cos cosh cume_dist date date_trunc
  degrees dense_rank exp first_value floor format greatest grouping lag last_value lead least length ln log log10 lower
  lpad ltrim md5 mod now nth_value ntile nullif percent_rank pi pow power radians random rank regexp_replace repeat
  replace reverse round row row_number rpad rtrim sha256 sign sin sinh split_part sqrt starts_with strpos substr
  substring tan tanh to_hex to_timestamp translate trim upper version json_array json_object json_exists json_value`;

export const STANDARD_KEYWORDS = `
  current_catalog current_date current_schema current_time current_timestamp current_user localtime localtimestamp`;
