#pragma once

#include "base/source.h"
#include "value/value.h"

namespace plait {

Value parse_json(std::string_view text);
Value parse_json(const SourceRef& file);  // Its errors point into the file.

struct JsonStyle {
  bool sort_keys = false;
  int indent = -1;
  bool ascii_only = true;
};

// The text that Python's json.dumps gives.
std::string to_json(const Value& value, const JsonStyle& style = {});

// Takes a tree in document order, so that one description of a record gives both JSON and a Value.
class DataSink {
 public:
  virtual ~DataSink() = default;

  virtual void begin_dict() = 0;
  virtual void end_dict() = 0;
  virtual void begin_list() = 0;
  virtual void end_list() = 0;
  virtual void key(std::string_view name) = 0;
  virtual void text(std::string_view content) = 0;
  virtual void value(const Value& content) = 0;

  void field(std::string_view name, const Value& content) {
    key(name);
    value(content);
  }
  void text_field(std::string_view name, std::string_view content) {
    key(name);
    text(content);
  }
  void optional_text_field(std::string_view name, const std::optional<std::string>& content);
  void texts_field(std::string_view name, const std::vector<std::string>& contents);
};

// Appends compact UTF-8 JSON. Objects are written as their to_data(), or else as their text.
// Keys and values may be written with no dict around them, to make a piece of a larger document.
class JsonWriter final : public DataSink {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  void begin_dict() override;
  void end_dict() override;
  void begin_list() override;
  void end_list() override;
  void key(std::string_view name) override;
  void text(std::string_view content) override;
  void value(const Value& content) override;

 private:
  void separate();

  std::string& out_;
  bool needs_comma_ = false;
};

// Builds a Value that shares no container with its input.
class ValueBuilder final : public DataSink {
 public:
  void begin_dict() override;
  void end_dict() override;
  void begin_list() override;
  void end_list() override;
  void key(std::string_view name) override;
  void text(std::string_view content) override;
  void value(const Value& content) override;

  Value finish() { return std::move(root_); }

 private:
  void add(Value item);

  Value root_;
  Value key_;
  List open_;
};

}  // namespace plait
