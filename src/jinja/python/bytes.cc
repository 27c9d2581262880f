#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "value/operations.h"
#include "value/unicode.h"

// As much of Python's bytes as templates use: measuring text, cutting it to a size, and dropping accents.
namespace plait::jinja {
namespace {

constexpr char32_t kUtf8Limit = 0x110000;

// An encoding is known here by the first code point that it lacks.
char32_t encoding_limit(const Args& args) {
  const std::string given = args.optional(0, "encoding", "utf-8").str();
  const std::string name = replace_all(replace_all(to_lower(given), "-", ""), "_", "");
  if (name == "utf8") return kUtf8Limit;
  if (name == "ascii" || name == "usascii") return 0x80;
  if (name == "latin1" || name == "iso88591") return 0x100;
  throw Error(cat("the encoding '", given, "' is not supported; use utf-8, ascii or latin-1"));
}

std::string substitute(const Args& args, char32_t unfit, std::string_view replacement) {
  const std::string policy = args.optional(1, "errors", "strict").str();
  if (policy == "ignore") return "";
  if (policy == "replace") return std::string(replacement);
  if (policy == "xmlcharrefreplace") return cat("&#", static_cast<int64_t>(unfit), ";");
  std::string escape;
  append_python_escape(escape, unfit);
  if (policy == "backslashreplace") return escape;
  throw Error(policy == "strict" ? cat("the encoding has no place for ", escape)
                                 : cat("the error handler '", policy, "' is not supported"));
}

class Bytes final : public WithMethods<Bytes> {
 public:
  explicit Bytes(std::string bytes) : bytes_(std::move(bytes)) {}

  std::string_view type_name() const override { return "bytes"; }
  std::string repr() const override {
    std::string as_latin1;
    for (const char byte : bytes_) append_code_point(as_latin1, static_cast<unsigned char>(byte));
    return "b" + escape_non_ascii(Value(as_latin1).repr());
  }
  std::optional<size_t> length() const override { return bytes_.size(); }
  std::optional<List> iterate() override { return numbers().as_list(); }
  std::optional<Value> item(const Value& key) override { return get_item(numbers(), key); }
  uint64_t hash() const override { return Value(bytes_).hash(); }
  bool equals(const Value& other) const override { return compare(other) == 0; }
  std::optional<int> compare(const Value& other) const override {
    const auto* bytes = other.object_if<Bytes>();
    return bytes != nullptr ? std::optional(bytes_.compare(bytes->bytes_)) : std::nullopt;
  }
  std::optional<Value> apply(Operator op, const Value& other, bool /*reflected*/) const override {
    const auto* bytes = other.object_if<Bytes>();
    if (bytes == nullptr || op != Operator::kAdd) return std::nullopt;
    return make_object<Bytes>(plait::apply(op, bytes_, bytes->bytes_).str());
  }

  static std::span<const Method<Bytes>> methods() {
    static constexpr auto kMethods =
        std::to_array<Method<Bytes>>({{"decode", decode}, {"hex", hex}, {"__slice__", part}});
    return kMethods;
  }

 private:
  Value numbers() const {
    List items;
    for (const char byte : bytes_) items.emplace_back(static_cast<unsigned char>(byte));
    return Value::list(std::move(items));
  }

  static Value part(Bytes& self, const Args& args) {
    const Value picked =
        slice(self.numbers(), args.optional(0, ""), args.optional(1, ""), args.optional(2, ""));
    std::string bytes;
    for (const Value& number : picked.items()) bytes += static_cast<char>(number.as_int());
    return make_object<Bytes>(std::move(bytes));
  }

  static Value hex(Bytes& self, const Args& args) {
    args.allow("hex", {});
    std::string digits;
    for (const char byte : self.bytes_) append_hex(digits, static_cast<unsigned char>(byte), 2);
    return digits;
  }

  static Value decode(Bytes& self, const Args& args) {
    args.allow("decode", {"encoding", "errors"});
    const char32_t limit = encoding_limit(args);
    const std::string_view bytes = self.bytes_;
    std::string text;
    for (size_t offset = 0; offset < bytes.size();) {
      const size_t start = offset;
      const char32_t first = static_cast<unsigned char>(bytes[offset]);
      const char32_t code_point = limit == kUtf8Limit ? next_code_point(bytes, offset) : (++offset, first);
      if (code_point < limit && (code_point == first || offset - start > 1)) {
        append_code_point(text, code_point);
        continue;
      }
      text += substitute(args, first, "\uFFFD");
      // A character that was cut short is one mistake.
      while (limit == kUtf8Limit && first >= 0xE0 && offset < bytes.size() && (bytes[offset] & 0xC0) == 0x80)
        ++offset;
    }
    return text;
  }

  std::string bytes_;
};

}  // namespace

Value encode_string(const Value& self, const Args& args) {
  args.allow("encode", {"encoding", "errors"});
  const char32_t limit = encoding_limit(args);
  const std::string_view text = self.as_string();
  if (limit == kUtf8Limit) return make_object<Bytes>(std::string(text));
  std::string bytes;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    bytes += code_point < limit ? std::string(1, static_cast<char>(code_point))
                                : substitute(args, code_point, "?");
  }
  return make_object<Bytes>(std::move(bytes));
}

}  // namespace plait::jinja
