#include "sql/emit/code_rules.h"

namespace plait::sql {

CodeRule find_code_rule(Key name) {
  struct Named {
    Word word;
    CodeRule rule;
  };
  static constexpr Named kRules[] = {
      {"struct", struct_of},
  };
  for (const auto& [word, rule] : kRules) {
    if (word.key == name) return rule;
  }
  return nullptr;
}

}  // namespace plait::sql
