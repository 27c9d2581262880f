#include "sql/syntax/lexer.h"

#include <algorithm>
#include <array>

namespace plait::sql {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr auto kWordBytes = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) {
    table[c] =
        c >= 128 || c == '_' || c == '$' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  }
  return table;
}();

constexpr bool in_word(char c) { return kWordBytes[static_cast<uint8_t>(c)]; }

class Lexer {
 public:
  Lexer(std::string_view text, const Dialect& dialect)
      : text_(text), dialect_(dialect), data_(text.data()), size_(text.size()) {}

  std::vector<Token> run() {
    tokens_.reserve(size_ / 5 + 2 * kEndTokens);
    while (at_ < size_) next();
    const auto end = static_cast<uint32_t>(size_);
    tokens_.insert(tokens_.end(), kEndTokens, Token{0, end, end});
    return std::move(tokens_);
  }

 private:
  char byte(size_t index) const { return index < size_ ? data_[index] : '\0'; }
  bool has(Feature feature) const { return dialect_.has(feature); }

  void emit(TokenKind kind, size_t end, Key key = 0) {
    if (end == kNotFound) {
      kind = TokenKind::kUnclosed;
      end = size_;
    }
    tokens_.push_back({key, static_cast<uint32_t>(at_), static_cast<uint32_t>(end), 0, kind});
    at_ = end;
  }

  void emit_mark(TokenKind kind, size_t length) { emit(kind, at_ + length, key_of({data_ + at_, length})); }

  void next() {
    const char c = data_[at_];
    const char after = byte(at_ + 1);
    switch (c) {
      case ' ':
      case '\n':
      case '\t':
      case '\r':
      case '\f':
      case '\v':
        do ++at_;
        while (byte(at_) == ' ');
        return;
      case '\'':
        return string(at_, TokenKind::kString, has(Feature::kBackslashEscapes));
      case '"':
        if (has(Feature::kBackquotedNames)) return string(at_, TokenKind::kString, true);
        return emit(TokenKind::kQuotedName, end_of_quotes(at_, false));
      case '`':
        if (!has(Feature::kBackquotedNames)) return emit_mark(TokenKind::kPunctuation, 1);
        return emit(TokenKind::kQuotedName, end_of_quotes(at_, has(Feature::kTripleQuotes)));
      case '(':
      case '[':
      case '{':
        open_.push_back(tokens_.size());
        return emit_mark(TokenKind::kPunctuation, 1);
      case ')':
      case ']':
      case '}':
        return closer(c);
      case ',':
      case ';':
      case '\\':
        return emit_mark(TokenKind::kPunctuation, 1);
      case ':':
        return emit_mark(TokenKind::kPunctuation, after == ':' || after == '=' ? 2 : 1);
      case '.':
        if (is_digit(after) && !follows_name()) return number();
        return emit_mark(TokenKind::kPunctuation, 1);
      case '$':
        return dollar();
      default:
        break;
    }
    if (is_digit(c)) return number();
    if (in_word(c)) return word();
    if (!comment(c, after)) operator_or_parameter(c, after);
  }

  bool follows_name() const {
    if (tokens_.empty() || tokens_.back().end != at_) return false;
    const Token& last = tokens_.back();
    return last.kind == TokenKind::kQuotedName || last.key == "]"_w ||
           (last.kind == TokenKind::kWord && last.key != "select"_w);
  }

  void closer(char c) {
    const char opener = c == ')' ? '(' : static_cast<char>(c - 2);
    if (!open_.empty() && data_[tokens_[open_.back()].begin] == opener) {
      tokens_[open_.back()].to_closer = static_cast<uint32_t>(tokens_.size() - open_.back());
      open_.pop_back();
    }
    emit_mark(TokenKind::kPunctuation, 1);
  }

