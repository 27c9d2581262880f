#include "context/test_arguments.h"

#include <array>

#include "context/shared_state.h"

namespace plait {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// A ref() or source() of plain string literals. Nearly every test has one that no other test has, and
// reading it here saves compiling a template for each.
class PlainReference {
 public:
  static std::optional<PlainReference> read(std::string_view text) {
    static const Value kRef = Value::interned("ref");
    static const Value kSource = Value::interned("source");
    PlainReference reference;
    if (take_prefix(text, "ref(")) {
      reference.function_ = kRef;
    } else if (take_prefix(text, "source(")) {
      reference.function_ = kSource;
    }
    if (reference.function_.is_none() || !take_suffix(text, ")") || !reference.read_arguments(text)) {
      return std::nullopt;
    }
    return reference;
  }

  Value call(RenderContext& context) const {
    static const Value kVersion = Value::interned("version");
    const Keyword version{kVersion, version_};
    return context.call(context.lookup(function_).value_or(Value()),
                        {{names_.data(), count_}, {&version, version_.is_none() ? 0U : 1U}});
  }

 private:
  bool read_arguments(std::string_view text) {
    do {
      text = trim(text);
      const bool is_version = take_prefix(text, "version=");
      if (!version_.is_none() || (!is_version && count_ == names_.size())) return false;
      if (text.empty() || (text[0] != '\'' && text[0] != '"')) return false;
      const size_t end = text.find(text[0], 1);
      if (end == std::string_view::npos || text.find_first_of("\\\r\n") < end) return false;
      (is_version ? version_ : names_[count_++]) = text.substr(1, end - 1);
      text.remove_prefix(end + 1);
    } while (take_prefix(text, ","));
    return text.empty();
  }

  Value function_;
  std::array<Value, 2> names_;
  size_t count_ = 0;
  Value version_;
};

std::optional<PlainReference> read_model_argument(std::string_view text) {
  if (!take_prefix(text, "{{ get_where_subquery(") || !take_suffix(text, ") }}")) return std::nullopt;
  return PlainReference::read(text);
}

// dbt takes an argument that is one call of these functions for an expression, without any braces.
bool is_bare_call(std::string_view text) {
  text = trim(text);
  for (const std::string_view function : {"ref", "source", "var", "env_var", "doc"}) {
    if (!take_prefix(text, function)) continue;
    text = trim(text);
    return text.size() > 2 && text.starts_with('(') && text.ends_with(')') && !contains(text, "\n");
  }
  return false;
}

Value render_text(RenderContext& context, const Value& argument) {
  static const Value kWhereSubquery = Value::interned("get_where_subquery");
  const std::string_view text = argument.as_string();
  if (const std::optional<PlainReference> reference = read_model_argument(text)) {
    const Value relation = reference->call(context);
    return context.call(context.lookup(kWhereSubquery).value_or(Value()), {{&relation, 1}, {}});
  }
  if (const std::optional<PlainReference> reference = PlainReference::read(text))
    return reference->call(context);
  SharedState& shared = context.services().shared();
  if (is_bare_call(text)) return jinja::render_native(shared.program(cat("{{ ", text, " }}")), context);
  return renders_as_itself(text) ? argument : jinja::render_native(shared.program(text), context);
}

Value render_argument(RenderContext& context, const Value& argument) {
  if (argument.is_string()) return render_text(context, argument);
  if (argument.is_list()) {
    List items;
    items.reserve(argument.items().size());
    for (const Value& item : argument.items()) items.push_back(render_argument(context, item));
    return Value::list(std::move(items));
  }
  if (!argument.is_dict()) return argument;
  Dict entries;
  for (const auto& [key, value] : argument.entries()) entries.put(key, render_argument(context, value));
  return entries;
}

const Value& written_arguments(const RenderContext& context) {
  return context.subject().node->details["test_metadata"]["kwargs"];
}

}  // namespace

Value render_test_arguments(RenderContext& context) {
  const RenderContext::Entry entry(context);
  Dict rendered;
  rendered.reserve(written_arguments(context).entries().size());
  try {
    for (const auto& [key, value] : written_arguments(context).entries()) {
      const bool is_column = key.is_string() && key.as_string() == "column_name" && value.is_string();
      rendered.put(key, is_column ? value : render_argument(context, value));
    }
  } catch (Error& error) {
    Location& location = error.diagnostic().location;
    if (!location || location.file->path == kInlineTemplate) location = context.subject().node->location;
    throw;
  }
  return rendered;
}

std::vector<Keyword> as_keywords(const Value& dict) {
  std::vector<Keyword> keywords;
  keywords.reserve(dict.entries().size());
  for (const auto& [name, value] : dict.entries())
    keywords.push_back({name.is_string() ? name : name.str(), value});
  return keywords;
}

}  // namespace plait
