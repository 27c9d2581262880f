#include "sql/emit/code_rules.h"

// Rules that go through their arguments' text, each by the source's own `output_of` and `json_of`.
namespace plait::sql {

// A char(n), which is held without its padding, with it.
Sql padded(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  Sql result = value.type.has_size()
                   ? emitter.expand(cat("rpad($1, ", value.type.size, ", ' ')"), call, {value})
                   : value;
  result.type = TypeKind::kText;
  return result;
}

Sql json_members(Emitter& emitter, const Call& call) {
  if (call.arguments.size() % 2 != 0) return emitter.refuse(call.node, "A key without a value");
  Fragments parts;
  for (const Sql& argument : call.arguments) {
    const std::string_view key =
        argument.is_string_literal() ? "$1" : "coalesce(@text_of($1), @fail('A key cannot be NULL'))";
    parts.push_back(emitter.expand(parts.size() % 2 == 0 ? key : "@json_of($1)", call, {argument}));
  }
  return emitter.expand("json_object($*)", call, parts);
}

Sql json_of_struct(Emitter& emitter, const Call& call) {
  Call members = call;
  members.arguments.clear();
  const Sql& value = call.arguments[0];
  for (size_t i = 0; i < value.type.fields().size(); ++i)
    members.arguments.insert(members.arguments.end(), {emitter.string_literal(value.type.fields()[i].name),
                                                       emitter.struct_field(value, i, call.node)});
  return json_members(emitter, members);
}

// The list of what a path of .key, [n] and [*] finds, where a lone value and an array stand for each other.
Sql lax_path(Emitter& emitter, const Call& call) {
  Sql found = emitter.expand("[$1]", call, call.arguments);
  const std::string_view path = call.arguments[1].value;
  for (std::string_view rest = path.substr(path.find('$') + 1); !rest.empty();) {
    const std::string_view step = rest.substr(0, rest.find_first_of(".[", 1));
    const std::string_view body = step == "[*]"    ? "@all_items($1)"
                                  : step[0] == '.' ? "@each_at(@all_items($1), $2)"
                                                   : "@each_at(@each_as_array($1), $2)";
    found = emitter.expand(body, call, {found, emitter.string_literal(cat('$', step))});
    rest.remove_prefix(step.size());
  }
  return found;
}

// format(), with %s, %I and %L, each with an optional position and width.
Sql formatted(Emitter& emitter, const Call& call) {
  Fragments parts;
  size_t next = 1;
  for (std::string_view rest = call.arguments[0].value; !rest.empty();) {
    const size_t end = rest[0] == '%' ? rest.find_first_not_of("0123456789$-", 1) : rest.find('%');
    if (rest[0] != '%' || rest.starts_with("%%")) {
      parts.push_back(emitter.string_literal(rest[0] == '%' ? "%" : rest.substr(0, end)));
      rest.remove_prefix(rest[0] == '%' ? 2 : std::min(end, rest.size()));
      continue;
    }
    const Strings numbers = split(rest.substr(1, end - 1), '$');
    if (numbers.size() > 1) next = static_cast<size_t>(std::atoi(numbers[0].c_str()));
    if (end == std::string_view::npos || !contains("sIL", rest.substr(end, 1)) || next == 0 ||
        next >= call.arguments.size())
      return emitter.refuse(call.node, cat("The format ", call.arguments[0].text));
    const std::string_view body = rest[end] == 's' ? "coalesce(@output_of($1), '')"
                                  : rest[end] == 'L'
                                      ? "@quote_nullable(@output_of($1))"
                                      : "@quote_ident(coalesce(@output_of($1), @fail('NULL is not a name')))";
    Sql part = emitter.expand(body, call, {call.arguments[next++]});
    const int width = numbers.empty() ? 0 : std::atoi(numbers.back().c_str());
    const std::string padding = cat("repeat(' ', ", std::abs(width), " - length($1))");
    parts.push_back(width == 0 ? part
                               : emitter.expand(width < 0 ? cat("$1 || ", padding) : cat(padding, " || $1"),
                                                call, {part}));
    rest.remove_prefix(end + 1);
  }
  return emitter.expand(parts.empty() ? "''" : "concat($*)", call, parts);
}

}  // namespace plait::sql
