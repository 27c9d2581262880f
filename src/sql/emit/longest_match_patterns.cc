#include <algorithm>
#include <array>

#include "sql/emit/code_rules.h"

// Between RE2's patterns and PostgreSQL's. Besides spelling, they differ in which match they prefer: RE2 the
// first alternative that fits, and PostgreSQL the longest.
namespace plait::sql {
namespace {

struct Class {
  char letter;
  std::string_view unicode, ascii;
};

constexpr Class kClasses[] = {
    {'d', "0-9", "0-9"}, {'s', R"(\s\v\p{Z})", R"( \t\n\r\f)"}, {'w', R"(\p{L}\p{Nd}_)", "0-9A-Za-z_"}};

struct Rewritten {
  std::string text;
  std::string_view obstacle;
  bool has_choices = false;  // Which match is found may differ, though not whether there is one.
  size_t groups = 0;
};

bool is_letter_or_digit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Whether one alternative may match the start of what a later one does, with nothing after them to decide.
bool may_overlap(const Strings& alternatives, std::string_view following) {
  const bool is_decided = !following.empty() && following.find_first_of("*+?{|)(") != 0 &&
                          following.substr(1).find_first_of("*?{") != 0 && following[0] != '.' &&
                          following[0] != '[';
  const auto start = [](std::string_view text) {
    const size_t end = std::min(text.find_first_of("\\.[(*+?{"), text.size());
    return text.substr(0, end - (end > 0 && text.find_first_of("*?{", end) == end ? 1 : 0));
  };
  for (size_t i = 0; i < alternatives.size() && !is_decided; ++i) {
    for (size_t j = i + 1; j < alternatives.size(); ++j) {
      const std::string_view a = start(alternatives[i]);
      const std::string_view b = start(alternatives[j]);
      if (b.starts_with(a) || (a.starts_with(b) && b.size() < alternatives[j].size())) return true;
    }
  }
  return false;
}

class Rewriter {
 public:
  Rewriter(std::string_view pattern, bool to_re2) : rest_(pattern), to_re2_(to_re2) {}

  Rewritten read() && {
    if (rest_.starts_with("(?i)")) copy(4);
    // That is how PostgreSQL reads a dot anyway.
    dot_takes_all_ = to_re2_ || rest_.starts_with("(?s)");
    if (rest_.starts_with("(?s)")) rest_.remove_prefix(4);
    alternatives();
    if (!rest_.empty()) out_.obstacle = "a parenthesis that closes nothing";
    out_.has_choices = out_.has_choices || (has_greedy_ && has_lazy_);
    return std::move(out_);
  }

 private:
  void copy(size_t count) {
    out_.text += rest_.substr(0, count);
    rest_.remove_prefix(std::min(count, rest_.size()));
  }

  void escape(bool in_brackets) {
    const char letter = rest_.size() > 1 ? rest_[1] : 'q';
    const auto* const found = std::ranges::find(kClasses, static_cast<char>(letter | 32), &Class::letter);
    if (!is_letter_or_digit(letter) || contains("nrtfA", std::string_view(&letter, 1))) return copy(2);
    rest_.remove_prefix(std::min<size_t>(2, rest_.size()));
    if (letter == (to_re2_ ? 'Z' : 'z')) return append(out_.text, to_re2_ ? "\\z" : "\\Z");
    if (found == std::end(kClasses) || (in_brackets && letter != found->letter)) {
      out_.obstacle = "this escape";
    } else {
      append(out_.text,
             in_brackets               ? ""
             : letter == found->letter ? "["
                                       : "[^",
             to_re2_ ? found->unicode : found->ascii, in_brackets ? "" : "]");
    }
  }

  void brackets() {
    copy(rest_.starts_with("[^") ? 2 : 1);
    if (rest_.starts_with(']')) copy(1);
    while (!rest_.empty() && rest_[0] != ']') {
      if (rest_.starts_with("[:digit:]") || rest_.starts_with("[:xdigit:]")) {
        copy(rest_.find(']') + 1);
      } else if (rest_.starts_with("[:")) {
        named_class();
      } else {
        rest_[0] == '\\' ? escape(true) : copy(1);
      }
    }
    copy(1);
  }

  // PostgreSQL's hold every script's letters, and RE2's only ASCII.
  void named_class() {
    static constexpr std::array<std::array<std::string_view, 3>, 5> kNamed = {
        {{"[:alpha:]", R"(\p{L})", "A-Za-z"},
         {"[:alnum:]", R"(\p{L}\p{Nd})", "0-9A-Za-z"},
         {"[:upper:]", R"(\p{Lu})", "A-Z"},
         {"[:lower:]", R"(\p{Ll})", "a-z"},
         {"[:space:]", R"(\s\v\p{Z})", R"( \t\n\r\f\v)"}}};
    const auto* const found =
        std::ranges::find_if(kNamed, [&](const auto& each) { return rest_.starts_with(each[0]); });
    found != kNamed.end() ? void(out_.text += (*found)[to_re2_ ? 1 : 2]) : void(out_.obstacle = "this class");
    rest_.remove_prefix(found != kNamed.end() ? (*found)[0].size() : 2);
  }

