#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plait {

// A .dbtignore file, which has the syntax of .gitignore.
class IgnoreRules {
 public:
  explicit IgnoreRules(const std::string& path);  // A missing file ignores nothing.

  bool matches(std::string_view path) const;

 private:
  struct Rule {
    std::string pattern;  // A regular expression.
    bool keeps = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace plait
