#pragma once

#include <string>
#include <string_view>

// Format models such as 'YYYY-MM-DD' and '999.99'. Each function gives the right side of a rule, in which $1
// is the value or the text.
namespace plait::sql {

enum class ModelStyle : uint8_t { kSnowflake, kPostgres, kBigQuery };

struct ModelRule {
  std::string body;
  std::string unsupported;  // The part of the model that has no faithful form. Then there is no body.
};

// time_models.cc
ModelRule time_printer(std::string_view model, ModelStyle style);  // $2 is the offset from UTC, an interval.
ModelRule time_parser(std::string_view model, ModelStyle style, bool as_instant);

ModelRule model_of_codes(std::string_view codes);  // The body is Snowflake's model for a format of strftime.

// number_models.cc
int model_scale(std::string_view model,
                ModelStyle style);  // The digits after its point; -1 for all there are.
ModelRule number_printer(std::string_view model, ModelStyle style);  // $1 is a decimal of that scale.
ModelRule number_parser(std::string_view model, ModelStyle style);   // It gives a plain numeral, as text.

}  // namespace plait::sql
