#include "sql/plan/words.h"

#include <algorithm>

#include "base/secrets.h"
#include "sql/plan/analysis.h"

namespace plait::sql {
namespace {

constexpr size_t kLongestExcerpt = 100;

std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

}  // namespace

std::vector<std::string_view> split_script(std::string_view script, const Dialect& dialect) {
  std::vector<std::string_view> statements;
  Words words(script, dialect);
  while (!words.at_end()) {
    if (const std::string_view statement = words.until(";"); !statement.empty())
      statements.push_back(statement);
    words.eat(";");
  }
  return statements;
}

Words::Words(std::string_view text, const Dialect& dialect)
    : text_(text), dialect_(dialect), tokens_(tokenize(text, dialect)) {}

size_t Words::match(std::string_view phrases) const {
  while (!phrases.empty()) {
    std::string_view phrase = take_part(phrases, '|');
    for (size_t count = 0; token(count).key == key_of(take_part(phrase, ' ')); ++count) {
      if (phrase.empty()) return count + 1;
    }
  }
  return 0;
}

bool Words::eat(std::string_view phrases) {
  const size_t count = match(phrases);
  at_ += count;
  return count > 0;
}

void Words::expect(std::string_view phrases) {
  if (!eat(phrases)) fail(to_upper(phrases.substr(0, phrases.find('|'))));
}

void Words::fail(std::string_view wanted) const {
  throw Error(ErrorKind::kDatabase, cat("Expected ", wanted, at_end() ? " at the end" : " at ", spelling(),
                                        " in `", abridged(text_), "`."));
}

void Words::skip() {
  if (!at_end()) at_ += token().to_closer + 1;
}

std::string_view Words::until(std::string_view phrases) {
  const size_t first = at_;
  while (!at_end() && !at(phrases)) skip();
  if (at_ == first) return {};
  return text_.substr(tokens_[first].begin, tokens_[at_ - 1].end - tokens_[first].begin);
}

std::string_view Words::rest() const { return at_end() ? std::string_view() : text_.substr(token().begin); }

// A comma may also stand between the angle brackets of a type.
std::vector<std::string_view> Words::comma_list() {
  std::vector<std::string_view> items;
  while (!at_end()) {
    const uint32_t begin = token().begin;
    for (ptrdiff_t depth = 0; !at_end() && (depth > 0 || !at(",")); skip()) {
      const bool opens = at("array <|struct <|map <");
      if (opens) skip();
      if (token().kind == TokenKind::kOperator && (opens || depth > 0))
        depth += std::ranges::count(spelling(), '<') - std::ranges::count(spelling(), '>');
    }
    if (tokens_[at_ - (at_ > 0 ? 1 : 0)].end > begin)
      items.push_back(text_.substr(begin, tokens_[at_ - (at_ > 0 ? 1 : 0)].end - begin));
    eat(",");
  }
  return items;
}

std::string_view Words::bracketed() {
  if (!at("(") || token().to_closer == 0) fail("a pair of brackets");
  const std::string_view inside = text_.substr(token().end, token(token().to_closer).begin - token().end);
  skip();
  return inside;
}

std::string Words::name() {
  const std::string_view text = spelling();
  if (token().kind == TokenKind::kWord) {
    ++at_;
    return fold_name(text, dialect_);
  }
  if (token().kind != TokenKind::kQuotedName) fail("a name");
  ++at_;
  const std::string inner = replace_all(text.substr(1, text.size() - 2), cat(text[0], text[0]), cat(text[0]));
  return dialect_.has(Feature::kCaseSensitive) ? std::string(dialect_.kept_part(inner))
                                               : fold_name(inner, dialect_);
}

Strings Words::path() {
  const bool is_dashed = dialect_.has(Feature::kDashedTableNames);
  Strings parts;
  do {
    std::string part = name();
    // A number takes the dot after it, as in project-1.dataset.
    while (is_dashed && !at_end() && token().begin == tokens_[at_ - 1].end && !at(".|,|(|)|;")) {
      part += spelling();
      ++at_;
    }
    for (std::string& piece : is_dashed ? split(part, '.') : Strings{part}) parts.push_back(std::move(piece));
  } while (eat("."));
  return parts;
}

std::string abridged(std::string_view statement) {
  std::string text = mask_secrets(std::string(statement));
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  Strings words = split(text, ' ');
  std::erase(words, "");
  text = join(words, " ");
  return text.size() <= kLongestExcerpt ? text : text.substr(0, text.rfind(' ', kLongestExcerpt)) + " ...";
}

}  // namespace plait::sql
