#include "sql/emit/code_rules.h"

namespace plait::sql {

CodeRule find_code_rule(Key name) {
  struct Named {
    Word word;
    CodeRule rule;
  };
  static constexpr Named kRules[] = {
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
  };
  for (const auto& [word, rule] : kRules) {
    if (word.key == name) return rule;
  }
  return nullptr;
}

}  // namespace plait::sql
