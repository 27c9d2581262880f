#include "sql/dialect/catalog.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "base/embedded.h"
#include "base/text.h"

namespace plait::sql {
namespace {

// In the order of TypeKind.
constexpr std::string_view kKindNames =
    "unknown null bool i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 decimal bigdecimal f32 f64 char varchar text "
    "date timestamp timestampltz timestamptz time timetz interval binary bit uuid json jsonb variant object "
    "array map struct named any num T K V lambda part";

std::string_view take_until(std::string_view& text, char separator) {
  const size_t at = text.find(separator);
  const std::string_view piece = text.substr(0, at);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + 1);
  return piece;
}

// Reads the types and signatures of a catalog file.
class SignatureReader {
 public:
  SignatureReader(std::string_view text, const std::unordered_map<Key, TypeName>& type_names)
      : text_(text), type_names_(type_names) {}

  Type type() {
    Type result = base_type();
    while (skip("[]")) result = Type::array(result);
    return result;
  }

  Overload overload(FunctionKind kind) {
    Overload overload{kind};
    skip("(");
    while (!text_.empty() && !skip(")")) {
      overload.parameters.push_back(type());
      overload.variadic = skip("...");
      if (!skip("?") && !overload.variadic) overload.required = overload.parameters.size();
      if (!skip(",") && !text_.starts_with(')')) break;
    }
    if (skip("$")) {
      overload.result_argument = number() - 1;
    } else if (skip("@")) {
      overload.rule = key_of(word());
    } else {
      overload.result = type();
    }
    overload.follows_path = skip("path");
    overload.returns_set = skip("set");
    overload.is_volatile = skip("volatile");
    return overload;
  }

 private:
  bool skip(std::string_view mark) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    if (!text_.starts_with(mark)) return false;
    text_.remove_prefix(mark.size());
    return true;
  }

  std::string_view word() {
    if (skip("'")) return take_until(text_, '\'');
    const std::string_view found = text_.substr(0, text_.find_first_of(" ,:.?()<>[]"));
    text_.remove_prefix(found.size());
    return found;
  }

  int number() {
    const std::string_view digits = word();
    int value = 0;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }

  Type base_type() {
    if (skip("'")) return Type::named(take_until(text_, '\''));
    const std::string_view name = word();
    if (skip("<")) return nested_type(name == "map");
    const std::optional<TypeKind> kind = kind_named(name);
    if (!kind) {
      const auto found = type_names_.find(key_of(name));
      return found != type_names_.end() ? found->second.type : Type::named(name);
    }
    if (!skip("(")) return *kind;
    const int size = number();
    const int scale = skip(",") ? number() : 0;
    skip(")");
    return {*kind, size, scale};
  }

  Type nested_type(bool is_map) {
    std::vector<TypeField> fields;
    do {
      const std::string_view name = is_map ? "" : word();
      skip(":");
      fields.push_back({std::string(name), type()});
    } while (skip(","));
    skip(">");
    return is_map ? Type::map(fields.front().type, fields.back().type) : Type::structure(std::move(fields));
  }

  std::string_view text_;
  const std::unordered_map<Key, TypeName>& type_names_;
};

bool is_plain_name(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") ==
             std::string_view::npos &&
         (name[0] < '0' || name[0] > '9');
}

}  // namespace

std::optional<TypeKind> kind_named(std::string_view name) {
  std::string_view names = kKindNames;
  for (uint8_t kind = 0; !names.empty(); ++kind) {
    if (take_until(names, ' ') == name) return static_cast<TypeKind>(kind);
  }
  return std::nullopt;
}

struct Catalog::Contents {
  struct Line {
    FunctionKind kind;
    std::string_view signature;
  };
  struct Entry {
    Function function;
    std::vector<Line> lines;
    int file = 0;
    std::once_flag read;
  };

  const Dialect& dialect;
  std::unordered_map<Key, Entry> functions;
  std::unordered_map<Key, Overload> bare;
  std::unordered_map<Key, std::string_view> views;
  std::unordered_map<Key, TypeName> type_names;
  std::vector<std::pair<Type, std::string_view>> spellings;
  std::unordered_set<Key> keywords;
  std::unordered_set<Key> rejected;
  int files = 0;

