#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"
#include "load/yaml/yaml_place.h"
#include "value/value.h"

namespace plait {

// The fields, types and defaults of one kind of record that users write. All are listed in
// shape_definitions.cc.
class Shape {
 public:
  // How a later config layer meets an earlier one.
  enum class Merge : uint8_t { kReplace, kAppend, kUpdate, kGrants };

  // Keep the result: this searches.
  static const Shape& named(std::string_view name);

  // A new dict with every field, checked and with its default where it was left out.
  Value conform(const Value& written, const YamlPlace& place) const;

  const Value& defaults() const { return defaults_; }
  Merge merge_of(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  // The field that an unknown key is probably a slip for, or empty.
  std::string likely_spelling(std::string_view key) const;

 private:
  friend class ShapeReader;

  enum class Type : uint8_t {
    kAny,
    kText,
    kBool,
    kInteger,
    kMap,
    kList,
    kTexts,
    kTextOrTexts,
    kChoice,
    kRecord,
    kRecords,
    kHooks,
    kFilter,
    kWindow,
    kSkipped,
  };
  enum class OtherKeys : uint8_t { kRefused, kKept, kDropped };

  struct Field {
    std::string_view name;
    Type type = Type::kAny;
    Merge merge = Merge::kReplace;
    bool required = false;
    bool nullable = false;  // An explicit null is kept, although the default is something else.
    size_t slot = 0;        // In the result.
    Strings choices;
    const Shape* record = nullptr;
  };

  const Field* find(std::string_view key) const;
  static Value conform_field(const Field& field, const Value& written, const YamlPlace& place);

  std::string_view name_;
  std::vector<Field> fields_;
  Value defaults_;
  OtherKeys other_keys_ = OtherKeys::kRefused;
  bool name_alone_ = false;  // A bare string stands for {name: ...}.
};

std::string_view shape_definitions();

}  // namespace plait
