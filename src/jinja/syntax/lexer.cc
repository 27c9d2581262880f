#include "jinja/syntax/lexer.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/syntax/characters.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_digit_in(char c, int base) {
  const char lower = static_cast<char>(c | 0x20);
  if (base == 16 && lower >= 'a' && lower <= 'f') return true;
  return is_digit(c) && c - '0' < base;
}

class Lexer {
 public:
  explicit Lexer(const SourceSlice& source)
      : file_(source.file), text_(std::string_view(file_->text).substr(0, source.end)), at_(source.begin) {
    // Jinja drops one line end at the end of a template.
    if (text_.size() > at_ && text_.ends_with('\n')) text_.remove_suffix(1);
    if (text_.size() > at_ && text_.ends_with('\r')) text_.remove_suffix(1);
    tokens_.reserve(16 + ((text_.size() - at_) / 8));
  }

  std::vector<Token> run(SourceForm form) {
    if (form == SourceForm::kExpression) read_code('\0');
    while (at_ < text_.size()) read_text_and_markup();
    add(TokenKind::kEnd, text_.size(), text_.size());
    return std::move(tokens_);
  }

 private:
  char peek(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool has(size_t at, std::string_view word) const {
    return at <= text_.size() && text_.substr(at).starts_with(word);
  }
  size_t skip_sign(size_t at) const { return peek(at) == '-' || peek(at) == '+' ? at + 1 : at; }

  void add(TokenKind kind, size_t begin, size_t end) {
    tokens_.push_back({kind, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)});
  }
  void take(TokenKind kind, size_t end) {
    add(kind, at_, end);
    at_ = end;
  }
  [[noreturn]] void fail(std::string message, size_t at) const {
    throw Error(ErrorKind::kCompilation, std::move(message), {file_, static_cast<uint32_t>(at), 0});
  }

  void take_text_before(size_t open) {
    const size_t end = peek(open + 2) == '-' ? skip_spaces_backward(text_, at_, open) : open;
    if (end > at_) add(TokenKind::kText, at_, end);
    at_ = open;
  }

  void read_text_and_markup() {
    const size_t open = find_markup(text_, at_);
    take_text_before(open);
    if (open == text_.size()) return;
    const char kind = text_[open + 1];
    if (kind == '#') {
      skip_comment();
    } else if (kind == '{') {
      take(TokenKind::kPrintBegin, skip_sign(open + 2));
      read_code('}');
    } else if (const size_t end = match_bare_tag(open, "raw"); end != kNowhere) {
      at_ = end;
      read_raw(open);
    } else {
      take(TokenKind::kTagBegin, skip_sign(open + 2));
      read_code('%');
    }
  }

  void skip_comment() {
    const size_t content = skip_sign(at_ + 2);
    const size_t close = text_.find("#}", content);
    if (close == kNowhere) {
      if (content < text_.size()) fail("Missing end of comment tag", at_);
      at_ = content;
      return;
    }
    at_ = close > content && text_[close - 1] == '-' ? skip_spaces(text_, close + 2) : close + 2;
  }

  // Where the text after `{% name %}` starts, if that tag opens at `open`.
  size_t match_bare_tag(size_t open, std::string_view name) const {
    size_t at = skip_spaces(text_, skip_sign(open + 2));
    if (!has(at, name)) return kNowhere;
    at = skip_spaces(text_, at + name.size());
    if (has(at, "-%}")) return skip_spaces(text_, at + 3);
    if (name == "endraw" && has(at, "+%}")) return at + 3;
    return has(at, "%}") ? at + 2 : kNowhere;
  }

  void read_raw(size_t opened_at) {
    for (size_t open = text_.find("{%", at_); open != kNowhere; open = text_.find("{%", open + 1)) {
      if (const size_t end = match_bare_tag(open, "endraw"); end != kNowhere) {
        take_text_before(open);
        at_ = end;
        return;
      }
    }
    if (at_ < text_.size()) fail("Missing end of raw directive", opened_at);
  }