  bool comment(char c, char after) {
    if ((c == '-' && after == '-') || (c == '#' && has(Feature::kHashComments)) ||
        (c == '/' && after == '/' && has(Feature::kSlashComments))) {
      while (at_ < size_ && data_[at_] != '\n' && data_[at_] != '\r') ++at_;
      return true;
    }
    if (c != '/' || after != '*') return false;
    size_t depth = 1;
    for (size_t i = at_ + 2; i + 1 < size_; ++i) {
      if (data_[i] == '*' && data_[i + 1] == '/') {
        ++i;
        if (--depth > 0) continue;
        at_ = i + 1;
        return true;
      }
      if (data_[i] == '/' && data_[i + 1] == '*' && has(Feature::kNestedComments)) {
        ++depth;
        ++i;
      }
    }
    emit(TokenKind::kUnclosed, kNotFound);
    return true;
  }

  // The bytes of a space that is not ASCII, or of a byte-order mark. 0 for anything else.
  size_t wide_space(size_t index) const {
    const std::string_view rest = text_.substr(index, 3);
    if (rest.starts_with("\xC2\xA0")) return 2;
    const bool general = rest.starts_with("\xE2\x80") && rest.size() == 3 &&
                         (static_cast<uint8_t>(rest[2]) <= 0x8F || rest[2] == '\xAF');
    return general || rest == "\xEF\xBB\xBF" || rest == "\xE3\x80\x80" || rest == "\xE2\x81\x9F" ||
                   rest == "\xE2\x81\xA0"
               ? 3
               : 0;
  }

  void word() {
    Key key = kEmptyKey;
    size_t end = at_;
    for (; end < size_ && in_word(data_[end]); ++end) {
      if ((data_[end] & 0x80) != 0 && wide_space(end) > 0) break;
      key = extend_key(key, data_[end]);
    }
    if (end == at_) {
      at_ += wide_space(at_);
      return;
    }
    if (end - at_ > 2 || !prefixed_string(key, end)) emit(TokenKind::kWord, end, key);
  }

  bool prefixed_string(Key prefix, size_t quote) {
    if (prefix == "u"_w && byte(quote) == '&' && byte(quote + 1) == '\'') {
      string(quote + 1, TokenKind::kString, false);
      return true;
    }
    if (prefix == "u"_w && byte(quote) == '&' && byte(quote + 1) == '"') {
      at_ = quote + 1;
      return true;
    }
    const bool raw_strings = has(Feature::kRawStrings);
    if (prefix == "x"_w && has(Feature::kNumberSuffixes) && byte(quote) == ' ' && byte(quote + 1) == '\'')
      ++quote;
    if (byte(quote) != '\'' && (byte(quote) != '"' || !raw_strings)) return false;
    switch (prefix) {
      case "e"_w:
        string(quote, TokenKind::kString, true);
        return true;
      case "n"_w:
        string(quote, TokenKind::kString, has(Feature::kBackslashEscapes));
        return true;
      case "x"_w:
      case "b"_w:
        string(quote, TokenKind::kBytes, raw_strings);
        return true;
      case "r"_w:
      case "rb"_w:
      case "br"_w:
        // Where strings have triple quotes, a raw one still cannot end in a backslash.
        if (raw_strings) {
          string(quote, prefix == "r"_w ? TokenKind::kString : TokenKind::kBytes,
                 has(Feature::kTripleQuotes));
        }
        return raw_strings;
      default:
        return false;
    }
  }

  size_t end_of_quotes(size_t open, bool escapes) const {
    const char quote = data_[open];
    for (size_t i = open + 1; i < size_; ++i) {
      if (data_[i] == quote && byte(i + 1) != quote) return i + 1;
      if (data_[i] == quote || (escapes && data_[i] == '\\')) ++i;
    }
    return kNotFound;
  }

  void string(size_t open, TokenKind kind, bool escapes) {
    const char quote = data_[open];
    const auto triple = [&](size_t i) {
      return byte(i) == quote && byte(i + 1) == quote && byte(i + 2) == quote;
    };
    if (!has(Feature::kTripleQuotes) || !triple(open)) return emit(kind, end_of_quotes(open, escapes));
    for (size_t i = open + 3; i < size_; i += data_[i] == '\\' ? 2 : 1) {
      if (triple(i)) return emit(kind, i + 3);
    }
    emit(kind, kNotFound);
  }

  size_t end_of_word(size_t index) const {
    while (in_word(byte(index))) ++index;
    return index;
  }

