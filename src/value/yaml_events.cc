#include "value/yaml_events.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/unicode.h"

namespace plait {

YamlEvents::YamlEvents(std::string_view text, SourceRef file)
    : text_(text.empty() ? "" : text), file_(std::move(file)) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()), text_.size());
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

yaml_event_type_t YamlEvents::advance() {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) == 0) report_problem();
  return event_.type;
}

// libyaml counts characters, not bytes.
Location YamlEvents::locate(const yaml_mark_t& mark) const {
  return {file_, static_cast<uint32_t>(offset_of_code_point(text_, mark.index)), 0};
}

void YamlEvents::fail(std::string_view cause, const yaml_mark_t& mark) const { fail_at(cause, locate(mark)); }

void YamlEvents::fail_at(std::string_view cause, Location location) const {
  if (file_) throw Error(ErrorKind::kParsing, cat("invalid YAML: ", cause), std::move(location));
  location.file = make_source("", std::string(text_));
  const Position at = location.position();
  throw Error(cat("invalid YAML at line ", at.line, ", column ", at.column, ": ", cause));
}

void YamlEvents::report_problem() const {
  if (parser_.problem == nullptr) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    fail_at(parser_.problem, {file_, static_cast<uint32_t>(parser_.problem_offset), 0});
  }
  std::string cause = parser_.problem;
  if (parser_.context != nullptr) {
    append(cause, " (", parser_.context, " that starts on line ", parser_.context_mark.line + 1, ")");
  }
  const std::string_view culprit = text_.substr(locate(parser_.problem_mark).offset, 1);
  if (culprit == "\t") cause += "; indent with spaces, not tabs";
  if (culprit == "%") cause += "; put quotes around a value that starts with Jinja";
  fail(cause, parser_.problem_mark);
}

}  // namespace plait
