#pragma once

#include "jinja/compiler/program.h"
#include "value/object.h"

namespace plait::jinja {

// Arguments that outlive their call, or are gathered from `*` and `**`.
class OwnedArgs {
 public:
  explicit OwnedArgs(const Args& args)
      : positional_(args.positional.begin(), args.positional.end()),
        keywords_(args.keywords.begin(), args.keywords.end()) {}

  void spread_positional(const Value& iterable);
  void spread_keywords(const Value& mapping);

  Args view() const { return {positional_, keywords_}; }

 private:
  List positional_;
  std::vector<Keyword> keywords_;
};

// Fills the slots of the parameters that are given, and of `caller`, `kwargs` and `varargs`.
void bind_arguments(const Function& function, const Args& args, Value* slots);

// A macro's name without dbt's prefix.
std::string_view shown_name(const Function& function);

}  // namespace plait::jinja
