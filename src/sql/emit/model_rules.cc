#include "sql/emit/code_rules.h"
#include "sql/emit/format_models.h"

// The arguments of each are a value, a model and the name of a style.
namespace plait::sql {
namespace {

ModelStyle style_of(const Call& call) {
  if (call.arguments[2].value == "bigquery") return ModelStyle::kBigQuery;
  return call.arguments[2].value == "snowflake" ? ModelStyle::kSnowflake : ModelStyle::kPostgres;
}

Sql use(Emitter& emitter, const Call& call, const ModelRule& rule, Fragments arguments) {
  if (!call.arguments[1].is_string_literal()) return emitter.refuse(call.node, "A format that is computed");
  if (!rule.unsupported.empty())
    return emitter.refuse(call.node, cat("In the format ", call.arguments[1].text, ", ", rule.unsupported));
  return emitter.expand(rule.body, call, std::move(arguments));
}

}  // namespace

Sql print_time(Emitter& emitter, const Call& call) {
  const Sql offset =
      call.arguments.size() > 3 ? call.arguments[3] : emitter.expand("INTERVAL 0 MINUTE", call, {});
  return use(emitter, call, time_printer(call.arguments[1].value, style_of(call)),
             {call.arguments[0], offset});
}

Sql parse_time(Emitter& emitter, const Call& call) {
  return use(emitter, call, time_parser(call.arguments[1].value, style_of(call), false), {call.arguments[0]});
}

Sql parse_instant(Emitter& emitter, const Call& call) {
  return use(emitter, call, time_parser(call.arguments[1].value, style_of(call), true), {call.arguments[0]});
}

Sql print_number(Emitter& emitter, const Call& call) {
  const int scale = model_scale(call.arguments[1].value, style_of(call));
  Sql value = call.arguments[0];
  const bool is_float = value.held.is_floating();
  if (scale < 0 && is_float) return emitter.refuse(call.node, "TM9 of a float");
  if (scale >= 0 && scale < kMostDigits)
    value = emitter.expand(
        cat("CAST(", is_float ? cat("printf('%.", scale, "f', $1)") : "$1", " AS DECIMAL(38, ", scale, "))"),
        call, {value});
  return use(emitter, call, number_printer(call.arguments[1].value, style_of(call)), {value});
}

Sql parse_number(Emitter& emitter, const Call& call) {
  return use(emitter, call, number_parser(call.arguments[1].value, style_of(call)), {call.arguments[0]});
}

Sql strftime_as_model(Emitter& emitter, const Call& call) {
  const ModelRule model = model_of_codes(call.arguments[0].value);
  return model.unsupported.empty() ? emitter.string_literal(model.body)
                                   : emitter.refuse(call.node, cat("The format code ", model.unsupported));
}

}  // namespace plait::sql