  void read_file(std::string_view name) {
    const std::string path = cat("dialects/", name, ".txt");
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path == path) read_lines(file.text, ++files);
    }
  }

  void read_lines(std::string_view text, int file) {
    Key section = 0;
    while (!text.empty()) {
      const std::string_view line = take_until(text, '\n');
      if (line.empty() || line.starts_with("--")) continue;
      if (line.starts_with('[')) {
        section = key_of(line);
        continue;
      }
      switch (section) {
        case "[include]"_w:
          read_file(line);
          break;
        case "[types]"_w:
          read_type(line);
          break;
        case "[keywords]"_w:
          read_words(line, keywords);
          break;
        case "[rejects]"_w:
          if (file == 1) read_words(line, rejected);
          break;
        case "[views]"_w:
          index_view(line);
          break;
        case "[bare]"_w:
          read_bare(line);
          break;
        case "[aggregate]"_w:
          index(line, FunctionKind::kAggregate, file);
          break;
        case "[window]"_w:
          index(line, FunctionKind::kWindow, file);
          break;
        case "[table]"_w:
          index(line, FunctionKind::kTable, file);
          break;
        default:
          index(line, FunctionKind::kScalar, file);
      }
    }
  }

  static void read_words(std::string_view line, std::unordered_set<Key>& words) {
    while (!line.empty()) words.insert(key_of(take_until(line, ' ')));
  }

  void read_type(std::string_view line) {
    const Type type = SignatureReader(take_until(line, '='), type_names).type();
    for (bool first = true; !line.empty(); first = false) {
      const std::string_view name = trim(take_until(line, ','));
      if (first) spellings.emplace_back(type, name);
      type_names.try_emplace(key_of(replace_all(name, "()", "")), TypeName{type, contains(name, "()")});
    }
  }

  void read_bare(std::string_view line) {
    const size_t open = line.find('(');
    const Overload overload = SignatureReader(line.substr(open), type_names).overload(FunctionKind::kScalar);
    for (std::string_view names = line.substr(0, open); !names.empty();) {
      bare.try_emplace(key_of(take_until(names, ' ')), overload);
    }
  }

  void index_view(std::string_view line) {
    for (std::string_view names = take_until(line, '('); !names.empty();)
      views[key_of(take_until(names, ' '))] = line.substr(1);
  }

  // The first file to name a function has all its overloads.
  void index(std::string_view line, FunctionKind kind, int file) {
    const size_t open = line.find('(');
    for (std::string_view names = line.substr(0, open); !names.empty();) {
      const std::string_view name = take_until(names, ' ');
      Entry& entry = functions[key_of(name)];
      if (entry.lines.empty()) {
        entry.function.name = name;
        entry.file = file;
      }
      if (entry.file == file) entry.lines.push_back({kind, line.substr(open)});
    }
  }

  void spell_field_name(std::string& out, std::string_view name) const {
    const bool bare_name = is_plain_name(name) && !keywords.contains(key_of(name));
    const std::string_view quote = dialect.has(Feature::kBackquotedNames) ? "`" : "\"";
    append(out,
           bare_name ? std::string(name) : cat(quote, replace_all(name, quote, cat(quote, quote)), quote),
           dialect.nested.after_field_name);
  }

  void spell_nested(std::string& out, Type type) const {
    const NestedSpelling& nested = dialect.nested;
    const bool unnamed = !type.fields().empty() && type.fields()[0].name.empty();
    const std::string_view form = type.is(TypeKind::kArray) ? nested.array
                                  : type.is(TypeKind::kMap) ? nested.map
                                  : unnamed                 ? nested.tuple
                                                            : nested.structure;
    const size_t hole = form.find('%');
    out += form.substr(0, hole);
    if (hole == std::string_view::npos) return;
    for (const TypeField& field : type.fields()) {
      if (&field != type.fields().data()) out += nested.separator;
      if (!field.name.empty()) spell_field_name(out, field.name);
      spell(out, field.type);
    }
    out += form.substr(hole + 1);
    if (type.has_size() && out.ends_with("[]")) out.insert(out.size() - 1, cat(type.size));
  }

  void spell(std::string& out, Type type) const {
    auto found = std::ranges::find_if(spellings, [&](const auto& entry) { return entry.first == type; });
    if (found == spellings.end() && type.parts == nullptr) {
      found = std::ranges::find_if(spellings, [&](const auto& entry) { return entry.first.is(type.kind); });
    }
    if (found == spellings.end()) {
      if (type.is_nested()) return spell_nested(out, type);
      if (type.is(TypeKind::kNamed)) return append(out, type.name());
      return append(out, split(kKindNames, ' ')[static_cast<size_t>(type.kind)]);
    }
    const bool has_scale = type.is(TypeKind::kDecimal) || type.is(TypeKind::kBigDecimal);
    const std::string size = !type.has_size() ? ""
                             : has_scale      ? cat("(", type.size, ",", type.scale, ")")
                                              : cat("(", type.size, ")");
    out += replace_all(found->second, "()", size);
  }
};

Catalog::Catalog(const Dialect& dialect) : contents_(new Contents{dialect}) {
  contents_->functions.reserve(2000);
  contents_->read_file(dialect.name);
}

Catalog::~Catalog() = default;

const Function* Catalog::function(Key name) const {
  const auto found = contents_->functions.find(name);
  if (found == contents_->functions.end()) return nullptr;
  Contents::Entry& entry = found->second;
  std::call_once(entry.read, [&] {
    for (const Contents::Line& line : entry.lines) {
      entry.function.overloads.push_back(
          SignatureReader(line.signature, contents_->type_names).overload(line.kind));
    }
  });
  return &entry.function;
}

std::vector<std::string> Catalog::function_names() const {
  Strings names;
  for (const auto& [key, entry] : contents_->functions) names.emplace_back(entry.function.name);
  return names;
}

const Overload* Catalog::bare_function(Key name) const {
  const auto found = contents_->bare.find(name);
  return found != contents_->bare.end() ? &found->second : nullptr;
}

bool Catalog::rejects(Key construct) const { return contents_->rejected.contains(construct); }

std::optional<Type> Catalog::view(Key name) const {
  const auto found = contents_->views.find(name);
  if (found == contents_->views.end()) return std::nullopt;
  return SignatureReader(found->second, contents_->type_names).type();
}

const TypeName* Catalog::type_named(Key words) const {
  const auto found = contents_->type_names.find(words);
  return found != contents_->type_names.end() ? &found->second : nullptr;
}

std::optional<std::string> Catalog::spell(Type type) const {
  if (!type.wholly_known()) return std::nullopt;
  std::string out;
  contents_->spell(out, type);
  return out;
}

}  // namespace plait::sql
