#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/limits.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/set.h"
#include "value/time/moment.h"
#include "value/unicode.h"
#include "value/yaml.h"
#include "value/yaml_scalars.h"

// libyaml's emitter folds and ends text differently from PyYAML's, and templates put this text into SQL.
namespace plait {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kLongestSimpleKey = 122;

enum class Style : uint8_t { kPlain, kSingleQuoted, kDoubleQuoted };

Style style_for(std::string_view text) {
  const bool is_special = std::ranges::any_of(text, [](char c) { return c != '\n' && (c < ' ' || c > '~'); });
  if (is_special || contains(text, " \n") || contains(text, "\n ")) return Style::kDoubleQuoted;
  if (type_of_plain_scalar(text) != ScalarType::kString || text == "<<" || text == "=")
    return Style::kSingleQuoted;
  const std::string spaced = cat(text, " ");
  const bool starts_with_syntax = is_one_of(text[0], " #,[]{}&*!|>'\"%@`") || spaced.starts_with("- ") ||
                                  spaced.starts_with("? ") || text.starts_with("---") ||
                                  text.starts_with("...");
  const bool holds_syntax =
      contains(spaced, ": ") || contains(text, " #") || contains(text, "\n") || text.ends_with(' ');
  return starts_with_syntax || holds_syntax ? Style::kSingleQuoted : Style::kPlain;
}

std::string escaped(char32_t code_point) {
  using namespace std::string_view_literals;
  constexpr std::u32string_view kSpecial = U"\0\a\b\t\n\v\f\r\x1B\"\\\x85\xA0\u2028\u2029"sv;
  if (const size_t found = kSpecial.find(code_point); found != std::u32string_view::npos) {
    return cat('\\', "0abtnvfre\"\\N_LP"[found]);
  }
  if (code_point >= ' ' && code_point <= '~') return {static_cast<char>(code_point)};
  std::string text;
  append_python_escape(text, code_point);
  return text.substr(0, 2) + to_upper(text.substr(2));
}

std::string float_text(double number) {
  if (std::isnan(number)) return ".nan";
  if (std::isinf(number)) return number < 0 ? "-.inf" : ".inf";
  const std::string text = float_repr(number);
  return contains(text, ".") ? text : replace_all(text, "e", ".0e");
}

std::string literal_text(const Value& value) {
  if (value.is_none()) return "null";
  if (value.is_float()) return float_text(value.as_float());
  if (is_integer(value)) return to_lower(value.str());
  const Moment* moment = moment_if(value);
  if (moment == nullptr || !moment->has_date())
    throw Error(cat("cannot write a ", value.type_name(), " as YAML"));
  return value.str();
}

// What an alias can stand for; null for a value that is always written out.
const void* identity_of(const Value& value) {
  if (value.is_dict()) return &value.as_dict();
  if (value.is_list() || (value.is_tuple() && value.truthy())) return &value.as_list();
  return is_set(value) || moment_if(value) != nullptr ? &value.as_object() : nullptr;
}

class Writer {
 public:
  explicit Writer(bool sort_keys) : sort_keys_(sort_keys) {}

  std::string write_document(const Value& root) {
    find_repeats(root);
    write_node(root, 0, Place::kRoot);
    const bool is_bare_word =
        root.is_string() ? style_for(root.as_string()) == Style::kPlain : is_scalar(root);
    return out_ + (is_bare_word ? "\n...\n" : "\n");
  }

 private:
  // An entry follows "-", "?" or the ":" of a long key; a block may start on that line.
  enum class Place : uint8_t { kRoot, kEntry, kKey, kValue };

  struct Sighting {
    Value kept_alive;
    int anchor = 0;
    bool written = false;
  };

  static bool is_scalar(const Value& value) {
    return !value.is_sequence() && !value.is_dict() && !is_set(value);
  }

  std::vector<Dict::Entry> entries_of(const Value& value) const {
    std::vector<Dict::Entry> entries(value.entries().begin(), value.entries().end());
    if (is_set(value)) {
      for (const Value& member : iterate(value)) entries.push_back({member, {}});
    }
    if (!sort_keys_) return entries;
    try {
      std::vector<Dict::Entry> sorted = entries;
      std::ranges::stable_sort(
          sorted, [](const auto& a, const auto& b) { return compare(a.key, b.key) == Order::kLess; });
      return sorted;
    } catch (const Error&) {
      return entries;  // Keys of mixed types have no order.
    }
  }

  void find_repeats(const Value& value) {
    const void* identity = identity_of(value);
    if (identity == nullptr) return;
    const auto [place, is_new] = sightings_.try_emplace(identity, Sighting{value});
    if (!is_new) {
      if (place->second.anchor == 0) place->second.anchor = ++anchors_;
      return;
    }
    const NestingGuard guard;
    for (const Value& item : value.items()) find_repeats(item);
    for (const auto& [key, item] : entries_of(value)) {
      find_repeats(key);
      find_repeats(item);
    }
  }

