// Renders one JSON case a line from standard input, and answers each with a line: {"text"} or {"error"}.
// A case has `template`, `variables`, `macros` (a macro file) and `mode`: text, parse or native.
// `with_functions` adds some of dbt's.

#include <iostream>

#include "../unit/jinja/test_globals.h"
#include "context/names/names.h"
#include "value/json.h"
#include "value/number.h"

namespace plait::jinja {
namespace {

void add_functions(Dict& variables) {
  for (const std::string_view name : {"set", "fromjson", "tojson", "fromyaml", "toyaml"})
    variables.set(name, dbt_names().find(Value(name))->constant);
  // Projects get their Decimals from queries.
  variables.set("decimal", make_function("decimal", [](const Args& args) {
                  return make_decimal(args.required(0, "value").as_string());
                }));
}

std::string render_case(const Value& request) {
  Dict variables = request["variables"].entries();
  if (request["with_functions"].truthy()) add_functions(variables);
  TestGlobals globals(std::move(variables), request["macros"].string_or());
  globals.parsing = request["mode"] == "parse";
  const ProgramRef program = compile(request["template"].as_string(), "template.sql");
  return request["mode"] == "native" ? render_native(*program, globals).repr() : render(*program, globals);
}

Value answer(std::string_view line) {
  try {
    return Value::dict({{"text", render_case(parse_json(line))}});
  } catch (const Error& error) {
    return Value::dict({{"error", format_diagnostic(error.diagnostic())}});
  }
}

}  // namespace
}  // namespace plait::jinja

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << plait::to_json(plait::jinja::answer(line)) << '\n' << std::flush;
  }
}
