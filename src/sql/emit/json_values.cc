#include <algorithm>
#include <numeric>

#include "sql/emit/code_rules.h"

// GoogleSQL's JSON paths, encodings and edits. The helpers are those of in/bigquery_json.txt.
namespace plait::sql {
namespace {

struct PathStep {
  std::string text;
  bool is_index = false;
};
using Path = std::vector<PathStep>;

// The older functions write ['a.b'], and the newer ."a.b".
std::optional<Path> read_path(std::string_view text, bool is_older) {
  if (!text.starts_with('$')) return std::nullopt;
  Path path;
  for (text.remove_prefix(1); !text.empty();) {
    const bool is_quoted = text.starts_with(is_older ? "['" : ".\"");
    const bool is_bracketed = !is_quoted && text[0] == '[';
    const bool is_index = is_bracketed && (!is_older || text.find_first_of("0123456789 -") == 1);
    const std::string_view closer = is_bracketed ? "]" : !is_quoted ? "" : is_older ? "']" : "\"";
    if (closer.empty() && text[0] != '.') return std::nullopt;
    text.remove_prefix(is_quoted ? 2 : 1);
    const size_t end = closer.empty() ? std::min(text.find_first_of(".["), text.size()) : text.find(closer);
    const std::string_view name = is_index ? trim(text.substr(0, end)) : text.substr(0, end);
    const bool is_odd =
        is_index ? name.size() > 9 || name.find_first_not_of("0123456789") != std::string_view::npos
                 : name.find_first_of(is_quoted ? "\\\"" : "\\\"'*@]?(),") != std::string_view::npos;
    if (end == std::string_view::npos || name.empty() || is_odd) return std::nullopt;
    path.push_back({std::string(name), is_index});
    text.remove_prefix(end + closer.size());
  }
  return path;
}

Sql json_text_of(Emitter& emitter, const Call& call, const Sql& value, const Sql& mode) {
  if (value.type.is(TypeKind::kNull)) return emitter.string_literal("null");
  if (!value.type.is_nested())
    return emitter.expand("coalesce(@json_scalar($1, $2), 'null')", call, {value, mode});
  const auto fields = value.type.fields();
  TextMarks marks{",", "{", "}", std::vector<size_t>(fields.size())};
  std::iota(marks.order.begin(), marks.order.end(), 0);
  if (mode.value != "text") {
    const auto name = [&](size_t index) { return fields[index].name; };
    std::ranges::stable_sort(marks.order, {}, name);
    if (std::ranges::adjacent_find(marks.order, {}, name) != marks.order.end())
      return emitter.refuse(call.node, "JSON of a struct whose fields share a name");
  }
  const auto text_of = [&](const Sql& part, size_t index) {
    Sql text = json_text_of(emitter, call, part, mode);
    if (value.type.is(TypeKind::kArray)) return text;
    if (fields[index].name.find_first_of("\\\"") != std::string::npos)
      return emitter.refuse(call.node, "JSON of a field whose name has an escape");
    return emitter.expand("$1 || $2", call,
                          {emitter.string_literal(cat('"', fields[index].name, "\":")), text});
  };
  return emitter.expand("coalesce($1, 'null')", call, {nested_text(emitter, call, value, text_of, marks)});
}

// One change to a document: `last` is the rule for the end of the path, and those on the way are rebuilt.
struct Edit {
  Emitter& emitter;
  const Call& call;
  std::string_view last;
  Fragments operands;
  bool creates = false;

