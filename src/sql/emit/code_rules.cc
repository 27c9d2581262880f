#include "sql/emit/code_rules.h"

#include "sql/emit/java_rules.h"

namespace plait::sql {

CodeRule find_code_rule(Key name) {
  struct Named {
    Word word;
    CodeRule rule;
  };
  static constexpr Named kRules[] = {
      {"java_matches", java_matches},
      {"java_extract", java_extract},
      {"java_extract_all", java_extract_all},
      {"java_position", java_position},
      {"java_split", java_split},
      {"java_replace", java_replace},
      {"java_print_time", java_print_time},
      {"java_parse_time", java_parse_time},
      {"java_printf", java_printf},
      {"digits_print", digits_print},
      {"digits_parse", digits_parse},
      {"re2_pattern", re2_pattern},
      {"re2_extract", re2_extract},
      {"re2_replace", re2_replace},
      {"strftime_in_java", strftime_in_java},
      {"strptime_in_java", strptime_in_java},
      {"gathered", gathered},
      {"keeping_scale", keeping_scale},
      {"interval_literal", interval_literal},
      {"interval_text", interval_text},
      {"by_name", by_name},
      {"named_field", named_field},
      {"part", typed_as_part},
      {"converted_like", converted_like},
      {"into", into_part},
      {"each_field", each_field},
      {"fields_from", fields_from},
      {"alternate", alternate},
      {"stacked", stacked},
      {"sorted_quantile", sorted_quantile},
      {"sorted_mode", sorted_mode},
      {"spark_json_path", spark_json_path},
      {"struct", struct_of},
      {"decimal_add", decimal_add},
      {"decimal_subtract", decimal_subtract},
      {"decimal_multiply", decimal_multiply},
      {"decimal_divide", decimal_divide},
      {"decimal_divide_down", decimal_divide_down},
      {"decimal_remainder", decimal_remainder},
      {"exact_remainder", exact_remainder},
      {"decimal_text", decimal_text},
      {"rounding_step", rounding_step},
      {"as_variance", as_variance},
      {"print_time", print_time},
      {"parse_time", parse_time},
      {"parse_instant", parse_instant},
      {"print_number", print_number},
      {"parse_number", parse_number},
      {"flagged", flagged},
      {"chosen_group", chosen_group},
      {"marked_matches", marked_matches},
      {"zoned", zoned},
      {"wall_clock", wall_clock},
      {"own_offset", own_offset},
      {"instant_alone", instant_alone},
      {"typed_variant", typed_variant},
      {"variant_kind", variant_kind},
      {"without_floats", without_floats},
      {"as_variant", as_variant},
      {"decoded", decoded},
      {"key_values", key_values},
      {"interval_parts", interval_parts},
      {"in_steps", in_steps},
      {"compared", compared},
      {"within_length", within_length},
      {"within_precision", within_precision},
      {"drawn", drawn},
      {"generated_number", generated_number},
      {"input_number", input_number},
      {"convert_parts", convert_parts},
      {"equal_fields", equal_fields},
      {"field_at_place", field_at_place},
      {"quoted_value", quoted_value},
      {"type_name", type_name},
      {"raise", raise_error},
      {"strftime", strftime_text},
      {"strptime", strptime_value},
      {"printf", printf_text},
      {"quoted_json_path", json_path_text},
      {"json_encoding", json_text},
      {"json_pairs", json_pairs},
      {"json_edit", json_edit},
  };
  for (const auto& [word, rule] : kRules) {
    if (word.key == name) return rule;
  }
  return nullptr;
}

}  // namespace plait::sql
