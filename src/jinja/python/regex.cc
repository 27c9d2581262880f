#include "jinja/python/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <mutex>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/modules.h"
#include "value/limits.h"
#include "value/scanner.h"

namespace plait::jinja {
namespace {

constexpr size_t kMostRemembered = 512;

[[noreturn]] void throw_invalid(std::string_view pattern, std::string_view cause) {
  throw Error(cat("invalid regular expression ", Value(pattern).repr(), ": ", cause));
}

std::string message_for(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

// Takes any (?aiLmsux) from the start.
int64_t take_inline_flags(Scanner& text) {
  constexpr std::string_view kLetters = "?iLmsux?a";  // At the position of each flag's bit.
  int64_t flags = 0;
  for (Scanner ahead = text; ahead.take("(?"); text = ahead) {
    const std::string_view letters = ahead.take_while("aiLmsux");
    if (letters.empty() || !ahead.take(")")) break;
    for (const char letter : letters) flags |= int64_t{1} << kLetters.find(letter);
  }
  return flags;
}

// After a backslash. A letter that only PCRE2 knows is refused, as Python refuses it.
std::string translate_escape(Scanner& text, bool in_class, std::string_view pattern) {
  if (const char width = text.take_one_of("xuU")) {
    const size_t size = size_t{2} << std::string_view("xuU").find(width);
    const std::string_view digits = text.take_bytes(size);
    if (digits.size() != size) throw_invalid(pattern, cat("incomplete escape \\", width));
    return cat("\\x{", digits, "}");
  }
  if (text.take("v")) return "\\x{b}";
  if (!in_class && text.take("Z")) return "\\z";
  const char letter = text.peek();
  const bool is_letter = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
  if (is_letter && !is_one_of(letter, "abfnrtdDsSwW") && (in_class || !is_one_of(letter, "AB"))) {
    throw_invalid(pattern, cat("bad escape \\", letter));
  }
  return cat("\\", text.take_bytes(1));
}

// After the opening bracket. Python has no [:alpha:] classes.
std::string translate_class(Scanner& text, std::string_view pattern) {
  std::string out = text.take("^") ? "[^" : "[";
  if (text.take("]")) out += "\\]";
  while (!text.done() && text.peek() != ']') {
    if (text.take("\\")) {
      out += translate_escape(text, true, pattern);
    } else {
      append(out, is_one_of(text.peek(), "[:.=") ? "\\" : "", text.peek());
      text.take_bytes(1);
    }
  }
  return out;
}

std::string translate(Scanner text, bool is_verbose, std::string_view pattern) {
  std::string out;
  while (out += text.take_until("\\[{#"), !text.done()) {
    Scanner ahead = text;
    if (text.take("\\")) {
      out += translate_escape(text, false, pattern);
    } else if (text.take("[")) {
      out += translate_class(text, pattern);
    } else if (text.peek() == '#' && (is_verbose || out.ends_with("(?"))) {
      out += text.take_until(out.ends_with("(?") ? ")" : "\n");
    } else if (ahead.take("{,") && (ahead.take_while(kDigits), ahead.take("}"))) {
      append(out, text.take_bytes(1), "0");
    } else {
      out += text.take_bytes(1);
    }
  }
  return out;
}

uint32_t options_for(int64_t flags) {
  uint32_t options = PCRE2_UTF | PCRE2_ALT_CIRCUMFLEX | ((flags & Regex::kAscii) != 0 ? 0 : PCRE2_UCP);
  if ((flags & Regex::kIgnoreCase) != 0) options |= PCRE2_CASELESS;
  if ((flags & Regex::kMultiline) != 0) options |= PCRE2_MULTILINE;
  if ((flags & Regex::kDotAll) != 0) options |= PCRE2_DOTALL;
  if ((flags & Regex::kVerbose) != 0) options |= PCRE2_EXTENDED;
  return options;
}

}  // namespace

Regex::Regex(std::string_view pattern, int64_t flags) : pattern_(pattern), flags_(flags) {
  Scanner text(pattern);
  flags_ |= take_inline_flags(text);
  if ((flags_ & kLocale) != 0) throw_invalid(pattern, "the LOCALE flag cannot be used with text");
  if ((flags_ & kAscii) == 0) flags_ |= kUnicode;
  const std::string translated = translate(text, (flags_ & kVerbose) != 0, pattern);
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  code_ = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.data()), translated.size(),
                        options_for(flags_), &error, &error_offset, nullptr);
  if (code_ == nullptr) throw_invalid(pattern, message_for(error));
  pcre2_pattern_info(code_, PCRE2_INFO_CAPTURECOUNT, &group_count_);
  read_group_names();
}

