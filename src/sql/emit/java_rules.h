#pragma once

#include "sql/emit/emitter.h"

// The rules in C++ that Spark needs, most of which suit any engine that is written in Java.
namespace plait::sql {

// java_patterns.cc. Each takes a text and a literal pattern, and some a group or a replacement.
Sql java_matches(Emitter& emitter, const Call& call);
Sql java_extract(Emitter& emitter, const Call& call);
Sql java_extract_all(Emitter& emitter, const Call& call);
Sql java_position(Emitter& emitter, const Call& call);
Sql java_split(Emitter& emitter, const Call& call);
Sql java_replace(Emitter& emitter, const Call& call);

// java_times.cc and java_numbers.cc. Each takes a value and a literal format, but for java_printf.
Sql java_print_time(Emitter& emitter, const Call& call);
Sql java_parse_time(Emitter& emitter, const Call& call);
Sql java_printf(Emitter& emitter, const Call& call);
Sql digits_print(Emitter& emitter, const Call& call);
Sql digits_parse(Emitter& emitter, const Call& call);
Sql decimal_format(Emitter& emitter, const Call& call);

// option_rules.cc
Sql listed_map(Emitter& emitter, const Call& call);
Sql with_options(Emitter& emitter, const Call& call);
Sql option(Emitter& emitter, const Call& call);
Sql inferred_schema(Emitter& emitter, const Call& call);

// to_java.cc
Sql re2_pattern(Emitter& emitter, const Call& call);
Sql re2_extract(Emitter& emitter, const Call& call);
Sql re2_replace(Emitter& emitter, const Call& call);
Sql strftime_in_java(Emitter& emitter, const Call& call);
Sql strptime_in_java(Emitter& emitter, const Call& call);
Sql gathered(Emitter& emitter, const Call& call);
Sql keeping_scale(Emitter& emitter, const Call& call);

// interval_literals.cc
Sql like_interval(Emitter& emitter, const Call& call);
Sql interval_literal(Emitter& emitter, const Call& call);
Sql interval_text(Emitter& emitter, const Call& call);

// part_rules.cc
Sql by_name(Emitter& emitter, const Call& call);
Sql named_field(Emitter& emitter, const Call& call);
Sql typed_as_part(Emitter& emitter, const Call& call);
Sql converted_like(Emitter& emitter, const Call& call);
Sql into_part(Emitter& emitter, const Call& call);
Sql each_field(Emitter& emitter, const Call& call);
Sql fields_from(Emitter& emitter, const Call& call);
Sql packed(Emitter& emitter, const Call& call);
Sql alternate(Emitter& emitter, const Call& call);
Sql spread(Emitter& emitter, const Call& call);
Sql stacked(Emitter& emitter, const Call& call);
Sql sorted_quantile(Emitter& emitter, const Call& call);
Sql sorted_mode(Emitter& emitter, const Call& call);
Sql spark_json_path(Emitter& emitter, const Call& call);

}  // namespace plait::sql