  Sql apply(const Sql& document, std::span<const PathStep> path) const {
    if (path.empty()) {
      Fragments arguments = {document};
      arguments.insert(arguments.end(), operands.begin(), operands.end());
      return emitter.expand(cat('@', last, "($*)"), call, std::move(arguments));
    }
    return emitter.named(document, [&](const Sql& whole) {
      const bool is_index = path[0].is_index;
      const Sql step =
          is_index ? emitter.integer_literal(std::stoll(path[0].text)) : emitter.string_literal(path[0].text);
      const Sql part = emitter.expand("coalesce(@:index($1, $2), CAST('null' AS JSON))", call, {whole, step});
      const std::string body = cat(is_index ? "@with_element" : "@with_member", "($*)");
      return emitter.expand(
          creates ? body : cat("CASE WHEN @:index($1, $2) IS NULL THEN $1 ELSE ", body, " END"), call,
          {whole, step, apply(part, path.subspan(1))});
    });
  }
};

}  // namespace

// Its arguments are a path, and whether it is of the older kind.
Sql json_path_text(Emitter& emitter, const Call& call) {
  const Sql& given = call.arguments[0];
  if (given.constant == Constant::kNull) return emitter.expand("CAST(NULL AS VARCHAR)", call, {});
  const std::optional<Path> path =
      given.is_string_literal() ? read_path(given.value, call.arguments[1].value == "true") : std::nullopt;
  if (!path) return emitter.refuse(call.node, "This JSON path");
  std::string text = "$";
  for (const PathStep& step : *path)
    append(text, step.is_index ? "[" : ".\"", step.text, step.is_index ? "]" : "\"");
  return emitter.string_literal(text);
}

// Its arguments are a value, and the mode of json_scalar.
Sql json_text(Emitter& emitter, const Call& call) {
  if (!call.arguments[0].type.wholly_known()) return emitter.refuse_unknown(call.node, "JSON of this value");
  return json_text_of(emitter, call, call.arguments[0], call.arguments[1]);
}

// Its arguments are keys and values in turn.
Sql json_pairs(Emitter& emitter, const Call& call) {
  if (call.arguments.size() % 2 != 0)
    return emitter.refuse(call.node, "JSON_OBJECT with a key that has no value");
  std::array<Fragments, 2> lists;
  for (size_t i = 0; i < call.arguments.size(); ++i)
    lists[i % 2].push_back(
        emitter.expand(i % 2 == 0 ? "@as($1, VARCHAR)" : "@to_json($1)", call, {call.arguments[i]}));
  return emitter.expand("@object_of($1, $2)", call,
                        {emitter.expand("[$*]", call, lists[0]), emitter.expand("[$*]", call, lists[1])});
}

// Its arguments are the kind of edit, its option, the document, and then paths, each with a value where it
// needs one.
Sql json_edit(Emitter& emitter, const Call& call) {
  const std::string& kind = call.arguments[0].value;
  const Sql& option = call.arguments[1];
  Sql document = call.arguments[2];
  const size_t width = kind == "remove" || kind == "strip" ? 1 : 2;
  if (option.constant == Constant::kNull) return document;
  if ((call.arguments.size() - 3) % width != 0)
    return emitter.refuse(call.node, "A JSON path without a value");
  for (size_t at = 3; at < call.arguments.size(); at += width) {
    const Sql& given = call.arguments[at];
    if (given.constant == Constant::kNull) continue;
    std::optional<Path> path = given.is_string_literal() ? read_path(given.value, false) : std::nullopt;
    if (!path || (path->empty() && kind == "remove")) return emitter.refuse(call.node, "This JSON path");
    const std::string last = cat("json_", kind, "_here");
    Edit edit{emitter, call, last, {}, kind == "set" && option.value == "true"};
    if (kind == "insert" && (path->empty() || !path->back().is_index)) continue;
    if (kind == "insert" || kind == "remove") {
      const PathStep& step = path->back();
      edit.operands = {step.is_index ? emitter.integer_literal(std::stoll(step.text))
                                     : emitter.string_literal(step.text)};
      path->pop_back();
    }
    if (width == 2) {
      const bool spreads = option.value == "true" && call.arguments[at + 1].type.is(TypeKind::kArray);
      edit.operands.push_back(emitter.expand(kind == "set" ? "@to_json($1)"
                                             : spreads
                                                 ? "coalesce(@elements(@to_json($1)), [CAST('null' AS JSON)])"
                                                 : "[@to_json($1)]",
                                             call, {call.arguments[at + 1]}));
    } else if (kind == "strip") {
      edit.operands = {option};
    }
    document = emitter.named(document, [&](const Sql& whole) {
      return emitter.expand("CAST(CASE WHEN $1 IS NOT NULL THEN $2 END AS JSON)", call,
                            {whole, edit.apply(whole, *path)});
    });
  }
  return document;
}

}  // namespace plait::sql
