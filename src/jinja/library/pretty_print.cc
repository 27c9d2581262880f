#include <algorithm>

#include "base/diagnostic.h"
#include "jinja/library/layout.h"
#include "jinja/syntax/characters.h"
#include "jinja/vm/access.h"
#include "jinja/vm/tag.h"
#include "value/limits.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

constexpr size_t kWidth = 80;

// Keys that have no order go by their type's name.
bool key_before(const Dict::Entry& a, const Dict::Entry& b) {
  try {
    return compare(a.key, b.key) == Order::kLess;
  } catch (const Error&) {
    return a.key.type_name() < b.key.type_name();
  }
}

Value with_sorted_keys(const Value& value) {
  if (tag_of(value) != Tag::kPlain || (!value.is_sequence() && !value.is_dict())) return value;
  const NestingGuard guard;
  List items;
  for (const Value& item : value.items()) items.push_back(with_sorted_keys(item));
  if (value.is_sequence())
    return value.is_list() ? Value::list(std::move(items)) : Value::tuple(std::move(items));
  std::vector<Dict::Entry> entries(value.entries().begin(), value.entries().end());
  std::ranges::stable_sort(entries, key_before);
  Dict sorted;
  for (const auto& [key, item] : entries) sorted.put(key, with_sorted_keys(item));
  return sorted;
}

bool fits(std::string_view text, size_t taken) { return count_code_points(text) + taken <= kWidth; }

// `indent` is the column that a value starts in, and `after` the room needed for what follows it.
class Printer {
 public:
  std::string out;

  void print(const Value& value, size_t indent, size_t after) {
    const std::string flat = value.repr();
    const bool divisible =
        tag_of(value) == Tag::kPlain && (value.is_sequence() || value.is_dict() || value.is_string());
    if (fits(flat, indent + after) || !divisible) {
      out += flat;
    } else if (value.is_dict()) {
      print_dict(value.as_dict(), indent + 1, after + 1);
    } else if (value.is_sequence()) {
      print_sequence(value, indent + 1, after);
    } else {
      print_string(value, indent, after);
    }
  }

 private:
  void new_line(size_t indent) { append(out, '\n', std::string(indent, ' ')); }

  void print_dict(const Dict& dict, size_t indent, size_t after) {
    out += '{';
    for (const Dict::Entry& entry : dict) {
      const bool last = &entry + 1 == dict.end();
      const std::string key = cat(entry.key.repr(), ": ");
      out += key;
      print(entry.value, indent + count_code_points(key), last ? after : 1);
      if (last) break;
      out += ',';
      new_line(indent);
    }
    out += '}';
  }

  void print_sequence(const Value& sequence, size_t indent, size_t after) {
    const List& items = sequence.as_list();
    const std::string_view closer = sequence.is_list() ? "]" : items.size() == 1 ? ",)" : ")";
    out += sequence.is_list() ? '[' : '(';
    for (const Value& item : items) {
      const bool last = &item == &items.back();
      print(item, indent, last ? after + closer.size() : 1);
      if (last) break;
      out += ',';
      new_line(indent);
    }
    out += closer;
  }

  // Adjacent literals, cut after line ends and runs of spaces.
  static Strings cut_string(const Value& text, size_t indent, size_t after) {
    Strings pieces;
    const List lines = iterate(call_method(text, "splitlines", {true}));
    for (const Value& whole_line : lines) {
      const std::string_view line = whole_line.as_string();
      size_t begin = 0;
      for (size_t at = 0; at < line.size();) {
        size_t end = at;
        while (end < line.size() && space_size(line, end) == 0) ++end;
        end = skip_spaces(line, end);
        const bool last = end == line.size() && &whole_line == &lines.back();
        if (at > begin && !fits(Value(line.substr(begin, end - begin)).repr(), indent + (last ? after : 0))) {
          pieces.push_back(Value(line.substr(begin, at - begin)).repr());
          begin = at;
        }
        at = end;
      }
      pieces.push_back(Value(line.substr(begin)).repr());
    }
    return pieces;
  }

  void print_string(const Value& text, size_t indent, size_t after) {
    const size_t bracket = out.empty() ? 1 : 0;
    const Strings pieces = cut_string(text, indent + bracket, after + bracket);
    if (pieces.size() <= 1) {
      out += text.repr();
    } else {
      const std::string lines = join(pieces, cat('\n', std::string(indent + bracket, ' ')));
      out += bracket == 1 ? cat("(", lines, ")") : lines;
    }
  }
};

}  // namespace

std::string pretty_print(const Value& value) {
  Printer printer;
  printer.print(with_sorted_keys(value), 0, 0);
  return std::move(printer.out);
}

}  // namespace plait::jinja