  void atom() {
    const char c = rest_[0];
    if (c == '\\') return escape(false);
    if (c == '[') return brackets();
    if (c == '(') {
      const bool captures = !rest_.starts_with("(?");
      if ((!captures && !rest_.starts_with("(?:")) || ++depth_ > kDeepestNesting)
        out_.obstacle = "this kind of group";
      out_.groups += captures ? 1 : 0;
      copy(captures ? 1 : 3);
      alternatives();
      --depth_;
      return copy(1);
    }
    if (c == '.' && !dot_takes_all_) {
      rest_.remove_prefix(1);
      return append(out_.text, "[^\\n]");
    }
    const bool repeats = c == '*' || c == '+' || c == '?' || c == '}';
    const bool is_lazy = repeats && rest_.substr(1).starts_with('?');
    has_lazy_ = has_lazy_ || is_lazy;
    has_greedy_ = has_greedy_ || (repeats && !is_lazy);
    copy(is_lazy ? 2 : 1);
  }

  void alternatives() {
    Strings texts;
    for (bool more = true; more;) {
      const std::string_view start = rest_;
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')' && out_.obstacle.empty()) atom();
      texts.push_back(to_lower(start.substr(0, start.size() - rest_.size())));
      more = rest_.starts_with('|') && out_.obstacle.empty();
      if (more) copy(1);
    }
    for (std::string& text : texts) text = text.substr(std::min(text.find_first_not_of("(^"), text.size()));
    out_.has_choices = out_.has_choices || may_overlap(texts, rest_.substr(rest_.empty() ? 0 : 1));
    if (!out_.obstacle.empty()) rest_ = {};
  }

  std::string_view rest_;
  bool to_re2_;
  bool dot_takes_all_ = false;
  Rewritten out_;
  size_t depth_ = 0;
  bool has_greedy_ = false;
  bool has_lazy_ = false;
};

// Its arguments are the pattern, the options, and 'test' or 'extract'.
Sql rewritten(Emitter& emitter, const Call& call, bool to_re2) {
  const std::string& options = call.arguments[1].value;
  if (options.find_first_not_of("gic") != std::string::npos)
    return emitter.refuse(call.node, cat("The pattern option '", options, "'"));
  Rewritten pattern = Rewriter(call.arguments[0].value, to_re2).read();
  if (pattern.has_choices && call.arguments[2].value == "extract")
    pattern.obstacle = "alternatives, or lazy and greedy parts, among which the engines choose differently";
  if (!pattern.obstacle.empty())
    return emitter.refuse(call.node, cat("The pattern ", call.arguments[0].text),
                          cat("it has ", pattern.obstacle));
  const size_t last = options.find_last_of("ic");
  const bool ignores_case =
      last != std::string::npos && options[last] == 'i' && !pattern.text.starts_with("(?i)");
  return emitter.string_literal(
      cat(ignores_case ? "(?i)" : "", to_re2 && contains(pattern.text, ".") ? "(?s)" : "", pattern.text));
}

}  // namespace

Sql longest_as_re2(Emitter& emitter, const Call& call) { return rewritten(emitter, call, true); }

Sql re2_as_longest(Emitter& emitter, const Call& call) { return rewritten(emitter, call, false); }

Sql group_count(Emitter& emitter, const Call& call) {
  return emitter.integer_literal(static_cast<int64_t>(Rewriter(call.arguments[0].value, true).read().groups));
}

Sql matches_nothing(Emitter& emitter, const Call& call) {
  const Sql& pattern = call.arguments[0];
  return emitter.expand(pattern.is_string_literal() && may_match_nothing(pattern.value) ? "TRUE" : "FALSE",
                        call, {});
}

// SQL's SIMILAR TO, as a pattern of PostgreSQL's.
Sql similar_as_pattern(Emitter& emitter, const Call& call) {
  const std::string& pattern = call.arguments[0].value;
  const std::string& escape = call.arguments[1].value;
  std::string out;
  bool in_brackets = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (escape == std::string_view(&c, 1) && at + 1 < pattern.size()) {
      append(out, '\\', pattern[++at]);
      continue;
    }
    in_brackets = c == '[' || (in_brackets && c != ']');
    const bool is_plain_here = c == '\\' || (!in_brackets && (c == '.' || c == '^' || c == '$'));
    append(out, is_plain_here ? "\\" : "",
           c == '%' && !in_brackets   ? ".*"
           : c == '_' && !in_brackets ? "."
                                      : std::string(1, c));
  }
  return emitter.string_literal(cat("^(?:", out, ")$"));
}

}  // namespace plait::sql
