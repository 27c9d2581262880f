#include "sql/emit/spelling.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "sql/plan/typing.h"
#include "sql/syntax/lexer.h"

namespace plait::sql {
namespace {

// Reserved by some target, or the name of a function that needs no parentheses.
constexpr std::string_view kReserved =
    "account all alter analyse analyze and anti any array as asc asof assert_rows_modified asymmetric at "
    "authorization between binary both by case cast check collate collation column columns concurrently "
    "connect "
    "connection constraint contains create cross cube current current_catalog current_date current_path "
    "current_role current_schema current_time current_timestamp current_user database deallocate default "
    "deferrable define delete desc describe distinct do drop else end enum escape except exclude execute "
    "exists "
    "extract false fetch following for foreign freeze from full generated glob grant group grouping groups "
    "hash "
    "having if ignore ilike in increment initially inner insert intersect interval into is isnull issue join "
    "lambda "
    "lateral leading left like limit listagg localtime localtimestamp lookup map merge minus natural new no "
    "normalize not notnull null nulls of offset on only or order organization outer over overlaps partition "
    "pivot "
    "pivot_longer pivot_wider placing positional preceding prepare primary proto qualify range recursive "
    "references "
    "regexp respect returning revoke right rlike rollup row rows sample schema select semi session_user set "
    "show "
    "similar skip some start struct summarize symmetric table tablesample then to trailing treat trigger "
    "trim true "
    "try_cast uescape unbounded union unique unnest unpack unpivot update user using values variadic verbose "
    "view "
    "when whenever where window with within";

bool is_reserved(std::string_view name) {
  static const auto& words = *[] {
    auto* all = new std::unordered_set<Key>;
    for (const std::string& word : split(kReserved, ' ')) all->insert(key_of(word));
    return all;
  }();
  return words.contains(key_of(name));
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_plain(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, [](char c) {
    return is_upper(c) || is_lower(c) || is_digit(c) || c == '_';
  });
}

std::string quote_name(std::string_view name, const Dialect& dialect) {
  if (!dialect.has(Feature::kBackquotedNames)) return cat('"', replace_all(name, "\"", "\"\""), '"');
  if (!dialect.has(Feature::kDashedTableNames)) return cat('`', replace_all(name, "`", "``"), '`');
  return cat('`', replace_all(replace_all(name, "\\", "\\\\"), "`", "\\`"), '`');
}

void append_code_point(std::string& out, int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = static_cast<size_t>(utf8proc_encode_char(code, bytes.data()));
  out.append(reinterpret_cast<const char*>(bytes.data()), length);
}

struct Escapes {
  bool are_bytes = false;  // A number stands for a byte, and not for a character.
  bool are_few = false;    // There is no \x or \f, and the escapes of LIKE stay.
  bool has_bell = false;
};

// Reads what follows a backslash.
void unescape(std::string_view& rest, Escapes escapes, std::string& out) {
  const auto number = [&](size_t skip, size_t least, size_t most, int base) {
    int32_t code = 0;
    const std::string_view digits = rest.substr(skip, most);
    const auto length =
        static_cast<size_t>(std::from_chars(digits.begin(), digits.end(), code, base).ptr - digits.begin());
    if (length < least || code < 0) return false;
    escapes.are_bytes&& most < 4 ? void(out += static_cast<char>(code)) : append_code_point(out, code);
    rest.remove_prefix(skip + length);
    return true;
  };
  const char c = rest[0];
  if ((c == 'u' && number(1, 4, 4, 16)) || (c == 'U' && number(1, 8, 8, 16)) ||
      ((c == 'x' || (c == 'X' && escapes.has_bell)) && !escapes.are_few &&
       number(1, escapes.are_bytes ? 1 : 2, 2, 16)) ||
      (is_digit(c) && number(0, escapes.are_bytes ? 1 : 3, 3, 8))) {
    return;
  }
  rest.remove_prefix(1);
  const std::string_view names = escapes.are_few ? "0bnrtZ" : escapes.has_bell ? "0bnrtfav" : "0bnrtf";
  const std::string_view meanings(escapes.are_few ? "\0\b\n\r\t\x1A  " : "\0\b\n\r\t\f\a\v", 8);
  if (escapes.are_few && (c == '%' || c == '_')) out += '\\';
  out += names.find(c) != std::string_view::npos ? meanings[names.find(c)] : c;
}

bool append_literal(std::string_view text, const Step& step, std::string& out) {
  if (text.starts_with('$')) {
    const size_t tag = text.find('$', 1) + 1;
    out += text.substr(tag, text.size() - 2 * tag);
    return true;
  }
  const size_t open = text.find_first_of("'\"");
  const std::string prefix = to_lower(text.substr(0, open));
  if (open == std::string_view::npos || contains(prefix, "u")) return false;
  const char quote = text[open];
  const bool is_triple =
      step.from.has(Feature::kTripleQuotes) && text.substr(open).starts_with(std::string(3, quote));
  const size_t marks = is_triple && text.size() >= open + 6 ? 3 : 1;
  const bool has_escapes =
      prefix == "e" || (step.from.has(Feature::kBackslashEscapes) && !contains(prefix, "r"));
  const Escapes escapes{prefix == "e" || contains(prefix, "b"), step.rules.has("keeps_like_escapes"_w),
                        step.from.has(Feature::kTripleQuotes)};
  for (std::string_view rest = text.substr(open + marks, text.size() - open - 2 * marks); !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '\\' && has_escapes && !rest.empty()) {
      unescape(rest, escapes, out);
      continue;
    }
    if (c == quote && marks == 1 && rest.starts_with(quote)) rest.remove_prefix(1);
    out += c;
  }
  return true;
}

std::optional<std::string> literal_bytes(std::string_view literal, const Step& step) {
  if (literal.starts_with('\'') && literal.find_first_of("'\\", 1) == literal.size() - 1)
    return std::string(string_contents(literal));
  std::string out;
  for (const Token& token : tokenize(literal, step.from)) {
    if (token.kind == TokenKind::kEnd) break;
    if (!append_literal(literal.substr(token.begin, token.end - token.begin), step, out)) return std::nullopt;
  }
  return out;
}

}  // namespace

