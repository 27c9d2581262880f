#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/json.h"
#include "value/limits.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait {
namespace {

// NOLINTBEGIN(readability-identifier-naming): rapidjson chooses these names.
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  bool Null() { return add({}); }
  bool Bool(bool flag) { return add(flag); }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view digits(text, size);
    std::optional<Value> integer = parse_integer(digits);
    return add(integer ? std::move(*integer) : Value(to_float(digits)));
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(std::string_view(text, size));
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Value::recurring({text, size}));
  }
  bool StartObject() { return ++depth_ < kDeepestNesting; }
  bool StartArray() { return ++depth_ < kDeepestNesting; }
  bool EndObject(rapidjson::SizeType count) {
    const size_t first = pending_.size() - (size_t{2} * count);
    Dict dict;
    dict.reserve(count);
    for (size_t i = first; i < pending_.size(); i += 2) dict.put(pending_[i], std::move(pending_[i + 1]));
    return close(first, std::move(dict));
  }
  bool EndArray(rapidjson::SizeType count) {
    List items(std::make_move_iterator(pending_.end() - count), std::make_move_iterator(pending_.end()));
    return close(pending_.size() - count, Value::list(std::move(items)));
  }

  Value finish() { return std::move(pending_.back()); }

 private:
  bool add(Value value) {
    pending_.push_back(std::move(value));
    return true;
  }
  bool close(size_t first, Value container) {
    --depth_;
    pending_.resize(first);
    return add(std::move(container));
  }

  List pending_;  // The keys and items of every open container, so that each is made at its final size.
  int depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

Value read(std::string_view text, const SourceRef& file) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
  rapidjson::MemoryStream stream(text.data(), text.size());
  Handler handler;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, handler);
  if (!result.IsError()) return handler.finish();
  const std::string cause = result.Code() == rapidjson::kParseErrorTermination
                                ? cat("It is nested deeper than the limit of ", kDeepestNesting, " levels.")
                                : rapidjson::GetParseError_En(result.Code());
  if (!file) throw Error(cat("invalid JSON at offset ", result.Offset(), ": ", cause));
  throw Error(ErrorKind::kParsing, cat("invalid JSON: ", cause),
              {file, static_cast<uint32_t>(result.Offset()), 0});
}

}  // namespace

Value parse_json(std::string_view text) { return read(text, nullptr); }
Value parse_json(const SourceRef& file) { return read(file->text, file); }

}  // namespace plait
