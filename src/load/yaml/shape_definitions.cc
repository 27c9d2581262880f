#include "load/yaml/shape.h"

namespace plait {

// A record starts at the margin: its name, then `<parent` to start from another's fields, `open` to
// keep unknown keys, `loose` to drop them (otherwise they are refused), `named` if a bare string stands
// for its name.
//
// Its fields follow, indented and separated by semicolons: `name type [merge] [= JSON default]`.
// A type is a built-in one, `a|b` for a choice, an earlier record, or `[record]` for a list of them.
// `!` makes it required; `?` keeps an explicit null. `= new` is a record with all its defaults.
// Lists and maps are empty by default, and everything else is null.
std::string_view shape_definitions() {
  return R"shapes(
hook loose
  sql text!; transaction bool = true; index int
docs loose
  show bool = true; node_color text
contract loose
  enforced bool = false; alias_types bool = true
quoting loose
  database bool; schema bool; identifier bool; column bool
duration loose
  count int; period minute|hour|day
freshness loose
  warn_after duration? = new; error_after duration? = new; filter text
build_after open
  count int; period minute|hour|day; updates_on all|any = "any"
model_freshness open
  build_after build_after!
version_pointer loose
  enabled bool; alias text
snapshot_columns loose
  dbt_valid_to text; dbt_valid_from text; dbt_scd_id text; dbt_updated_at text; dbt_is_deleted text
switch loose
  enabled bool = false
snowflake_function loose
  quote_args bool = true
owner open
  email text_or_texts; name text

any_config open
  enabled bool = true; alias text; schema text; database text; tags texts append; meta map update
  group text; static_analysis any
node_config <any_config
  materialized text = "view"; incremental_strategy text; batch_size any; lookback any = 1; begin any
  persist_docs map; post-hook hooks append; pre-hook hooks append; quoting map update
  column_types map update; full_refresh bool; unique_key text_or_texts; on_schema_change text? = "ignore"
  on_configuration_change apply|continue|fail = "apply"; grants map grants; packages texts append
  docs docs update = new; contract contract update = new; event_time any; concurrent_batches any
analysis_config <node_config
operation_config <node_config
sql_operation_config <node_config
model_config <node_config
  access private|protected|public = "protected"; freshness model_freshness; on_error skip_children|continue
  latest_version_pointer version_pointer update = new
seed_config <node_config
  materialized text = "seed"; delimiter text = ","; quote_columns bool
snapshot_config <node_config
  materialized text = "snapshot"; strategy text; target_schema text; target_database text; updated_at text
  check_cols text_or_texts; snapshot_meta_column_names snapshot_columns = new; dbt_valid_to_current text
function_config <node_config
  materialized text = "function"; type scalar|aggregate|table = "scalar"
  volatility deterministic|stable|non-deterministic; runtime_version text; entry_point text
  snowflake snowflake_function = new
test_config <any_config
  schema text? = "dbt_test__audit"; materialized text = "test"; severity text = "ERROR"; store_failures bool
  store_failures_as text; sql_header any; where text; limit int; fail_calc text = "count(*)"
  warn_if text = "!= 0"; error_if text = "!= 0"
source_config open
  enabled bool = true; event_time any; freshness freshness? = new; loaded_at_field text; loaded_at_query text
  meta map update; tags texts; static_analysis any
exposure_config open
  enabled bool = true; tags texts; meta map
metric_config open
  enabled bool = true; group text; meta map update
semantic_model_config <metric_config
saved_query_config <metric_config
  export_as table|view; schema text; cache switch = new
unit_test_config open
  tags texts append; meta map update; enabled bool = true; static_analysis any
group_config open
  meta map update

dispatch_rule open
  macro_namespace text!; search_order texts!
project
  name text!; config-version int = 2; version any; profile text; project-root text; require-dbt-version any
  model-paths texts = ["models"]; seed-paths texts = ["seeds"]; snapshot-paths texts = ["snapshots"]
  test-paths texts = ["tests"]; analysis-paths texts = ["analyses"]; macro-paths texts = ["macros"]
  function-paths texts = ["functions"]; docs-paths texts = null; asset-paths texts; osi-paths texts = ["osi", "OSI"]
  target-path text = "target"; log-path text = "logs"; packages-install-path text = "dbt_packages"
  clean-targets texts = null; quoting map; on-run-start texts; on-run-end texts; dispatch [dispatch_rule]
  models map; seeds map; snapshots map; analyses map; sources map; data_tests map; unit_tests map; metrics map
  semantic_models map; saved_queries map; exposures map; functions map; vars map; packages list
  query-comment skipped; restrict-access bool = false; dbt-cloud map = null; flags map
  info_schema skipped; check-paths skipped; checks skipped

column_constraint loose
  type check|not_null|unique|primary_key|foreign_key|custom!; name text; expression text
  warn_unenforced bool = true; warn_unsupported bool = true; to text; to_columns texts
model_constraint <column_constraint
  columns texts
column_config loose
  meta map; tags texts
column open
  name text!; description text = ""; meta map; data_type text; constraints [column_constraint]; quote bool
  config column_config = new; tags texts; granularity text; dimension any; entity any; doc_blocks texts
  docs skipped; tests skipped; data_tests skipped
validity loose
  is_start bool = false; is_end bool = false
column_entity loose
  name text; type primary|unique|foreign|natural!; description text; label text; config map
column_dimension loose
  name text; type categorical|time!; description text; label text; is_partition bool = false; config map
  validity_params validity
custom_granularity
  name text!; column_name text
time_spine
  standard_granularity_column text!; custom_granularities [custom_granularity]
model_version
  v any!; defined_in text; description text = ""; access text; config map; constraints [model_constraint]
  docs docs; data_tests list = null; tests list = null; columns list; deprecation_date any
function_argument
  name text!; data_type text!; description text; default_value any
function_returns
  data_type text!; description text
function_overload
  defined_in text!; arguments [function_argument]; returns function_returns; description text
macro_argument loose
  name text!; type text; description text = ""
node_properties loose
  name text!; description text = ""; config map; columns list; tests list; data_tests list; quote_columns bool
  meta map = null; docs map = null; group text; contract map = null; access text; constraints [model_constraint]
  latest_version any; versions [model_version]; deprecation_date any; time_spine time_spine; relation text
  semantic_model any; metrics list; derived_semantics map; primary_entity text; agg_time_dimension text
  arguments [function_argument]; returns function_returns; overloads [function_overload]
macro_config loose
  meta map; docs docs
macro_properties loose
  name text!; description text = ""; meta map; docs docs = new; config macro_config = new
  arguments [macro_argument]

external_table open
  location text; file_format text; row_format text; tbl_properties text; partitions list = null
external_partition open
  name text!; description text = ""; data_type text!; meta map
source_table loose
  name text!; description text = ""; meta map; config map; identifier text; quoting quoting = new; tags texts
  loaded_at_field text; loaded_at_query text; freshness freshness? = new; external external_table
  columns list; tests list; data_tests list
source
  name text!; description text = ""; meta map; config map; database text; schema text; loader text = ""
  quoting quoting = new; tags texts; loaded_at_field text; loaded_at_query text; freshness freshness? = new
  tables list; overrides text

exposure
  name text!; type dashboard|notebook|analysis|ml|application!; owner owner!; description text = ""
  label text; maturity low|medium|high; meta map; tags texts; url text; depends_on texts; config map
group
  name text!; owner owner!; description text; config map

unit_input
  input text!; rows any; format dict|csv|sql = "dict"; fixture text
unit_output
  rows any; format dict|csv|sql = "dict"; fixture text
unit_overrides
  macros map; vars map; env_vars map
unit_versions
  include list = null; exclude list = null
unit_test
  name text!; model text!; given [unit_input]!; expect unit_output!; description text = ""
  overrides unit_overrides; config map; versions unit_versions

element_config loose
  meta map
entity
  name text!; type primary|unique|foreign|natural!; description text; label text; role text; expr text
  config element_config = new
dimension_parameters
  time_granularity text!; validity_params validity
dimension
  name text!; type categorical|time!; description text; label text; is_partition bool = false
  type_params dimension_parameters; expr text; metadata any; config element_config = new; datatype text
aggregation_parameters
  percentile any; use_discrete_percentile bool = false; use_approximate_percentile bool = false
non_additive_dimension
  name text!; window_choice text!; window_groupings texts
measure
  name text!; agg sum|min|max|count_distinct|sum_boolean|average|percentile|median|count!; description text
  label text; create_metric bool = false; expr text; agg_params aggregation_parameters
  non_additive_dimension non_additive_dimension; agg_time_dimension text; config element_config = new
semantic_defaults
  agg_time_dimension text
semantic_model
  name text!; model text!; config map; description text; label text; defaults semantic_defaults
  entities [entity]; measures [measure]; dimensions [dimension]; primary_entity text
semantic_model_switch
  name text; enabled bool = true; group text; config element_config

input_measure named
  name text!; filter filter; alias text; join_to_timespine bool = false; fill_nulls_with int
input_metric named
  name text!; filter filter; alias text; offset_window window; offset_to_grain text
constant_property
  base_property text!; conversion_property text!
conversion_parameters
  entity text!; base_measure input_measure; conversion_measure input_measure; base_metric input_metric
  conversion_metric input_metric; calculation conversions|conversion_rate = "conversion_rate"; window window
  constant_properties [constant_property] = null
cumulative_parameters
  window window; grain_to_date text; period_agg first|last|average = "first"; metric input_metric
metric_aggregation
  semantic_model text!; agg text!; agg_params aggregation_parameters; agg_time_dimension text
  non_additive_dimension non_additive_dimension
metric_parameters
  measure input_measure; input_measures list; numerator input_metric; denominator input_metric; expr text
  window window; grain_to_date text; metrics [input_metric]; conversion_type_params conversion_parameters
  cumulative_type_params cumulative_parameters; metric_aggregation_params metric_aggregation
  fill_nulls_with int; join_to_timespine bool = false; is_private bool
metric
  name text!; type simple|ratio|cumulative|derived|conversion = "simple"; label text; description text = ""
  filter filter; time_granularity text; config map; type_params metric_parameters!; meta map; tags texts
flat_metric
  name text!; type text = "simple"; label any; description any; filter any; time_granularity any; config any
  hidden bool = false; agg text; percentile any; percentile_type text; join_to_timespine bool; fill_nulls_with int
  expr any; non_additive_dimension map = null; agg_time_dimension text; window any; grain_to_date any
  period_agg any; input_metric any; numerator any; denominator any; input_metrics any; entity any
  calculation any; base_metric any; conversion_metric any; constant_properties any

query_parameters
  metrics texts; group_by texts; where filter; order_by texts; limit int
export
  name text!; config map
saved_query
  name text!; query_params query_parameters!; description text; label text; exports [export]; config map
  tags texts
)shapes";
}

}  // namespace plait
