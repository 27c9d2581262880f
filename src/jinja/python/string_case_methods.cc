#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "value/unicode.h"

// The methods of str that need Unicode's tables: changes of case, and tests of each character's class.
namespace plait::jinja {
namespace {

using CodePoint = utf8proc_int32_t;
using CodePoints = std::vector<CodePoint>;

constexpr CodePoint kCapitalSigma = 0x3A3;
constexpr CodePoint kFinalSigma = 0x3C2;
constexpr CodePoint kDottedCapitalI = 0x130;

CodePoints decode(const Value& self) {
  const std::string_view text = self.as_string();
  CodePoints points;
  for (size_t offset = 0; offset < text.size();)
    points.push_back(static_cast<CodePoint>(next_code_point(text, offset)));
  return points;
}

void put(std::string& out, CodePoint c) { append_code_point(out, static_cast<char32_t>(c)); }

bool in_categories(CodePoint c, utf8proc_category_t first, utf8proc_category_t last) {
  return utf8proc_category(c) >= first && utf8proc_category(c) <= last;
}

bool is_letter(CodePoint c) { return in_categories(c, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO); }
bool is_title(CodePoint c) { return utf8proc_category(c) == UTF8PROC_CATEGORY_LT; }
bool is_upper(CodePoint c) {
  return utf8proc_category(c) == UTF8PROC_CATEGORY_LU || (!is_title(c) && utf8proc_tolower(c) != c);
}
bool is_lower(CodePoint c) {
  return utf8proc_category(c) == UTF8PROC_CATEGORY_LL || c == U'ª' || c == U'º' ||
         (!is_title(c) && utf8proc_toupper(c) != c);
}
bool is_cased(CodePoint c) { return is_lower(c) || is_upper(c) || is_title(c); }
bool is_decimal(CodePoint c) { return utf8proc_category(c) == UTF8PROC_CATEGORY_ND; }
bool is_alphanumeric(CodePoint c) {
  return is_letter(c) || in_categories(c, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}
bool is_space(CodePoint c) { return is_unicode_space(static_cast<char32_t>(c)); }

bool is_numeric(CodePoint c) {
  constexpr std::u32string_view kHanNumerals = U"零一二三四五六七八九十百千万萬億兆";
  return in_categories(c, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO) ||
         kHanNumerals.find(static_cast<char32_t>(c)) != std::u32string_view::npos;
}

CodePoints decomposed(CodePoint c, int options) {
  CodePoints points(20);
  int boundary = 0;
  points.resize(static_cast<size_t>(utf8proc_decompose_char(
      c, points.data(), std::ssize(points), static_cast<utf8proc_option_t>(options), &boundary)));
  return points;
}

// Superscripts and circled digits count, but fractions do not.
bool is_digit(CodePoint c) {
  if (utf8proc_category(c) != UTF8PROC_CATEGORY_NO) return is_decimal(c);
  const CodePoints plain = decomposed(c, UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE);
  return plain.size() == 1 && is_decimal(plain[0]);
}

// A letter with no capital of its own, such as ß or a ligature, becomes the capitals of what it folds to.
CodePoints letters_to_raise(CodePoint c) {
  CodePoints folded = c < 0x80 || is_upper(c) ? CodePoints() : decomposed(c, UTF8PROC_CASEFOLD);
  return folded.size() > 1 ? folded : CodePoints{c};
}

void put_upper(std::string& out, CodePoint c) {
  for (const CodePoint letter : letters_to_raise(c)) put(out, utf8proc_toupper(letter));
}

void put_title(std::string& out, CodePoint c) {
  bool is_first = true;
  for (const CodePoint letter : letters_to_raise(c)) {
    put(out, is_first ? utf8proc_totitle(letter) : letter);
    is_first = is_first && !is_cased(letter);
  }
}

bool ends_word(const CodePoints& text, size_t index) {
  const auto is_ignored = [](CodePoint c) {
    return c == '\'' || c == '.' || c == ':' ||
           in_categories(c, UTF8PROC_CATEGORY_LM, UTF8PROC_CATEGORY_LM) ||
           utf8proc_category(c) == UTF8PROC_CATEGORY_MN || utf8proc_category(c) == UTF8PROC_CATEGORY_SK;
  };
  const auto here = text.begin() + static_cast<ptrdiff_t>(index);
  const auto before = std::find_if_not(std::make_reverse_iterator(here), text.rend(), is_ignored);
  const auto after = std::find_if_not(here + 1, text.end(), is_ignored);
  return before != text.rend() && is_cased(*before) && (after == text.end() || !is_cased(*after));
}

void put_lower(std::string& out, const CodePoints& text, size_t index) {
  const CodePoint c = text[index];
  put(out, c == kCapitalSigma && ends_word(text, index) ? kFinalSigma : utf8proc_tolower(c));
  if (c == kDottedCapitalI) out += "\u0307";
}

enum class Case : uint8_t { kLower, kUpper, kTitle, kFolded, kKept };

template <typename Choose>
Value recase(const Value& self, const Args& args, const Choose& choose) {
  args.allow("a change of case", {});
  const CodePoints text = decode(self);
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    switch (choose(text, i)) {
      case Case::kLower:
        put_lower(out, text, i);
        break;
      case Case::kUpper:
        put_upper(out, text[i]);
        break;
      case Case::kTitle:
        put_title(out, text[i]);
        break;
      case Case::kFolded:
        for (const CodePoint folded : decomposed(text[i], UTF8PROC_CASEFOLD)) put(out, folded);
        break;
      case Case::kKept:
        put(out, text[i]);
        break;
    }
  }
  return out;
}

template <Case Wanted>
Value all_in_case(const Value& self, const Args& args) {
  const std::string_view text = self.as_string();
  if (args.positional.empty() && is_ascii(text))
    return Wanted == Case::kUpper ? to_upper(text) : to_lower(text);
  return recase(self, args, [](const CodePoints& /*text*/, size_t /*index*/) { return Wanted; });
}

Value capitalize(const Value& self, const Args& args) {
  return recase(self, args,
                [](const CodePoints& /*text*/, size_t i) { return i == 0 ? Case::kTitle : Case::kLower; });
}

Value title(const Value& self, const Args& args) {
  return recase(self, args, [](const CodePoints& text, size_t i) {
    return i > 0 && is_cased(text[i - 1]) ? Case::kLower : Case::kTitle;
  });
}

Value swap_case(const Value& self, const Args& args) {
  return recase(self, args, [](const CodePoints& text, size_t i) {
    if (is_upper(text[i])) return Case::kLower;
    return is_lower(text[i]) ? Case::kUpper : Case::kKept;
  });
}

template <bool (*Test)(CodePoint)>
Value is_all(const Value& self, const Args& /*args*/) {
  return self.truthy() && std::ranges::all_of(decode(self), Test);
}

template <bool (*Test)(CodePoint)>
Value are_all_cased(const Value& self, const Args& /*args*/) {
  CodePoints text = decode(self);
  std::erase_if(text, [](CodePoint c) { return !is_cased(c); });
  return !text.empty() && std::ranges::all_of(text, Test);
}

Value is_titled(const Value& self, const Args& /*args*/) {
  const CodePoints text = decode(self);
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_cased(text[i]) && is_lower(text[i]) != (i > 0 && is_cased(text[i - 1]))) return false;
  }
  return std::ranges::any_of(text, is_cased);
}