std::optional<std::string> string_value(std::string_view literal, const Step& step) {
  std::optional<std::string> value = literal_bytes(literal, step);
  if (value && (value->find('\0') != std::string::npos || find_invalid_utf8(*value) != std::string::npos))
    value.reset();
  return value;
}

std::optional<std::string> bytes_as_hexadecimal(std::string_view literal, const Step& step) {
  if (literal[0] == 'x' || literal[0] == 'X') return std::string(string_contents(literal));
  const std::optional<std::string> bytes = literal_bytes(literal, step);
  if (!bytes) return std::nullopt;
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string out;
  for (const char c : *bytes)
    append(out, kDigits[static_cast<uint8_t>(c) >> 4U], kDigits[static_cast<uint8_t>(c) & 15U]);
  return out;
}

std::string quote_string(std::string_view value, const Dialect& dialect) {
  const bool escapes = dialect.has(Feature::kBackslashEscapes);
  std::string out = "'";
  for (const char c : value) {
    if (escapes && (c == '\n' || c == '\r')) {
      out += c == '\n' ? "\\n" : "\\r";
      continue;
    }
    if (c == '\'' || (escapes && c == '\\')) out += escapes ? '\\' : '\'';
    out += c;
  }
  return out + "'";
}

std::string identifier(std::string_view stored, const Step& step) {
  // Between two steps, the case that needs no quotes is lower case.
  const bool is_usual =
      std::ranges::none_of(stored, step.from.folding == Folding::kUpper ? is_lower : is_upper);
  if (is_usual && step.next != nullptr) return identifier_as_written(to_lower(stored), false, step);
  return identifier_as_written(
      stored, !is_usual && (step.next != nullptr || step.to.has(Feature::kCaseSensitive)), step);
}

std::string identifier_as_written(std::string_view name, bool is_quoted, const Step& step) {
  const bool keeps_quotes = is_quoted && (step.next != nullptr || step.to.has(Feature::kCaseSensitive));
  if (!keeps_quotes && is_plain(name) && !is_reserved(name)) return std::string(name);
  return quote_name(is_quoted || !is_plain(name) ? std::string(name) : fold_name(name, step.to), step.to);
}

std::string written_identifier(const Tree& tree, NodeId name, const Step& step) {
  if (!tree[name].has(kQuoted)) return identifier_as_written(tree.text(name), false, step);
  return identifier(spelled_name(tree, name, step.from), step);
}

}  // namespace plait::sql
