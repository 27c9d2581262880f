#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/json.h"
#include "value/limits.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/set.h"
#include "value/unicode.h"

namespace plait {
namespace {

// The length of the start of `text` that has no quote, backslash or control character. Eight bytes a step.
size_t count_plain(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101010101010101;
  constexpr size_t kStep = sizeof(uint64_t);
  if (text.size() < kStep) {
    const auto is_plain = [](unsigned char byte) { return byte >= ' ' && byte != '"' && byte != '\\'; };
    return static_cast<size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  }
  // The last step overlaps the one before it.
  for (size_t at = 0;; at = std::min(at + kStep, text.size() - kStep)) {
    uint64_t word = 0;
    std::memcpy(&word, text.data() + at, kStep);
    const uint64_t below = (word - (kEachByte * ' ')) | ((word ^ (kEachByte * '"')) - kEachByte) |
                           ((word ^ (kEachByte * '\\')) - kEachByte);
    const uint64_t special = below & ~word & (kEachByte * 0x80);
    if (special != 0) return at + static_cast<size_t>(std::countr_zero(special) / 8);
    if (at + kStep == text.size()) return text.size();
  }
}

void append_escape(std::string& out, char32_t code_point) {
  constexpr std::u32string_view kSpecial = U"\n\"\\\t\r\b\f";
  out += '\\';
  if (const size_t found = kSpecial.find(code_point); found != std::u32string_view::npos) {
    out += "n\"\\trbf"[found];
  } else if (code_point > 0xFFFF) {
    append_hex(out += 'u', 0xD800 + ((code_point - 0x10000) >> 10), 4);
    append_hex(out += "\\u", 0xDC00 + (code_point & 0x3FF), 4);
  } else {
    append_hex(out += 'u', code_point, 4);
  }
}

void append_string(std::string& out, std::string_view text) {
  out += '"';
  for (size_t plain = count_plain(text); plain < text.size(); plain = count_plain(text)) {
    out.append(text.data(), plain);
    append_escape(out, static_cast<char32_t>(text[plain]));
    text.remove_prefix(plain + 1);
  }
  out += text;
  out += '"';
}

void append_ascii_string(std::string& out, std::string_view text) {
  out += '"';
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    if (code_point < ' ' || code_point > '~' || code_point == '"' || code_point == '\\') {
      append_escape(out, code_point);
    } else {
      out += static_cast<char>(code_point);
    }
  }
  out += '"';
}

// Writes None, a bool or a number, and says whether it was one.
bool append_literal(std::string& out, const Value& value) {
  if (value.is_none()) {
    out += "null";
  } else if (value.is_bool()) {
    out += value.truthy() ? std::string_view("true") : std::string_view("false");
  } else if (value.is_float() && std::isnan(value.as_float())) {
    out += "NaN";
  } else if (value.is_float() && std::isinf(value.as_float())) {
    out += value.as_float() < 0 ? "-Infinity" : "Infinity";
  } else if (value.is_float() || is_integer(value)) {
    value.append_str(out);
  } else {
    return false;
  }
  return true;
}

// What an artifact holds for a value that JSON has no type for.
Value stand_in(const Value& value) {
  if (is_decimal(value)) return value.as_float();
  if (is_set(value)) return Value::list(iterate(value));
  if (value.is_object()) {
    if (std::optional<Value> data = value.as_object().to_data()) return *data;
    if (std::optional<Value> moment = value.as_object().call_method("isoformat", {})) return *moment;
  }
  return value.str();
}

class PythonStyleWriter {
 public:
  explicit PythonStyleWriter(const JsonStyle& style) : style_(style) {}

  void write(const Value& value) {
    if (value.is_string()) return write_string(value.as_string());
    if (append_literal(out_, value)) return;
    const NestingGuard guard;
    check_text_size(out_.size());
    if (value.is_sequence()) {
      return write_container("[]", value.items(), [&](const Value& item) { write(item); });
    }
    if (value.is_dict()) return write_dict(value.as_dict());
    const std::optional<Value> data = value.is_object() ? value.as_object().to_data() : std::nullopt;
    if (!data) throw Error(cat("Object of type ", value.type_name(), " is not JSON serializable"));
    write(*data);
  }

  std::string finish() { return std::move(out_); }

 private:
  void write_string(std::string_view text) {
    (style_.ascii_only ? append_ascii_string : append_string)(out_, text);
  }

  void write_key(const Value& key) {
    std::string text;
    if (const std::optional<Value> name = text_of(key)) {
      text = name->as_string();
    } else if (!append_literal(text, key)) {
      throw Error(cat("keys must be str, int, float, bool or None, not ", key.type_name()));
    }
    write_string(text);
  }

  void write_dict(const Dict& dict) {
    std::vector<const Dict::Entry*> entries;
    for (const Dict::Entry& entry : dict) entries.push_back(&entry);
    if (style_.sort_keys) {
      std::ranges::stable_sort(
          entries, [](const auto* a, const auto* b) { return compare(a->key, b->key) == Order::kLess; });
    }
    write_container("{}", entries, [&](const Dict::Entry* entry) {
      write_key(entry->key);
      out_ += ": ";
      write(entry->value);
    });
  }

  template <typename Items, typename WriteItem>
  void write_container(std::string_view brackets, const Items& items, const WriteItem& write_item) {
    out_ += brackets[0];
    ++depth_;
    std::string_view separator;
    for (const auto& item : items) {
      out_ += std::exchange(separator, style_.indent < 0 ? ", " : ",");
      start_line();
      write_item(item);
    }
    --depth_;
    if (!items.empty()) start_line();
    out_ += brackets[1];
  }

  void start_line() {
    if (style_.indent < 0) return;
    check_text_size(out_.size() + (depth_ * static_cast<size_t>(style_.indent)));
    (out_ += '\n').append(depth_ * static_cast<size_t>(style_.indent), ' ');
  }

  JsonStyle style_;
  std::string out_;
  size_t depth_ = 0;
};

}  // namespace

std::string to_json(const Value& value, const JsonStyle& style) {
  PythonStyleWriter writer(style);
  writer.write(value);
  return writer.finish();
}

void JsonWriter::separate() {
  if (needs_comma_) out_ += ',';
  needs_comma_ = true;
}

void JsonWriter::begin_dict() {
  separate();
  out_ += '{';
  needs_comma_ = false;
}

void JsonWriter::end_dict() {
  out_ += '}';
  needs_comma_ = true;
}

void JsonWriter::begin_list() {
  separate();
  out_ += '[';
  needs_comma_ = false;
}

void JsonWriter::end_list() {
  out_ += ']';
  needs_comma_ = true;
}

void JsonWriter::key(std::string_view name) {
  text(name);
  out_ += ':';
  needs_comma_ = false;
}

void JsonWriter::text(std::string_view content) {
  separate();
  append_string(out_, content);
}

void JsonWriter::value(const Value& content) {
  if (content.is_string()) return text(content.as_string());
  if (content.kind() < Kind::kUndefined || is_big_integer(content)) {
    separate();
    append_literal(out_, content);
    return;
  }
  const NestingGuard guard;
  if (content.is_sequence()) {
    begin_list();
    for (const Value& item : content.as_list()) value(item);
    end_list();
  } else if (content.is_dict()) {
    begin_dict();
    for (const auto& [name, item] : content.as_dict()) {
      if (name.is_string()) {
        key(name.as_string());
      } else {
        std::string literal;
        key(append_literal(literal, name) ? literal : name.str());
      }
      value(item);
    }
    end_dict();
  } else {
    value(stand_in(content));
  }
}

}  // namespace plait
