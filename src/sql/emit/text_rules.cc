#include <algorithm>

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

// Its arguments are the kind, 'json' or 'jsonb', what follows a key, what follows a value, and then keys and
// values in turn. It is put together as text, which keeps the spelling of numbers.
Sql json_members(Emitter& emitter, const Call& call) {
  const Fragments& given = call.arguments;
  if (given.size() % 2 == 0) return emitter.refuse(call.node, "A key without a value");
  std::vector<size_t> keys;
  for (size_t i = 3; i < given.size(); i += 2) keys.push_back(i);
  if (given[0].value == "jsonb") {
    std::ranges::stable_sort(keys, {},
                             [&](size_t i) { return std::pair(given[i].value.size(), given[i].value); });
    // Of equal keys, the last counts.
    const auto is_repeat = [&](size_t a, size_t b) {
      return given[a].is_string_literal() && given[a].text == given[b].text;
    };
    keys.erase(keys.begin(), std::unique(keys.rbegin(), keys.rend(), is_repeat).base());
  }
  Fragments members = {given[2]};
  for (const size_t i : keys)
    members.push_back(emitter.expand("@json_member($1, $2, $3)", call, {given[i], given[1], given[i + 1]}));
  return emitter.expand(keys.empty() ? "json_object()" : "CAST('{' || concat_ws($*) || '}' AS JSON)", call,
                        members);
}

Sql json_of_struct(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  Fragments members;
  for (size_t i = 0; i < value.type.fields().size(); ++i) {
    members.push_back(emitter.string_literal(json_field_name(value.type.fields()[i].name, i)));
    members.push_back(emitter.struct_field(value, i, call.node));
  }
  return emitter.expand("@json_members('json', ':', ',', $*)", call, members);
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
