#pragma once

#include <string_view>

namespace plait {

struct ProjectFlag {
  std::string_view name;
  bool is_on = false;
};

// dbt-core's behaviour flags, with their defaults. Only `flags:` in dbt_project.yml sets them.
inline constexpr ProjectFlag kBehaviorFlags[] = {
    {"allow_jinja_file_extensions"},
    {"builtin_macros_prefer_overrides"},
    {"enable_grouped_warn_error_parser_logs"},
    {"latest_version_pointer_enabled_by_default"},
    {"require_all_warnings_handled_by_warn_error", true},
    {"require_batched_execution_for_custom_microbatch_strategy", true},
    {"require_corrected_analysis_fqns"},
    {"require_explicit_package_overrides_for_builtin_materializations", true},
    {"require_generic_test_arguments_property", true},
    {"require_nested_cumulative_type_params", true},
    {"require_ref_searches_node_package_before_root"},
    {"require_resource_names_without_spaces", true},
    {"require_source_and_semantic_model_names_without_spaces"},
    {"require_sql_header_in_test_configs"},
    {"require_unique_project_resource_names"},
    {"require_valid_schema_from_generate_schema_name"},
    {"require_yaml_configuration_for_mf_time_spines", true},
    {"skip_nodes_if_on_run_start_fails", true},
    {"source_freshness_run_project_hooks", true},
    {"state_modified_compare_more_unrendered_values", true},
    {"state_modified_compare_vars"},
    {"support_custom_ref_kwargs"},
    {"use_catalogs_v2"},
    {"validate_macro_args", true},
};

}  // namespace plait
