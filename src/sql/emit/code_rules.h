#pragma once

#include "sql/emit/emitter.h"

// The rules that a line of a rule file cannot say. A right side calls one as @name(...).
namespace plait::sql {

// array_queries.cc
Sql over_elements(Emitter& emitter, const Call& call);
Sql json_steps(Emitter& emitter, const Call& call);
Sql json_put(Emitter& emitter, const Call& call);
Sql with_own_size(Emitter& emitter, const Call& call);

// percent_models.cc
Sql mysql_format(Emitter& emitter, const Call& call);
Sql as_mysql_format(Emitter& emitter, const Call& call);
Sql percents_as_model(Emitter& emitter, const Call& call);
Sql simply_formatted(Emitter& emitter, const Call& call);

// unsized_decimals.cc
Sql unsized_sum(Emitter& emitter, const Call& call);
Sql unsized_product(Emitter& emitter, const Call& call);
Sql unsized_quotient(Emitter& emitter, const Call& call);
Sql unsized_whole_quotient(Emitter& emitter, const Call& call);
Sql unsized_rounding(Emitter& emitter, const Call& call);
Sql numeral(Emitter& emitter, const Call& call);
Sql own_scale(Emitter& emitter, const Call& call);

// longest_match_patterns.cc
Sql longest_as_re2(Emitter& emitter, const Call& call);
Sql re2_as_longest(Emitter& emitter, const Call& call);
Sql group_count(Emitter& emitter, const Call& call);
Sql similar_as_pattern(Emitter& emitter, const Call& call);

// text_rules.cc
Sql padded(Emitter& emitter, const Call& call);
Sql json_of_struct(Emitter& emitter, const Call& call);
Sql lax_path(Emitter& emitter, const Call& call);
Sql matches_nothing(Emitter& emitter, const Call& call);
Sql json_members(Emitter& emitter, const Call& call);
Sql formatted(Emitter& emitter, const Call& call);

// constructors.cc
Sql struct_of(Emitter& emitter, const Call& call);

// json_structs.cc
Sql json_struct(Emitter& emitter, const Call& call);
Sql entries(Emitter& emitter, const Call& call);

// decimal_rules.cc. Each result has the scale of the call's type
Sql decimal_add(Emitter& emitter, const Call& call);
Sql decimal_subtract(Emitter& emitter, const Call& call);
Sql decimal_multiply(Emitter& emitter, const Call& call);
Sql decimal_divide(Emitter& emitter, const Call& call);
Sql decimal_divide_down(Emitter& emitter, const Call& call);
Sql whole_quotient(Emitter& emitter, const Call& call);
Sql decimal_remainder(Emitter& emitter, const Call& call);
Sql exact_remainder(Emitter& emitter, const Call& call);
Sql decimal_text(Emitter& emitter, const Call& call);
Sql rounding_step(Emitter& emitter, const Call& call);
Sql as_variance(Emitter& emitter, const Call& call);

// model_rules.cc
Sql print_time(Emitter& emitter, const Call& call);
Sql parse_time(Emitter& emitter, const Call& call);
Sql parse_instant(Emitter& emitter, const Call& call);
Sql print_number(Emitter& emitter, const Call& call);
Sql strftime_as_model(Emitter& emitter, const Call& call);
Sql parse_number(Emitter& emitter, const Call& call);

// posix_patterns.cc
Sql flagged(Emitter& emitter, const Call& call);
Sql chosen_group(Emitter& emitter, const Call& call);
Sql marked_matches(Emitter& emitter, const Call& call);

// ciphers.cc
Sql encrypted(Emitter& emitter, const Call& call);

// collations.cc
Sql collation_key(Emitter& emitter, const Call& call);
Sql folded_for_search(Emitter& emitter, const Call& call);

// text_search.cc
Sql searched(Emitter& emitter, const Call& call);

// lost_detail.cc
Sql zoned(Emitter& emitter, const Call& call);
Sql in_region(Emitter& emitter, const Call& call);
Sql own_zone(Emitter& emitter, const Call& call);
Sql wall_clock(Emitter& emitter, const Call& call);
Sql own_offset(Emitter& emitter, const Call& call);
Sql instant_alone(Emitter& emitter, const Call& call);
Sql typed_variant(Emitter& emitter, const Call& call);
Sql variant_kind(Emitter& emitter, const Call& call);
Sql without_floats(Emitter& emitter, const Call& call);
Sql as_variant(Emitter& emitter, const Call& call);

// list_rules.cc
Sql decoded(Emitter& emitter, const Call& call);
Sql key_values(Emitter& emitter, const Call& call);
Sql interval_parts(Emitter& emitter, const Call& call);
Sql joined_words(Emitter& emitter, const Call& call);
Sql in_steps(Emitter& emitter, const Call& call);

// checking_rules.cc
Sql compared(Emitter& emitter, const Call& call);
Sql within_length(Emitter& emitter, const Call& call);
Sql within_precision(Emitter& emitter, const Call& call);
Sql drawn(Emitter& emitter, const Call& call);
Sql generated_number(Emitter& emitter, const Call& call);
Sql beforehand(Emitter& emitter, const Call& call);
Sql input_number(Emitter& emitter, const Call& call);
// nested_values.cc
Sql convert_parts(Emitter& emitter, const Call& call);
Sql equal_fields(Emitter& emitter, const Call& call);
Sql field_at_place(Emitter& emitter, const Call& call);
Sql quoted_value(Emitter& emitter, const Call& call);
Sql type_name(Emitter& emitter, const Call& call);
Sql raise_error(Emitter& emitter, const Call& call);

// literal_rules.cc
Sql replaced(Emitter& emitter, const Call& call);
Sql scale_of(Emitter& emitter, const Call& call);
Sql mistake(Emitter& emitter, const Call& call);

// cast_formats.cc
Sql cast_format(Emitter& emitter, const Call& call);

// strftime.cc
Sql strftime_text(Emitter& emitter, const Call& call);
Sql strptime_value(Emitter& emitter, const Call& call);

// measured_intervals.cc
Sql measured(Emitter& emitter, const Call& call);
Sql measure(Emitter& emitter, const Call& call);

// printf.cc
struct TextMarks {
  std::string_view separator, opening, closing;  // The last two are a struct's.
  std::vector<size_t> order;                     // Of its fields, if not their own.
};
// An array or struct as text, from the texts of its parts.
Sql nested_text(Emitter& emitter, const Call& call, const Sql& value,
                const std::function<Sql(const Sql&, size_t)>& text_of, const TextMarks& marks);
Sql printf_text(Emitter& emitter, const Call& call);

// json_values.cc
Sql json_path_text(Emitter& emitter, const Call& call);
Sql json_text(Emitter& emitter, const Call& call);
Sql json_pairs(Emitter& emitter, const Call& call);
Sql json_edit(Emitter& emitter, const Call& call);

}  // namespace plait::sql