Regex::~Regex() { pcre2_code_free(code_); }

void Regex::read_group_names() {
  uint32_t count = 0;
  uint32_t entry_size = 0;
  PCRE2_SPTR entry = nullptr;
  pcre2_pattern_info(code_, PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(code_, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
  pcre2_pattern_info(code_, PCRE2_INFO_NAMETABLE, &entry);
  Strings names(group_count_ + 1);
  for (; count > 0; --count, entry += entry_size) {
    names[(size_t{entry[0]} << 8U) | entry[1]] = reinterpret_cast<const char*>(entry + 2);
  }
  for (size_t number = 1; number < names.size(); ++number) {
    if (!names[number].empty()) group_numbers_.set(names[number], number);
  }
}

RegexRef compile_regex(std::string_view pattern, int64_t flags) {
  static std::mutex mutex;
  static StringMap<RegexRef> remembered;
  const std::string key = cat(flags, " ", pattern);
  const std::lock_guard lock(mutex);
  if (const auto found = remembered.find(key); found != remembered.end()) return found->second;
  if (remembered.size() >= kMostRemembered) remembered.clear();
  return remembered.emplace(key, std::make_shared<const Regex>(pattern, flags)).first->second;
}

std::string escape_for_regex(std::string_view text) {
  std::string out;
  for (const char c : text) append(out, is_one_of(c, "()[]{}?*+-|^$\\.&~# \t\n\r\v\f") ? "\\" : "", c);
  return out;
}

bool regex_search(std::string_view pattern, std::string_view text) {
  return Matcher(compile_regex(pattern, 0), text).find(0, Anchor::kNone).has_value();
}

Matcher::Matcher(RegexRef regex, std::string_view text)
    : regex_(std::move(regex)),
      text_(text.empty() ? "" : text),
      data_(pcre2_match_data_create_from_pattern(regex_->code_, nullptr)) {}

Matcher::~Matcher() { pcre2_match_data_free(data_); }

std::optional<Captures> Matcher::run(size_t from, Anchor anchor, bool must_advance) {
  if (from > text_.size()) return std::nullopt;
  uint32_t options = std::exchange(text_is_checked_, true) ? PCRE2_NO_UTF_CHECK : 0;
  if (must_advance) options |= PCRE2_NOTEMPTY_ATSTART;
  if (anchor != Anchor::kNone) options |= PCRE2_ANCHORED;
  if (anchor == Anchor::kBoth) options |= PCRE2_ENDANCHORED;
  const int result = pcre2_match(regex_->code_, reinterpret_cast<PCRE2_SPTR>(text_.data()), text_.size(),
                                 from, options, data_, nullptr);
  if (result == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (result < 0)
    throw Error(
        cat("the regular expression ", Value(regex_->pattern()).repr(), " failed: ", message_for(result)));
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data_);
  Captures captures(regex_->group_count() + 1);
  for (size_t i = 0; i < captures.size(); ++i) captures[i] = {offsets[2 * i], offsets[(2 * i) + 1]};
  return captures;
}

std::vector<Captures> Matcher::find_all(size_t from, size_t most) {
  std::vector<Captures> all;
  for (bool was_empty = false; all.size() < most;) {
    std::optional<Captures> captures = run(from, Anchor::kNone, was_empty);
    if (!captures) break;
    from = captures->front().end;
    was_empty = captures->front().begin == from;
    all.push_back(std::move(*captures));
    check_item_count(all.size());
  }
  return all;
}

}  // namespace plait::jinja
