#include <array>
#include <charconv>

#include "base/text.h"
#include "value/format.h"
#include "value/limits.h"
#include "value/object.h"
#include "value/unicode.h"

namespace plait {
namespace {

void append_quoted(std::string& out, std::string_view text) {
  const char quote = contains(text, "'") && !contains(text, "\"") ? '"' : '\'';
  out += quote;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    if (code_point == static_cast<char32_t>(quote) || code_point == '\\') {
      append(out, '\\', static_cast<char>(code_point));
    } else if (is_printable(code_point)) {
      append_code_point(out, code_point);
    } else if (code_point == '\n') {
      out += "\\n";
    } else if (code_point == '\r') {
      out += "\\r";
    } else if (code_point == '\t') {
      out += "\\t";
    } else {
      append_python_escape(out, code_point);
    }
  }
  out += quote;
}

// The containers that are being printed, innermost first, to find one that holds itself.
struct Enclosing {
  const Value& container;
  const Enclosing* outer;
};

bool is_among(const Value& container, const Enclosing* enclosing) {
  while (enclosing != nullptr && !enclosing->container.is(container)) enclosing = enclosing->outer;
  return enclosing != nullptr;
}

void append_repr(std::string& out, const Value& value, const Enclosing* enclosing);

void append_contents(std::string& out, const Enclosing& open) {
  const NestingGuard guard;
  check_text_size(out.size());
  std::string_view separator;
  for (const Value& item : open.container.items()) {
    append_repr(out += std::exchange(separator, ", "), item, &open);
  }
  for (const auto& [key, item] : open.container.entries()) {
    append_repr(out += std::exchange(separator, ", "), key, &open);
    append_repr(out += ": ", item, &open);
  }
  if (open.container.is_tuple() && open.container.items().size() == 1) out += ',';
}

void append_container(std::string& out, const Value& value, std::string_view brackets,
                      const Enclosing* enclosing) {
  out += brackets[0];
  if (is_among(value, enclosing)) {
    out += "...";
  } else {
    append_contents(out, {value, enclosing});
  }
  out += brackets[1];
}

void append_repr(std::string& out, const Value& value, const Enclosing* enclosing) {
  switch (value.kind()) {
    case Kind::kNone:
      out += "None";
      break;
    case Kind::kBool:
      out += value.truthy() ? "True" : "False";
      break;
    case Kind::kInt: {
      std::array<char, 24> digits{};
      out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.as_int()).ptr);
      break;
    }
    case Kind::kFloat:
      out += float_repr(value.as_float());
      break;
    case Kind::kUndefined:
      out += "Undefined";
      break;
    case Kind::kString:
      if (value.tag() == Value::kMarkupTag) out += "Markup(";
      append_quoted(out, value.as_string());
      if (value.tag() == Value::kMarkupTag) out += ')';
      break;
    case Kind::kList:
      append_container(out, value, "[]", enclosing);
      break;
    case Kind::kTuple:
      append_container(out, value, "()", enclosing);
      break;
    case Kind::kDict:
      append_container(out, value, "{}", enclosing);
      break;
    case Kind::kObject:
      out += value.as_object().repr();
      break;
  }
}

}  // namespace

void Value::append_str(std::string& out) const {
  if (is_string()) {
    out += as_string();
  } else if (is_object()) {
    out += as_object().str();
  } else if (!is_undefined()) {
    append_repr(out, *this, nullptr);
  }
}

std::string Value::str() const {
  if (is_string()) return std::string(as_string());
  std::string out;
  append_str(out);
  return out;
}

std::string Value::repr() const {
  std::string out;
  append_repr(out, *this, nullptr);
  return out;
}

}  // namespace plait