  void dollar() {
    size_t end = at_ + 1;
    if (byte(end) == '{') {
      end = text_.find('}', end);
      return emit(TokenKind::kParameter, end == kNotFound ? end : end + 1);
    }
    while (in_word(byte(end)) && byte(end) != '$') ++end;
    if (byte(end) != '$' || !has(Feature::kDollarQuotes)) return emit(TokenKind::kParameter, end);
    const std::string_view tag = text_.substr(at_, end + 1 - at_);
    const size_t close = text_.find(tag, end + 1);
    emit(TokenKind::kString, close == kNotFound ? close : close + tag.size());
  }

  size_t end_of_digits(size_t index) const {
    while (is_digit(byte(index)) || (byte(index) == '_' && is_digit(byte(index + 1)))) ++index;
    return index;
  }

  void number() {
    const char base = static_cast<char>(byte(at_ + 1) | 32);
    if (data_[at_] == '0' && (base == 'x' || (base == 'b' && is_digit(byte(at_ + 2))))) {
      return emit(TokenKind::kNumber, end_of_word(at_));
    }
    const bool after_dot = !tokens_.empty() && tokens_.back().key == "."_w && tokens_.back().end == at_;
    if (after_dot) return word();
    size_t end = end_of_digits(at_);
    const size_t whole_end = end;
    if (byte(end) == '.') end = end_of_digits(end + 1);
    const size_t sign = byte(end + 1) == '+' || byte(end + 1) == '-' ? 1 : 0;
    if ((byte(end) | 32) == 'e' && is_digit(byte(end + 1 + sign))) end = end_of_digits(end + 1 + sign);
    if (has(Feature::kNumberSuffixes) && in_word(byte(end))) {
      switch (key_of(text_.substr(end, end_of_word(end) - end))) {
        case "l"_w:
        case "s"_w:
        case "y"_w:
        case "d"_w:
        case "f"_w:
        case "bd"_w:
          end = end_of_word(end);
          break;
        default:
          if (end == whole_end) return word();
      }
    }
    emit(TokenKind::kNumber, end);
  }

  // As PostgreSQL reads one: a final + or - is a sign, unless the run has one of the rarer characters.
  size_t free_operator_length() const {
    constexpr size_t kLongest = 63;
    const std::string_view marks = has(Feature::kQuestionParameters) ? "+-*/<>=~!@%^&|" : "+-*/<>=~!@#%^&|?";
    size_t length = 1;
    while (length < kLongest && marks.find(byte(at_ + length)) != kNotFound) {
      const std::string_view pair = text_.substr(at_ + length, 2);
      if (pair == "--" || pair == "/*") break;
      ++length;
    }
    if (length == 1 || text_.substr(at_, length).find_first_of("~!@#%^&|?") != kNotFound) return length;
    while (length > 1 && (data_[at_ + length - 1] == '+' || data_[at_ + length - 1] == '-')) --length;
    return length;
  }

  size_t fixed_operator_length() const {
    for (const std::string_view mark :
         {"<=>", ">>>", "->>", "<=", ">=", "<>", "!=", "==", "||", "|>", "->", "=>", "<<", ">>"}) {
      if (data_[at_] == mark[0] && text_.substr(at_).starts_with(mark)) return mark.size();
    }
    return 1;
  }

  void operator_or_parameter(char c, char after) {
    if (c == '@' && has(Feature::kAtParameters)) {
      return emit(TokenKind::kParameter, end_of_word(at_ + (after == '@' ? 2 : 1)));
    }
    const bool free = has(Feature::kFreeOperators);
    if (c == '?' && has(Feature::kQuestionParameters)) {
      return emit(TokenKind::kParameter, end_of_digits(at_ + 1));
    }
    if (static_cast<uint8_t>(c) < ' ') return emit_mark(TokenKind::kPunctuation, 1);
    emit_mark(TokenKind::kOperator, after == ' ' ? 1
                                    : free       ? free_operator_length()
                                                 : fixed_operator_length());
  }

  std::string_view text_;
  const Dialect& dialect_;
  const char* data_;
  size_t size_;
  size_t at_ = 0;
  std::vector<Token> tokens_;
  std::vector<size_t> open_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, const Dialect& dialect) {
  return Lexer(text, dialect).run();
}

}  // namespace plait::sql
