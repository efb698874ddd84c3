import type { SqlDialect } from '#core';
import { STANDARD_AGGREGATES, STANDARD_FUNCTIONS, STANDARD_KEYWORDS, words } from '../../sql/src/standard-functions.js';

const AGGREGATES = `
  approx_distinct approx_most_frequent approx_percentile approx_set arbitrary bitwise_and_agg bitwise_or_agg checksum
  count_if every geometric_mean histogram kurtosis listagg map_agg map_union max_by merge min_by multimap_agg
  numeric_histogram reduce_agg skewness`;

const LAMBDA_FUNCTIONS = `
  all_match any_match array_sort filter map_filter map_zip_with none_match reduce transform transform_keys
  transform_values zip_with`;

// Left out on purpose: current_groups, and the table functions, which can read other tables.
const SCALARS = `
  array_distinct array_except array_histogram array_intersect array_join array_max array_min array_position array_remove
  array_union arrays_overlap at_timezone bit_count bitwise_and bitwise_left_shift bitwise_not bitwise_or
  bitwise_right_shift bitwise_xor cardinality codepoint combinations contains contains_sequence cosine_similarity crc32
  current_timezone date_add date_diff date_format date_parse day day_of_month day_of_week day_of_year dow doy e element_at
  flatten format_datetime format_number from_base from_base64 from_base64url from_hex from_iso8601_date
  from_iso8601_timestamp from_unixtime from_unixtime_nanos from_utf8 hamming_distance hmac_md5 hmac_sha1 hmac_sha256
  hmac_sha512 hour human_readable_seconds if infinity is_finite is_infinite is_json_scalar is_nan json_array_contains
  json_array_get json_array_length json_extract json_extract_scalar json_format json_parse json_query json_size
  last_day_of_month levenshtein_distance log2 luhn_check map map_concat map_entries map_from_entries map_keys map_values
  millisecond minute month multimap_from_entries murmur3 nan ngrams normalize parse_datetime parse_duration position
  quarter rand regexp_count regexp_extract regexp_extract_all regexp_like regexp_position regexp_split second sequence
  sha1 sha512 shuffle slice soundex split split_to_map timezone_hour timezone_minute to_base to_base64 to_base64url
  to_char to_date to_iso8601 to_milliseconds to_unixtime to_utf8 trim_array truncate try typeof url_decode url_encode
  url_extract_fragment url_extract_host url_extract_parameter url_extract_path url_extract_port url_extract_protocol
  url_extract_query uuid week week_of_year width_bucket with_timezone word_stem xxhash64 year year_of_week yow zip`;

export const dialect: SqlDialect = {
  grammars: ['duckdb', 'postgresql'],
  quotedNamesKeepCase: false,
  functions: words(STANDARD_FUNCTIONS, STANDARD_AGGREGATES, AGGREGATES, LAMBDA_FUNCTIONS, SCALARS),
  aggregates: words(STANDARD_AGGREGATES, AGGREGATES),
  setFunctions: new Set(),
  lambdaFunctions: words(LAMBDA_FUNCTIONS, 'reduce_agg regexp_replace'),
  tableFunctions: new Map([['unnest', []]]),
  functionSchemas: [],
  valueKeywords: words(STANDARD_KEYWORDS, 'current_path'),
  systemColumns: words('$path $partition $file_modified_time'),
  features: new Set(['usingColumnsFirst', 'usingColumnsUnqualified', 'rowUnnest']),
};
