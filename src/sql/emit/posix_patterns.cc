#include <algorithm>

#include "sql/emit/code_rules.h"

// Patterns whose options are a string of letters: c or i for case, m, s, and e to extract a group.
namespace plait::sql {
namespace {

struct Group {
  size_t begin = 0, end = 0;
  bool is_outermost = false;
};

struct Shape {
  std::vector<Group> groups;  // Those that capture.
  bool has_alternatives = false;
};

Shape shape_of(std::string_view pattern) {
  Shape shape;
  std::vector<std::optional<size_t>> open;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\\') {
      ++at;
    } else if (c == '[') {
      for (at += pattern.substr(at).starts_with("[^") ? 3 : 2; at < pattern.size() && pattern[at] != ']';
           ++at) {
        if (pattern.substr(at - 1).starts_with("[:"))
          at = std::min(pattern.find(":]", at), pattern.size()) + 1;
        if (at < pattern.size() && pattern[at] == '\\') ++at;
      }
    } else if (c == '(') {
      const bool captures = !pattern.substr(at).starts_with("(?");
      if (captures) shape.groups.push_back({at, at, open.empty()});
      open.push_back(captures ? std::optional(shape.groups.size() - 1) : std::nullopt);
    } else if (c == ')' && !open.empty()) {
      if (open.back()) shape.groups[*open.back()].end = at + 1;
      open.pop_back();
    } else if (c == '|' && open.empty()) {
      shape.has_alternatives = true;
    }
  }
  return shape;
}

// Nothing, where that turns on a pattern that is computed.
std::optional<size_t> group_of(const Sql& pattern, const Sql& options, const Sql& given) {
  if (!given.value.starts_with('-')) return std::stoul(given.value);
  if (!contains(options.value, "e")) return 0;
  if (!pattern.is_string_literal()) return std::nullopt;
  return shape_of(pattern.value).groups.empty() ? 0 : 1;
}

Sql with_options(Emitter& emitter, const Call& call, const Sql& pattern, const std::string& options) {
  if (options.find_first_not_of("cimes") != std::string::npos)
    return emitter.refuse(call.node, cat("The pattern option '", options, "'"));
  const size_t last_case = options.find_last_of("ci");
  const std::string flags = cat(last_case != std::string::npos && options[last_case] == 'i' ? "i" : "",
                                contains(options, "m") ? "m" : "", contains(options, "s") ? "s" : "");
  if (flags.empty()) return pattern;
  return pattern.is_string_literal() ? emitter.string_literal(cat("(?", flags, ")", pattern.value))
                                     : emitter.expand(cat("'(?", flags, ")' || $1"), call, {pattern});
}

}  // namespace

Sql flagged(Emitter& emitter, const Call& call) {
  return with_options(emitter, call, call.arguments[0], call.arguments[1].value);
}

Sql chosen_group(Emitter& emitter, const Call& call) {
  const std::optional<size_t> group = group_of(call.arguments[0], call.arguments[1], call.arguments[2]);
  return group ? emitter.integer_literal(static_cast<int64_t>(*group))
               : emitter.refuse(call.node, "The option 'e' with a pattern that is computed");
}

Sql marked_matches(Emitter& emitter, const Call& call) {
  Sql pattern = call.arguments[1];
  const std::optional<size_t> number = group_of(pattern, call.arguments[2], call.arguments[3]);
  std::string replacement = R"(chr(65535) || '\0' || chr(65535))";
  if (number != 0) {
    // The rest of the match is put in two more groups, which needs this one to stand alone.
    const Shape shape = shape_of(pattern.value);
    if (!number || !pattern.is_string_literal() || *number > shape.groups.size())
      return emitter.refuse(call.node, "The position of this group");
    const Group& group = shape.groups[*number - 1];
    const auto last =
        3 + std::ranges::count_if(shape.groups, [&](const Group& each) { return each.begin < group.end; }) -
        1;
    if (!group.is_outermost || shape.has_alternatives || last > 9 ||
        pattern.value.find_first_of("*+?{", group.end) == group.end)
      return emitter.refuse(call.node, "The position of this group");
    const std::string_view text = pattern.value;
    pattern = emitter.string_literal(cat('(', text.substr(0, group.begin), ')',
                                         text.substr(group.begin, group.end - group.begin), '(',
                                         text.substr(group.end), ')'));
    replacement = cat(R"('\1' || chr(65535) || '\)", *number + 1, R"(' || chr(65535) || '\)", last, "'");
  }
  return emitter.expand(cat("regexp_replace($1, $2, ", replacement, ", 'g')"), call,
                        {call.arguments[0], with_options(emitter, call, pattern, call.arguments[2].value)});
}

}  // namespace plait::sql
