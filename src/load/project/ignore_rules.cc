#include "load/project/ignore_rules.h"

#include <ranges>

#include "base/files.h"
#include "jinja/python/modules.h"

namespace plait {
namespace {

std::string glob_to_regex(std::string_view glob) {
  std::string regex;
  for (size_t i = 0; i < glob.size(); ++i) {
    const std::string_view rest = glob.substr(i);
    if (rest.starts_with("**/")) {
      regex += "(?:.*/)?";
      i += 2;
    } else if (rest == "**") {
      return regex + ".*";
    } else if (rest[0] == '*' || rest[0] == '?') {
      regex += rest[0] == '*' ? "[^/]*" : "[^/]";
    } else if (const size_t close = rest.find(']', 2); rest[0] == '[' && close != std::string_view::npos) {
      append(regex, rest[1] == '!' ? "[^" : rest.substr(0, 2), rest.substr(2, close - 1));
      i += close;
    } else {
      if (rest[0] == '\\' && rest.size() > 1) ++i;
      append(regex, std::ispunct(static_cast<unsigned char>(glob[i])) != 0 ? "\\" : "", glob[i]);
    }
  }
  return regex;
}

}  // namespace

IgnoreRules::IgnoreRules(const std::string& path) {
  if (!is_file(path)) return;
  for (const std::string& line : split(read_source(path, path)->text, '\n')) {
    std::string_view glob = trim(line);
    if (glob.empty() || glob.starts_with('#')) continue;
    const bool keeps = glob.starts_with('!');
    if (keeps) glob.remove_prefix(1);
    const bool folders_only = glob.ends_with('/');
    if (folders_only) glob.remove_suffix(1);
    const bool from_root = contains(glob, "/");
    if (glob.starts_with('/')) glob.remove_prefix(1);
    rules_.push_back(
        {cat(from_root ? "^" : "(?:^|/)", glob_to_regex(glob), folders_only ? "/" : "(?:/|$)"), keeps});
  }
}

bool IgnoreRules::matches(std::string_view path) const {
  if (path.starts_with("./")) path.remove_prefix(2);
  for (const Rule& rule : std::views::reverse(rules_)) {
    if (jinja::regex_search(rule.pattern, path)) return !rule.keeps;
  }
  return false;
}

}  // namespace plait
