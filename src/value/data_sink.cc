#include "value/json.h"

namespace plait {

void DataSink::optional_text_field(std::string_view name, const std::optional<std::string>& content) {
  if (content) {
    text_field(name, *content);
  } else {
    field(name, {});
  }
}

void DataSink::texts_field(std::string_view name, const std::vector<std::string>& contents) {
  key(name);
  begin_list();
  for (const std::string& content : contents) text(content);
  end_list();
}

void ValueBuilder::add(Value item) {
  if (open_.empty()) {
    root_ = std::move(item);
  } else if (open_.back().is_dict()) {
    open_.back().as_dict().put(key_, std::move(item));
  } else {
    open_.back().as_list().push_back(std::move(item));
  }
}

void ValueBuilder::begin_dict() {
  Value dict = Value::dict();
  add(dict);
  open_.push_back(std::move(dict));
}

void ValueBuilder::begin_list() {
  Value list = Value::list();
  add(list);
  open_.push_back(std::move(list));
}

void ValueBuilder::end_dict() { open_.pop_back(); }
void ValueBuilder::end_list() { open_.pop_back(); }
void ValueBuilder::key(std::string_view name) { key_ = Value::recurring(name); }
void ValueBuilder::text(std::string_view content) { add(content); }
void ValueBuilder::value(const Value& content) { add(content.deep_copy()); }

}  // namespace plait