  size_t column() const { return out_.size() - line_start_; }
  void start_line(size_t indent) {
    line_start_ = (out_ += '\n').size();
    out_.append(indent, ' ');
  }
  void write_word(std::string_view word) {
    append(out_, out_.empty() || out_.back() == ' ' || column() == 0 ? "" : " ", word);
  }

  // `indent` is that of the node's own entries, or of a scalar's later lines.
  void write_node(const Value& value, size_t indent, Place place) {
    const NestingGuard guard;
    if (value.is_object()) {
      if (const std::optional<Value> data = value.as_object().to_data())
        return write_node(*data, indent, place);
    }
    const size_t start = out_.size();
    if (const auto found = sightings_.find(identity_of(value));
        found != sightings_.end() && found->second.anchor != 0) {
      const bool is_alias = std::exchange(found->second.written, true);
      write_word(cat(is_alias ? "*id" : "&id", zero_padded(found->second.anchor, 3)));
      if (is_alias) return;
    }
    if (is_set(value)) write_word("!!set");
    if (value.is_string())
      return write_string(value.as_string(), std::max<size_t>(indent, 2), place != Place::kKey);
    if (is_scalar(value)) return write_word(literal_text(value));
    if (!value.truthy()) return write_word(value.is_sequence() ? "[]" : "{}");
    const bool needs_line = place == Place::kValue || out_.size() != start;
    if (value.is_sequence())
      return write_items(value, place == Place::kValue ? indent - 2 : indent, needs_line);
    write_entries(value, indent, needs_line);
  }

  void start_entry(size_t indent, bool& needs_line) {
    if (std::exchange(needs_line, true)) return start_line(indent);
    out_.append(indent - column(), ' ');
  }

  void write_items(const Value& sequence, size_t indent, bool needs_line) {
    for (const Value& item : sequence.items()) {
      start_entry(indent, needs_line);
      out_ += '-';
      write_node(item, indent + 2, Place::kEntry);
    }
  }

  static bool is_simple_key(const Value& key) {
    if (!key.is_string()) return is_scalar(key) || !key.truthy();
    const std::string_view text = key.as_string();
    const auto has = [&](std::string_view line_break) { return contains(text, line_break); };
    return !text.empty() && length(key) <= kLongestSimpleKey && !has("\n") && !has("\u0085") &&
           !has("\u2028") && !has("\u2029");
  }

  void write_entries(const Value& mapping, size_t indent, bool needs_line) {
    for (const auto& [key, item] : entries_of(mapping)) {
      start_entry(indent, needs_line);
      const bool is_simple = is_simple_key(key);
      if (!is_simple) out_ += '?';
      write_node(key, indent + 2, is_simple ? Place::kKey : Place::kEntry);
      if (!is_simple) start_line(indent);
      out_ += ':';
      write_node(item, indent + 2, is_simple ? Place::kValue : Place::kEntry);
    }
  }

  void write_string(std::string_view text, size_t indent, bool may_fold) {
    const Style style = style_for(text);
    if (style == Style::kDoubleQuoted) return write_double_quoted(text, indent, may_fold);
    const std::string_view quote = style == Style::kSingleQuoted ? "'" : "";
    write_word(quote);
    for (Scanner rest(text); !rest.done();) {
      const bool at_start = rest.rest().size() == text.size();
      if (const std::string_view breaks = rest.take_while("\n"); !breaks.empty()) {
        out_ += breaks;
        start_line(indent);
      } else if (const std::string_view spaces = rest.take_while(" "); spaces.empty()) {
        out_ += replace_all(rest.take_until(" \n"), quote, "''");
      } else if (may_fold && spaces.size() == 1 && column() > kWidth && !at_start && !rest.done()) {
        start_line(indent);
      } else {
        out_ += spaces;
      }
    }
    out_ += quote;
  }

  // A line may end before a space, and after an escape.
  void write_double_quoted(std::string_view text, size_t indent, bool may_fold) {
    write_word("\"");
    const auto fold = [&](bool before_space) {
      out_ += '\\';
      start_line(indent);
      if (before_space) out_ += '\\';
    };
    bool follows_escape = false;
    for (size_t offset = 0; offset < text.size();) {
      const bool is_first = offset == 0;
      const std::string piece = escaped(next_code_point(text, offset));
      const bool is_inner = may_fold && !is_first && offset < text.size();
      const bool is_escape = piece.size() > 1;
      if (!is_escape && is_inner && (piece == " " || follows_escape) && column() > kWidth) fold(piece == " ");
      out_ += piece;
      if (is_escape && is_inner && column() > kWidth + 1) fold(text[offset] == ' ');
      follows_escape = is_escape;
    }
    out_ += '"';
  }

  bool sort_keys_;
  std::string out_;
  size_t line_start_ = 0;
  std::unordered_map<const void*, Sighting> sightings_;
  int anchors_ = 0;
};

}  // namespace

std::string to_yaml(const Value& value, bool sort_keys) { return Writer(sort_keys).write_document(value); }

}  // namespace plait
