import type { SqlDialect } from '#core';
import { STANDARD_AGGREGATES, STANDARD_FUNCTIONS, STANDARD_KEYWORDS, words } from '../../sql/src/standard-functions.js';

const AGGREGATES = `
  bit_and bit_or bit_xor every json_agg json_agg_strict json_object_agg jsonb_agg jsonb_agg_strict jsonb_object_agg mode
  percentile_cont percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_r2 regr_sxx regr_sxy
  regr_syy string_agg xmlagg`;

// Left out on purpose: those that read tables or settings, such as query_to_xml, ts_stat and current_setting.
const SCALARS = `
  acosd acosh age array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position
  array_positions array_prepend array_remove array_replace array_reverse array_sample array_shuffle array_sort
  array_to_json array_to_string array_upper ascii asind asinh atan2d atand atanh bit_count bit_length bool broadcast btrim
  cardinality casefold char_length character_length clock_timestamp convert convert_from convert_to cosd cot cotd crc32
  current_database current_schema date_add date_bin date_part date_subtract daterange decode div encode factorial family
  float4 float8 gcd gen_random_uuid get_bit get_byte host hostmask initcap int2 int4 int4range int8 int8range isempty
  isfinite json_array_length json_build_array json_build_object json_extract_path json_extract_path_text json_query
  json_strip_nulls json_typeof jsonb_array_length jsonb_build_array jsonb_build_object jsonb_exists jsonb_extract_path
  jsonb_extract_path_text jsonb_insert jsonb_object jsonb_path_exists jsonb_path_match jsonb_path_query_array
  jsonb_path_query_first jsonb_pretty jsonb_set jsonb_set_lax jsonb_strip_nulls jsonb_typeof justify_days justify_hours
  justify_interval lcm left lower_inc lower_inf make_date make_interval make_time make_timestamp make_timestamptz masklen
  min_scale netmask network normalize num_nonnulls num_nulls numrange octet_length overlay parse_ident pg_typeof
  phraseto_tsquery plainto_tsquery point position quote_ident quote_literal quote_nullable random_normal range_merge
  regexp_count regexp_instr regexp_like regexp_match regexp_split_to_array regexp_substr right row_to_json scale set_bit
  set_byte set_masklen setweight sha224 sha384 sha512 sind statement_timestamp string_to_array tand text timeofday
  timezone to_ascii to_bin to_char to_date to_json to_jsonb to_number to_oct to_tsquery to_tsvector transaction_timestamp
  trim_array trim_scale trunc ts_headline ts_rank ts_rank_cd tsrange tstzrange unistr upper_inc upper_inf uuidv4 uuidv7
  websearch_to_tsquery width_bucket xpath xpath_exists hashtext hashtextextended`;

const SET_FUNCTIONS: Readonly<Record<string, readonly string[]>> = {
  unnest: [],
  generate_series: [],
  generate_subscripts: [],
  regexp_matches: [],
  regexp_split_to_table: [],
  string_to_table: [],
  json_object_keys: [],
  jsonb_object_keys: [],
  jsonb_path_query: [],
  json_to_record: [],
  json_to_recordset: [],
  jsonb_to_record: [],
  jsonb_to_recordset: [],
  json_array_elements: ['value'],
  json_array_elements_text: ['value'],
  jsonb_array_elements: ['value'],
  jsonb_array_elements_text: ['value'],
  json_each: ['key', 'value'],
  json_each_text: ['key', 'value'],
  jsonb_each: ['key', 'value'],
  jsonb_each_text: ['key', 'value'],
};

const setFunctions = Object.keys(SET_FUNCTIONS);

export const dialect: SqlDialect = {
  grammars: ['postgresql'],
  quotedNamesKeepCase: true,
  maxNameBytes: 63,
  functions: words(STANDARD_FUNCTIONS, STANDARD_AGGREGATES, AGGREGATES, SCALARS, ...setFunctions),
  aggregates: words(STANDARD_AGGREGATES, AGGREGATES),
  setFunctions: new Set(setFunctions),
  lambdaFunctions: new Set(),
  tableFunctions: new Map(Object.entries(SET_FUNCTIONS)),
  functionSchemas: ['pg_catalog'],
  valueKeywords: words(STANDARD_KEYWORDS, 'current_role session_user system_user user nfc nfd nfkc nfkd'),
  systemColumns: words('ctid tableoid xmin xmax cmin cmax'),
  features: new Set([
    'extendedStrings',
    'nestedComments',
    'usingColumnsFirst',
    'fieldCalls',
    'rowUnnest',
    'functionNamesColumn',
  ]),
};
