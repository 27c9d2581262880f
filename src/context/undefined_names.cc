#include "context/undefined_names.h"

#include <algorithm>
#include <cctype>

#include "context/shared_state.h"

namespace plait {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// The words inside `{% %}`, which are where a template binds its names.
Strings words_in_statements(std::string_view text) {
  Strings words;
  for (size_t at = text.find("{%"); at != std::string_view::npos; at = text.find("{%", at)) {
    const size_t end = std::min(text.find("%}", at), text.size());
    while (at < end) {
      const size_t start = at;
      while (at < end && is_word_character(text[at])) ++at;
      if (at > start) add_once(words, text.substr(start, at - start));
      ++at;
    }
  }
  return words;
}

// Nobody can mend a built-in macro or an installed package.
bool is_users_own(const RenderContext& context, const Location& location) {
  if (context.macro_stack().empty()) return context.subject().package == context.configuration().root().name;
  const std::vector<MacroNode>& macros = context.services().manifest().macros.all;
  const MacroId innermost = context.macro_stack().back();
  if (innermost >= macros.size()) return false;
  if (macros[innermost].code.file != location.file) {
    return context.subject().package == context.configuration().root().name && !macros[innermost].built_in;
  }
  return macros[innermost].package_name == context.configuration().root().name;
}

// While parsing, hooks lack their results, tests their `this`, and a branch on `execute` what it would set.
bool may_be_defined_later(const RenderContext& context, std::string_view name, const Strings& bound) {
  return !context.executes() && (!context.is_in(kInParsedNode) || includes(bound, name) ||
                                 name == "results" || name == "schemas" || name == "database_schemas");
}

}  // namespace

void warn_of_undefined_name(RenderContext& context, std::string_view name, const Location& location) {
  if (context.subject().services == nullptr || !location || !is_users_own(context, location)) return;
  SharedCache<const void*>& warned = context.services().shared().warned_places;
  const std::string place = cat(location.file->path, ':', location.offset, ':', name);
  if (warned.find(place) != nullptr) return;
  Strings candidates = words_in_statements(location.file->text);
  if (may_be_defined_later(context, name, candidates)) return;
  // Of the threads that come here at once, the first to leave its mark speaks.
  if (warned.add(place, &place) != &place) return;

  for (const Value& known : context.names()) candidates.push_back(known.str());
  std::erase(candidates, name);
  context.messages().warn(make_warning(
      "UndefinedName",
      cat('\'', name, "' is undefined, so it prints as nothing.", did_you_mean(name, candidates)), location));
}

}  // namespace plait
