#pragma once

#include <deque>

#include "base/text.h"
#include "jinja/blocks.h"
#include "jinja/python/modules.h"
#include "jinja/template.h"

namespace plait::jinja {

// A small stand-in for dbt's context: variables, the macros of one file, `return` and `modules`.
class TestGlobals : public Globals {
 public:
  explicit TestGlobals(const Value& variables = {}, std::string_view macro_file = {})
      : names_(variables.entries()) {
    names_.set("return", return_function());
    for (const Block& block :
         scan_blocks(make_source("macros.sql", std::string(macro_file)), {"macro", "test"})) {
      const std::string name = cat(block.tag == "test" ? "test_" : "", block.name);
      names_.set(name,
                 macros_.emplace_back(name, block.whole, static_cast<uint32_t>(macros_.size())).value());
    }
  }

  std::optional<Value> lookup(const Value& name) override {
    if (const Value* found = names_.lookup(name)) return *found;
    return name.as_string() == "modules" ? std::optional(python_modules()) : std::nullopt;
  }
  bool tolerates_undefined() const override { return parsing; }

  bool parsing = false;

 private:
  std::deque<Macro> macros_;
  Dict names_;
};

}  // namespace plait::jinja