  // `closer` is the character before the final brace.
  void read_code(char closer) {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\n') {
        ++at_;
      } else if (is_digit(c)) {
        read_number();
      } else if (is_ascii_word(c)) {
        read_name();
      } else if (c == '\'' || c == '"') {
        const size_t end = find_string_end(text_, at_);
        if (end == kNowhere) fail("This string has no closing quote", at_);
        take(TokenKind::kString, end);
      } else if (closer != '\0' && brackets_.empty() && read_closer(closer)) {
        return;
      } else if (!read_operator(c)) {
        read_other();
      }
    }
  }

  bool read_closer(char closer) {
    const char sign = text_[at_];
    const size_t close = sign == '-' || (sign == '+' && closer == '%') ? at_ + 1 : at_;
    if (peek(close) != closer || peek(close + 1) != '}') return false;
    take(closer == '%' ? TokenKind::kTagEnd : TokenKind::kPrintEnd, close + 2);
    if (sign == '-') at_ = skip_spaces(text_, at_);
    return true;
  }

  void read_other() {
    if (const size_t size = space_size(text_, at_)) {
      at_ += size;
    } else if (word_character_size(text_, at_) > 0) {
      read_name();
    } else {
      size_t end = at_;
      std::string character;
      append_code_point(character, next_code_point(text_, end));
      fail(cat("unexpected char '", character, "'"), at_);
    }
  }

  void read_name() {
    size_t end = at_;
    while (true) {
      while (is_ascii_word(peek(end))) ++end;
      const size_t size = static_cast<unsigned char>(peek(end)) < 0x80 ? 0 : name_character_size(text_, end);
      if (size == 0) break;
      end += size;
    }
    take(TokenKind::kName, end);
  }

  // Passes digits, each of which may have one underscore before it.
  size_t skip_digits(size_t at, int base) const {
    while (true) {
      const size_t digit = peek(at) == '_' ? at + 1 : at;
      if (!is_digit_in(peek(digit), base)) return at;
      at = digit + 1;
    }
  }

  void read_number() {
    const size_t whole = skip_digits(at_, 10);
    size_t end = whole;
    if (peek(end) == '.' && is_digit(peek(end + 1))) end = skip_digits(end + 1, 10);
    if ((peek(end) | 0x20) == 'e' && is_digit(peek(skip_sign(end + 1))))
      end = skip_digits(skip_sign(end + 1), 10);
    // `a.0.1` is two subscripts.
    if (end > whole && (at_ == 0 || text_[at_ - 1] != '.')) {
      take(TokenKind::kFloat, end);
    } else {
      take(TokenKind::kInteger, text_[at_] == '0' ? end_of_zero_led_integer() : whole);
    }
  }

  size_t end_of_zero_led_integer() const {
    const char prefix = static_cast<char>(peek(at_ + 1) | 0x20);
    for (const auto& [letter, base] : {std::pair('b', 2), std::pair('o', 8), std::pair('x', 16)}) {
      if (prefix == letter && skip_digits(at_ + 2, base) > at_ + 2) return skip_digits(at_ + 2, base);
    }
    return skip_digits(at_, 1);
  }

  bool take_one(TokenKind kind) {
    take(kind, at_ + 1);
    return true;
  }
  bool take_longest(TokenKind one, char second, TokenKind two) {
    if (peek(at_ + 1) != second) return take_one(one);
    take(two, at_ + 2);
    return true;
  }
  bool open_bracket(TokenKind kind, char closer) {
    brackets_ += closer;
    return take_one(kind);
  }
  bool close_bracket(TokenKind kind, char closer) {
    if (brackets_.empty()) fail(cat("unexpected '", closer, "'"), at_);
    if (brackets_.back() != closer)
      fail(cat("unexpected '", closer, "', expected '", brackets_.back(), "'"), at_);
    brackets_.pop_back();
    return take_one(kind);
  }

  bool read_operator(char c) {
    using enum TokenKind;
    // clang-format off
    switch (c) {
      case '+': return take_one(kPlus);
      case '-': return take_one(kMinus);
      case '%': return take_one(kPercent);
      case '~': return take_one(kTilde);
      case '.': return take_one(kDot);
      case ':': return take_one(kColon);
      case '|': return take_one(kPipe);
      case ',': return take_one(kComma);
      case ';': return take_one(kSemicolon);
      case '*': return take_longest(kStar, '*', kDoubleStar);
      case '/': return take_longest(kSlash, '/', kDoubleSlash);
      case '=': return take_longest(kAssign, '=', kEqual);
      case '<': return take_longest(kLess, '=', kLessEqual);
      case '>': return take_longest(kGreater, '=', kGreaterEqual);
      case '!': return peek(at_ + 1) == '=' && take_longest(kNotEqual, '=', kNotEqual);
      case '(': return open_bracket(kOpenParenthesis, ')');
      case '[': return open_bracket(kOpenBracket, ']');
      case '{': return open_bracket(kOpenBrace, '}');
      case ')': return close_bracket(kCloseParenthesis, c);
      case ']': return close_bracket(kCloseBracket, c);
      case '}': return close_bracket(kCloseBrace, c);
      default: return false;
    }
    // clang-format on
  }

  const SourceRef& file_;
  std::string_view text_;
  size_t at_;
  std::string brackets_;  // The closers that are due.
  std::vector<Token> tokens_;
};