Value is_identifier(const Value& self, const Args& /*args*/) {
  const CodePoints text = decode(self);
  const auto starts = [](CodePoint c) {
    return c == '_' || is_letter(c) || utf8proc_category(c) == UTF8PROC_CATEGORY_NL;
  };
  const auto continues = [&](CodePoint c) {
    return starts(c) || is_decimal(c) || in_categories(c, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_MC) ||
           utf8proc_category(c) == UTF8PROC_CATEGORY_PC;
  };
  return !text.empty() && starts(text[0]) && std::ranges::all_of(text, continues);
}

Value is_all_printable(const Value& self, const Args& /*args*/) {
  return std::ranges::all_of(decode(self),
                             [](CodePoint c) { return is_printable(static_cast<char32_t>(c)); });
}

constexpr auto kMethods = std::to_array<BuiltinMethod>({
    {"lower", all_in_case<Case::kLower>},
    {"upper", all_in_case<Case::kUpper>},
    {"casefold", all_in_case<Case::kFolded>},
    {"capitalize", capitalize},
    {"title", title},
    {"swapcase", swap_case},
    {"isalpha", is_all<is_letter>},
    {"isalnum", is_all<is_alphanumeric>},
    {"isdecimal", is_all<is_decimal>},
    {"isdigit", is_all<is_digit>},
    {"isnumeric", is_all<is_numeric>},
    {"isspace", is_all<is_space>},
    {"islower", are_all_cased<is_lower>},
    {"isupper", are_all_cased<is_upper>},
    {"istitle", is_titled},
    {"isidentifier", is_identifier},
    {"isprintable", is_all_printable},
    {"isascii", [](const Value& self, const Args&) { return Value(is_ascii(self.as_string())); }},
});

}  // namespace

std::span<const BuiltinMethod> string_case_methods() { return kMethods; }

}  // namespace plait::jinja
