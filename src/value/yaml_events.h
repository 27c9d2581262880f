#pragma once

#include <yaml.h>

#include <string>
#include <string_view>

#include "base/source.h"

namespace plait {

// libyaml's parser, with its errors turned into ours.
class YamlEvents {
 public:
  // `file`, where there is one, holds `text`.
  YamlEvents(std::string_view text, SourceRef file);
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents();

  yaml_event_type_t advance();
  const yaml_event_t& current() const { return event_; }
  std::string_view scalar_text() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  Location locate(const yaml_mark_t& mark) const;
  bool holds_secrets() const { return file_ && file_->holds_secrets; }
  [[noreturn]] void fail(std::string_view cause, const yaml_mark_t& mark) const;

 private:
  [[noreturn]] void fail_at(std::string_view cause, Location location) const;
  [[noreturn]] void report_problem() const;

  std::string_view text_;
  SourceRef file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace plait