uint32_t read_code_point(std::string_view text, size_t& at, int base, size_t most_digits) {
  uint32_t code_point = 0;
  for (size_t count = 0; count < most_digits; ++count, ++at) {
    if (at == text.size() || !is_digit_in(text[at], base)) {
      if (base == 16)
        throw Error(cat("This string has an escape with fewer than ", most_digits, " hex digits"));
      break;
    }
    const int digit = is_digit(text[at]) ? text[at] - '0' : (text[at] | 0x20) - 'a' + 10;
    code_point = (code_point * static_cast<uint32_t>(base)) + static_cast<uint32_t>(digit);
  }
  if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF)) {
    throw Error("This string has an escape that is not a Unicode character");
  }
  return code_point;
}

size_t skip_line_end(std::string_view text, size_t at) { return at + (text.substr(at, 2) == "\r\n" ? 2 : 1); }

// `at` is just after the backslash.
size_t append_escape(std::string& out, std::string_view text, size_t at) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char c = text[at];
  if (c == '\n' || c == '\r') return skip_line_end(text, at);
  if (static_cast<unsigned char>(c) >= 0x80) {
    // Jinja spells such a character as an escape before it decodes, and this backslash cancels that one's.
    append_python_escape(out, next_code_point(text, at));
    return at;
  }
  if (const size_t index = kLetters.find(c); index != kNowhere) {
    out += kMeanings[index];
    return at + 1;
  }
  if (const size_t width = std::string_view("xuU").find(c); width != kNowhere) {
    append_code_point(out, read_code_point(text, ++at, 16, size_t{2} << width));
  } else if (is_digit_in(c, 8)) {
    append_code_point(out, read_code_point(text, at, 8, 3));
  } else if (c == 'N') {
    throw Error("The escape \\N{name} is not supported. Write the character itself, or \\u and its number");
  } else {
    out += '\\';
  }
  return at;
}

}  // namespace

std::vector<Token> tokenize(const SourceSlice& source, SourceForm form) { return Lexer(source).run(form); }

size_t find_markup(std::string_view text, size_t from) {
  for (size_t open = text.find('{', from); open < text.size() - 1 && open != kNowhere;
       open = text.find('{', open + 1)) {
    const char next = text[open + 1];
    if (next == '{' || next == '%' || next == '#') return open;
  }
  return text.size();
}

size_t find_string_end(std::string_view text, size_t at) {
  const char quote = text[at];
  for (++at; at < text.size(); ++at) {
    if (text[at] == quote) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return kNowhere;
}

void append_unescaped(std::string& out, std::string_view content) {
  for (size_t at = 0; at < content.size();) {
    if (content[at] == '\\') {
      at = append_escape(out, content, at + 1);
    } else if (content[at] == '\r') {
      out += '\n';
      at = skip_line_end(content, at);
    } else {
      out += content[at++];
    }
  }
}

}  // namespace plait::jinja
