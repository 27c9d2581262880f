#include "manifest/selection/patterns.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/files.h"
#include "base/path.h"

namespace plait {
namespace {

std::string join_span(std::span<const std::string> parts, std::string_view separator) {
  return join(Strings(parts.begin(), parts.end()), separator);
}

// "**" stands for any number of folders.
bool matches_parts(std::span<const std::string> path, std::span<const std::string> pattern,
                   bool is_folder_path) {
  if (pattern.empty()) return path.empty();
  if (pattern.front() != "**") {
    return !path.empty() && matches_pattern(path.front(), pattern.front()) &&
           matches_parts(path.subspan(1), pattern.subspan(1), is_folder_path);
  }
  if (matches_parts(path, pattern.subspan(1), is_folder_path)) return true;
  return path.size() > (is_folder_path ? 0 : 1) && matches_parts(path.subspan(1), pattern, is_folder_path);
}

}  // namespace

bool has_wildcard(std::string_view pattern) {
  return pattern.find_first_of("*?[]") != std::string_view::npos;
}

bool matches_pattern(const std::string& text, const std::string& pattern) {
  if (pattern == "*") return true;
  return has_wildcard(pattern) ? fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0 : text == pattern;
}

NamePattern::NamePattern(std::string text) : text_(std::move(text)), parts_(split(text_, '.')) {
  literal_parts_ = static_cast<size_t>(std::ranges::find_if(parts_, has_wildcard) - parts_.begin());
  wild_tail_ = join_span(std::span(parts_).subspan(literal_parts_), ".");
  last_two_ = join_span(std::span(parts_).last(std::min<size_t>(parts_.size(), 2)), "_");
}

bool NamePattern::matches(const Node& node) const {
  if (text_ == "*") return true;
  if (node.fqn.empty()) return false;
  if (const Value& dotted = node.config["sqlmesh"]["name"];
      dotted.is_string() && matches_pattern(dotted.str(), text_))
    return true;
  const bool versioned = node.type == ResourceType::kModel && !node.details["version"].is_none();
  return matches_fqn(node.fqn, versioned) || matches_fqn(std::span(node.fqn).subspan(1), versioned);
}

bool NamePattern::matches_fqn(std::span<const std::string> fqn, bool versioned) const {
  if (fqn.size() < (versioned ? 2 : 1)) return false;
  const std::string& leaf = fqn[fqn.size() - (versioned ? 2 : 1)];
  if (leaf == text_ || (versioned && cat(leaf, "_", fqn.back()) == last_two_)) return true;
  if (literal_parts_ > 0 && !fqn.front().starts_with(parts_.front())) return false;

  // A dot within a name separates too.
  const Strings flat = split(join_span(fqn, "."), '.');
  if (flat.size() < parts_.size()) return false;
  if (!std::ranges::equal(std::span(parts_).first(literal_parts_), std::span(flat).first(literal_parts_))) {
    return false;
  }
  if (literal_parts_ == parts_.size()) return true;
  return matches_pattern(join_span(std::span(flat).subspan(literal_parts_), "."), wild_tail_) ||
         (parts_.size() == 1 && matches_pattern(leaf, text_));
}

PathPattern::PathPattern(std::string_view text, std::string project_root)
    : root_(std::move(project_root)),
      text_(text.starts_with('/') ? relative_path(text, root_) : normal_path(text)) {
  if (has_wildcard(text_)) parts_ = split(text_, '/');
}

bool PathPattern::matches_path(std::string_view path, bool is_folder_path) const {
  return parts_.empty() ? path == text_ : matches_parts(split(path, '/'), parts_, is_folder_path);
}

bool PathPattern::matches(const Node& node, bool in_root_project) const {
  if (text_ == ".") return true;
  const auto is_selected_file = [&](std::string_view path) {
    return matches_path(path, false) && (in_root_project || is_file(join_path(root_, path)));
  };
  if (is_selected_file(node.original_file_path)) return true;
  const size_t scheme = node.patch_path.find("://");
  if (scheme != std::string::npos && is_selected_file(std::string_view(node.patch_path).substr(scheme + 3))) {
    return true;
  }
  for (std::string_view folder = parent_path(node.original_file_path); !folder.empty() && folder != "/";
       folder = parent_path(folder)) {
    if (matches_path(folder, true) && (in_root_project || is_folder(join_path(root_, folder)))) return true;
  }
  return false;
}

}  // namespace plait
