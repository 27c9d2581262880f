#pragma once

#include <memory>
#include <mutex>
#include <unordered_set>

#include "sql/emit/fragment.h"

// The rule files under dialects/. docs/translation-rules.md gives their format.
namespace plait::sql {

struct Piece;
using Template = std::vector<Piece>;

struct Piece {
  enum class Kind : uint8_t {
    kText,
    kHole,
    kRest,
    kEach,
    kType,
    kElement,
    kSize,
    kScale,
    kCall,
    kMarked,
    kNesting
  };

  Kind kind = Kind::kText;
  std::string text;                  // Or the name of what is called.
  size_t index = 0;                  // Of the argument.
  Binding loosest = Binding::kAtom;  // What may stand here without parentheses.
  bool within_group = false;
  std::vector<Template> parts;  // A call's arguments. A marked call's are: arguments, WHERE, ORDER BY, FRAME.
};

// `own` makes the names that start with _ this template's alone.
Template parse_template(std::string_view text, size_t own);

struct Choice {
  enum class Kind : uint8_t {
    kAny,
    kKind,
    kText,
    kInteger,
    kFloat,
    kNumber,
    kInstant,
    kFixed,
    kConvert,
    kWord,
    kSet,
    kPattern,
    kLiteral,
    kNatural,
    kPositive,
    kNull,
    kLambda,
    kModest,
    kNonzero,
  };

  Kind kind = Kind::kAny;
  Type type;
  Key word = 0;
  bool is_array = false;  // Of what the rest says.
  std::shared_ptr<void> pattern;
};

struct Parameter {
  Key name = 0;
  std::vector<Choice> choices;
  std::optional<std::string_view> fallback;
};

struct Rule {
  std::vector<Parameter> parameters;
  bool is_variadic = false;
  size_t own = 0;  // What follows its own names.
  std::string_view refusal;
  Template body;
  std::vector<size_t> uses;  // How often each argument is in the body. The last stands for the rest.
  bool is_marked = false;
  bool tries = false;
  bool gives_rows = false;
};

struct HeldType {
  Type pattern;
  std::string_view spelling;
  bool is_loose = false;
};

class Rules {
 public:
  // "in/snowflake", "out/postgres", "operations". Null where there is no such file.
  static const Rules* find(std::string_view file);

  const std::vector<Rule>* rules(Key name, bool as_table = false) const;
  bool has(Key trait) const { return traits_.contains(trait); }
  std::span<const HeldType> types() const { return types_; }

  std::string_view plain_word(std::string_view spelling) const;  // The spelling itself, if it has no other.
  bool is_in_set(Key set, Key word) const { return sets_.contains(mix_keys(set, word)); }
  bool is_set(Key name) const { return sets_.contains(name); }

 private:
  struct Entry {
    std::vector<std::string_view> lines;
    mutable std::vector<Rule> rules;
    mutable std::once_flag read;
  };

  void read_file(std::string_view file);
  void read_line(Key section, std::string_view line);
  void read_words(std::string_view line);
  void index(std::string_view line, bool as_table);

  std::unordered_map<Key, Entry> entries_;
  std::unordered_map<Key, std::string_view> words_;
  std::unordered_set<Key> sets_;
  std::unordered_set<Key> traits_;
  std::vector<HeldType> types_;
};

Rule parse_rule(std::string_view line, const Rules& file);
Type parse_type_pattern(std::string_view text);
// Whether it can match an empty stretch of some text, after which engines step on differently.
bool may_match_nothing(std::string_view pattern);
bool matches_pattern(const Choice& choice, std::string_view text);

// The parts of `text` between the `separator`s that are outside all brackets and quotes.
std::vector<std::string_view> split_outside(std::string_view text, std::string_view separator);
// Just past the bracket or quote that closes the one at `at`.
size_t skip_enclosed(std::string_view text, size_t at);

}  // namespace plait::sql
