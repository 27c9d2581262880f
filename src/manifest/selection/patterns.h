#pragma once

#include "manifest/node.h"

// How a selector's value is matched with names and paths.
namespace plait {

bool has_wildcard(std::string_view pattern);
bool matches_pattern(const std::string& text, const std::string& pattern);  // With * ? [abc] [!abc].

// "orders", "shop.marts.*", "orders.v2"
class NamePattern {
 public:
  explicit NamePattern(std::string text);

  bool matches(const Node& node) const;

 private:
  bool matches_fqn(std::span<const std::string> fqn, bool versioned) const;

  std::string text_;
  Strings parts_;
  size_t literal_parts_ = 0;  // Those before the first with a wildcard.
  std::string wild_tail_;     // The others.
  std::string last_two_;      // Joined by "_", as in a versioned model's file name.
};

// "models/staging", "models/**/stg_*.sql"
class PathPattern {
 public:
  PathPattern(std::string_view text, std::string project_root);

  // A package's node matches only through a path that the root project has too.
  bool matches(const Node& node, bool in_root_project) const;

 private:
  bool matches_path(std::string_view path, bool is_folder_path) const;

  std::string root_;
  std::string text_;
  Strings parts_;  // Empty without a wildcard.
};

}  // namespace plait
