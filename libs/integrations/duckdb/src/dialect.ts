import type { SqlDialect } from '#core';
import { STANDARD_AGGREGATES, STANDARD_FUNCTIONS, STANDARD_KEYWORDS, words } from '../../sql/src/standard-functions.js';

const AGGREGATES = `
  approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_min arg_min_null argmax argmin
  bit_and bit_or bit_xor bitstring_agg count_if count_star countif entropy favg first fsum geomean geometric_mean
  group_concat histogram json_group_array json_group_object kahan_sum kurtosis kurtosis_pop last list listagg mad max_by
  mean median min_by mode percentile_cont percentile_disc product quantile quantile_cont quantile_disc regr_avgx regr_avgy
  regr_count regr_r2 regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness string_agg wavg weighted_avg`;

const LAMBDA_FUNCTIONS = `
  apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce list_transform
  reduce`;

const SET_FUNCTIONS = 'unnest generate_subscripts regexp_split_to_table';

// Left out on purpose: those that read variables, settings or the catalog, such as getvariable and current_setting.
const SCALARS = `
  acosh add age aggregate ago array_aggregate array_append array_cat array_concat array_contains array_cosine_distance
  array_cosine_similarity array_distance array_distinct array_extract array_has array_has_all array_has_any array_indexof
  array_intersect array_length array_pop_back array_pop_front array_position array_prepend array_push_back
  array_push_front array_reverse array_slice array_sort array_to_json array_to_string array_unique array_value ascii asinh
  atanh bar base64 bin bit_count bit_length cardinality century char_length character_length contains cot current_database
  current_date current_localtime current_localtimestamp current_schema damerau_levenshtein date_add date_diff date_part
  date_sub datediff datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear days_in_month decade decode
  divide editdist3 element_at encode ends_with enum_code enum_range epoch epoch_ms epoch_ns epoch_us era error even
  factorial fdiv fill flatten fmod format_bytes from_base64 from_binary from_hex from_json from_json_strict gamma gcd
  gen_random_uuid generate_series get_bit get_current_time get_current_timestamp grouping_id hamming hash hex hour if ifnull
  instr isfinite isinf isnan isodow isoyear jaccard jaro_similarity jaro_winkler_similarity json json_array_length
  json_contains json_extract json_extract_path json_extract_path_text json_extract_string json_keys json_merge_patch
  json_pretty json_quote json_structure json_transform json_type json_valid julian last_day lcase lcm left len levenshtein
  lgamma list_aggr list_aggregate list_any_value list_append list_avg list_bool_and list_bool_or list_cat list_concat
  list_contains list_cosine_distance list_cosine_similarity list_count list_distance list_distinct list_dot_product
  list_element list_extract list_first list_grade_up list_has list_has_all list_has_any list_indexof list_intersect
  list_last list_max list_median list_min list_mode list_pack list_position list_prepend list_product list_resize
  list_reverse list_reverse_sort list_select list_slice list_sort list_string_agg list_sum list_unique list_value
  list_where list_zip log2 make_date make_time make_timestamp make_timestamp_ms make_timestamptz map map_concat
  map_contains map_entries map_extract map_extract_value map_from_entries map_keys map_values md5_number md5_number_lower
  md5_number_upper microsecond millennium millisecond minute month monthname multiply nanosecond nfc_normalize
  octet_length ord parse_dirname parse_filename parse_path position prefix printf quarter range rank_dense regexp_escape
  regexp_extract regexp_extract_all regexp_full_match regexp_matches regexp_split_to_array right round_even row_to_json
  second sha1 signbit split str_split str_split_regex strftime string_split string_split_regex string_to_array
  strip_accents strlen strptime struct_concat struct_extract struct_insert struct_pack struct_update subtract suffix
  time_bucket timezone timezone_hour timezone_minute to_base to_base64 to_binary to_days to_hours to_json to_microseconds
  to_milliseconds to_minutes to_months to_quarters to_seconds to_weeks to_years today transaction_timestamp trunc try
  try_strptime typeof ucase unhex unicode union_extract union_tag union_value url_decode url_encode uuid uuidv4 uuidv7 week
  weekday weekofyear xor year yearweek`;

const JSON_ENTRY = ['key', 'value', 'type', 'atom', 'id', 'parent', 'fullkey', 'path'];

export const dialect: SqlDialect = {
  grammars: ['duckdb', 'postgresql'],
  quotedNamesKeepCase: false,
  functions: words(STANDARD_FUNCTIONS, STANDARD_AGGREGATES, AGGREGATES, LAMBDA_FUNCTIONS, SET_FUNCTIONS, SCALARS),
  aggregates: words(STANDARD_AGGREGATES, AGGREGATES),
  setFunctions: words(SET_FUNCTIONS),
  lambdaFunctions: words(LAMBDA_FUNCTIONS),
  tableFunctions: new Map([
    ['unnest', ['unnest']],
    ['range', ['range']],
    ['generate_series', ['generate_series']],
    ['json_each', JSON_ENTRY],
    ['json_tree', JSON_ENTRY],
  ]),
  functionSchemas: ['system', 'pg_catalog'],
  valueKeywords: words(STANDARD_KEYWORDS, 'current_role session_user'),
  systemColumns: words('rowid'),
  features: new Set([
    'extendedStrings',
    'nestedComments',
    'lateralAliases',
    'implicitLateral',
    'extraJoins',
    'methodCalls',
    'structUnnest',
    'numberedDuplicates',
    'valuesFromCol0',
  ]),
};
