#include <algorithm>
#include <array>

#include "sql/emit/java_rules.h"

// Java's regular expressions, as RE2's.
namespace plait::sql {
namespace {

constexpr std::string_view kLineEnds = R"(\n\r\x{85}\x{2028}\x{2029})";
constexpr std::string_view kLastLineEnd = R"(\r\n|[\n\r\x{85}\x{2028}\x{2029}]|)";
constexpr std::string_view kBlanks = R"( \t\xA0\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000})";

constexpr std::string_view kLookAround = "look-around, atomic groups, or flags other than i and s";

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 128; }

// Java's $ also matches before a last line ending. Outside all groups, that ending gets a group of its own.
struct Pattern {
  std::string text;
  std::string_view last_line_end = kLastLineEnd;
  std::string lack;                  // What RE2 has no form of.
  std::vector<size_t> groups = {0};  // RE2's number for each of Java's.
  std::vector<size_t> ending_groups;
  bool has_inner_end = false;  // A $ that is right only where the text has no last line ending.
  bool has_choice = false;     // Outside all groups.
  bool needs_ascii = false;    // RE2 would not know the other letters.
  // A look-behind at its start and a look-ahead at its end are matched as plain text, of so many bytes.
  size_t before = 0, after = 0;
};

class Reader {
 public:
  Reader(std::string_view text, bool captures_endings, bool is_joni = false)
      : rest_(text), captures_endings_(captures_endings), is_joni_(is_joni) {}

  Pattern read() {
    if (is_joni_) pattern_.last_line_end = R"(\n|)";
    choices(0);
    if (pattern_.before + pattern_.after > 0 && pattern_.has_choice) lack(kLookAround);
    if (!rest_.empty()) lack("an unmatched parenthesis");
    if (ignores_case_ && !std::ranges::all_of(pattern_.text, is_ascii))
      lack("(?i) with letters outside ASCII");
    return std::move(pattern_);
  }

 private:
  bool eat(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_through(std::string_view end) {
    const std::string_view taken = take(rest_.find(end));
    eat(end);
    return taken;
  }

  void lack(std::string_view what) {
    if (pattern_.lack.empty()) pattern_.lack = what;
    rest_ = {};
  }

  void write(std::string_view text) { pattern_.text += text; }

  void choices(size_t depth) {
    while (!rest_.empty() && !rest_.starts_with(')')) {
      if (eat("|")) {
        write("|");
        pattern_.has_choice = pattern_.has_choice || depth == 0;
      } else {
        atom(depth);
        repetition();
      }
    }
  }

  void repetition() {
    if (rest_.empty() || !contains("*+?{", rest_.substr(0, 1))) return;
    write(rest_[0] == '{' ? cat(take_through("}"), "}") : std::string(take(1)));
    if (eat("?")) write("?");
    if (eat("+")) lack("a possessive quantifier");
  }

  void atom(size_t depth) {
    if (depth == 0 && pattern_.text.empty() && eat("(?<=")) return look_behind();
    if (depth == 0 && eat("(?=")) return look_ahead();
    if (eat("(")) return group(depth);
    if (eat("\\")) return escape(false);
    if (eat("$")) return line_end(depth);
    if (eat("[")) {
      character_class();
    } else if (eat(".")) {
      write(dot_is_all_ ? "(?s:.)" : cat("[^", is_joni_ ? "\\n" : kLineEnds, "]"));
    } else if (rest_.starts_with('{')) {
      lack("a { that repeats nothing");
    } else {
      do write(take(1));
      while (!rest_.empty() && (rest_[0] & 0xC0) == 0x80);
    }
  }

  void line_end(size_t depth) {
    if (depth > 0 || !(rest_.empty() || rest_.starts_with('|'))) {
      pattern_.has_inner_end = true;
    } else {
      if (captures_endings_) pattern_.ending_groups.push_back(++groups_);
      write(cat(captures_endings_ ? "(" : "(?:", pattern_.last_line_end, ")"));
    }
    write("$");
  }

  // Of one length, so that the first match is the same with it as without.
  void look_behind() {
    while (!rest_.empty() && !contains("()|*+?{$", rest_.substr(0, 1))) atom(1);
    if (!eat(")") || rest_.find_first_of("*+?{") == 0) lack(kLookAround);
    pattern_.before = pattern_.text.size();
  }

  void look_ahead() {
    const size_t start = pattern_.text.size();
    write("(?:");
    choices(1);
    write(")");
    if (!eat(")") || !rest_.empty()) lack(kLookAround);
    pattern_.after = pattern_.text.size() - start;
  }

  void group(size_t depth) {
    if (depth > 100) lack("so many nested groups");
    const bool dot_was_all = dot_is_all_;
    const bool is_named = rest_.starts_with("?<") && !rest_.starts_with("?<=") && !rest_.starts_with("?<!");
    if (is_named) take_through(">");
    if (is_named || !eat("?")) {
      pattern_.groups.push_back(++groups_);
      write("(");
    } else {
      const std::string_view flags = take(rest_.find_first_not_of("is"));
      ignores_case_ = ignores_case_ || contains(flags, "i");
      dot_is_all_ = dot_is_all_ || contains(flags, "s");
      const std::string_view kept = contains(flags, "i") ? "i" : "";
      if (eat(")")) {
        if (!kept.empty()) write("(?i)");
        return;
      }
      if (!eat(":")) lack(kLookAround);
      write(cat("(?", kept, ":"));
    }
    choices(depth + 1);
    if (!eat(")")) lack("an unmatched parenthesis");
    write(")");
    dot_is_all_ = dot_was_all;
  }

  void character_class() {
    write(eat("^") ? "[^" : "[");
    if (eat("]")) write("\\]");
    while (!eat("]")) {
      if (rest_.empty() || rest_.starts_with('[') || rest_.starts_with("&&"))
        return lack("nested or unclosed classes");
      eat("\\") ? escape(true) : write(take(1));
    }
    write("]");
  }

  void named_class(bool is_negated, bool in_class) {
    static constexpr std::string_view kPosix =
        " Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space ";
    const std::string_view name = eat("{") ? take_through("}") : take(1);
    if (contains(kPosix, cat(' ', name, ' '))) {
      pattern_.needs_ascii = pattern_.needs_ascii || (is_joni_ && name != "ASCII");
      write(cat(in_class ? "" : "[", is_negated ? "[:^" : "[:", to_lower(name), in_class ? ":]" : ":]]"));
    } else if (name.size() <= 2 && !name.starts_with('C') && !ignores_case_) {
      write(cat(is_negated ? "\\P{" : "\\p{", name, "}"));
    } else {
      lack(cat("\\p{", name, "}"));
    }
  }

  void escape(bool in_class) {
    const std::string_view letter = take(1);
    const auto members = [&](std::string_view set) {
      write(in_class ? std::string(set) : cat('[', set, ']'));
    };
    if (letter.empty()) {
      lack("a last backslash");
    } else if (letter == "s" || letter == "S") {
      members(letter == "s" ? "[:space:]" : "[:^space:]");
    } else if (letter == "h") {
      members(kBlanks);
    } else if (letter == "p" || letter == "P") {
      named_class(letter == "P", in_class);
    } else if (letter == "u" && !rest_.starts_with('d') && !rest_.starts_with('D')) {
      write(cat("\\x{", take(4), "}"));
    } else if (letter == "x") {
      write(eat("{") ? cat("\\x{", take_through("}"), "}") : cat("\\x", take(2)));
    } else if (letter == "Q" && !in_class) {
      write(cat("\\Q", take_through("\\E"), "\\E"));
    } else if (!is_ascii(letter[0])) {
      write(letter);
    } else if (std::isalnum(letter[0]) == 0 || contains(in_class ? "dDwWtnrfa" : "dDwWtnrfabBAz", letter)) {
      write(cat('\\', letter));
    } else {
      lack(cat('\\', letter));
    }
    pattern_.needs_ascii = pattern_.needs_ascii || (is_joni_ && contains("bB", letter));
  }

  std::string_view rest_;
  const bool captures_endings_;
  const bool is_joni_;  // Only \n ends a line, and \b and \p{Alpha} know every script.
  Pattern pattern_;
  size_t groups_ = 0;
  bool ignores_case_ = false;
  bool dot_is_all_ = false;
};

// What a look-around has taken is lost to a later match, so only the first can have one.
enum class Use : uint8_t { kFirstMatch, kEachMatch, kReplacement };

Pattern pattern_of(const Emitter& emitter, const Call& call, Use use) {
  Pattern pattern =
      Reader(call.arguments[1].value, use == Use::kReplacement, emitter.step().rules.has("joni_patterns"_w))
          .read();
  if (use != Use::kFirstMatch && pattern.before + pattern.after > 0) pattern.lack = kLookAround;
  return pattern;
}

// `body` has the text as $1, the pattern as $2 and `extra` as $3.
Sql with_pattern(Emitter& emitter, const Call& call, const Pattern& pattern, std::string_view body,
                 Sql extra = {}) {
  if (!pattern.lack.empty())
    return emitter.refuse(call.node, cat("The pattern ", call.arguments[1].text),
                          cat("it has ", pattern.lack));
  Sql text = call.arguments[0];
  if (pattern.needs_ascii) {
    text = emitter.expand(
        "CASE WHEN strlen($1) > length($1) THEN @raise('plait can match this pattern only in ASCII text') "
        "ELSE $1 END",
        call, {text});
  }
  if (pattern.has_inner_end) {
    text = emitter.expand(
        "CASE WHEN regexp_matches($1, $2) THEN @fail('plait cannot match this $ in a text that ends in a "
        "line break') ELSE $1 END",
        call, {text, emitter.string_literal(cat("[", kLineEnds, "]$"))});
  }
  return emitter.expand(body, call,
                        {std::move(text), emitter.string_literal(pattern.text), std::move(extra)});
}

// For a use of the whole match, which must not take in a line ending. Gives the group that holds it.
size_t whole_match(Pattern& pattern) {
  const std::string ending = cat("(?:", pattern.last_line_end, ")$");
  const bool has_ending = contains(pattern.text, ending);
  if (!has_ending && pattern.before + pattern.after == 0) return 0;
  if (pattern.has_choice) {
    pattern.text = replace_all(pattern.text, ending, "$");
    pattern.has_inner_end = true;
    return 0;
  }
  pattern.text.insert(pattern.text.size() - (has_ending ? ending.size() : pattern.after), ")");
  pattern.text.insert(pattern.before, "(");
  return 1;
}

Sql extracted(Emitter& emitter, const Call& call, Use use, std::string_view body, std::string_view nothing) {
  Pattern pattern = pattern_of(emitter, call, use);
  size_t group = std::stoul(call.arguments[2].value);
  if (group >= pattern.groups.size()) {
    return with_pattern(emitter, call, pattern,
                        cat("CASE WHEN regexp_matches($1, $2) THEN @fail('The pattern has no such group') "
                            "WHEN $1 IS NOT NULL THEN ",
                            nothing, " END"));
  }
  if (group == 0) group = whole_match(pattern);
  return with_pattern(emitter, call, pattern, body, emitter.integer_literal(static_cast<int64_t>(group)));
}

struct Replacement {
  std::string text;
  bool has_own_text = false;
  bool is_invalid = false;
  bool has_whole = false;
};

Replacement replacement_of(std::string_view given, const Pattern& pattern) {
  Replacement result;
  const auto digit_at = [&](size_t at) { return at < given.size() && given[at] >= '0' && given[at] <= '9'; };
  for (size_t at = 0; at < given.size(); ++at) {
    if (given[at] != '$') {
      at += given[at] == '\\' ? 1 : 0;
      result.is_invalid = result.is_invalid || at == given.size();
      if (at < given.size()) result.text += given[at] == '\\' ? "\\\\" : std::string(1, given[at]);
      result.has_own_text = true;
    } else if (!digit_at(at + 1) || static_cast<size_t>(given[at + 1] - '0') >= pattern.groups.size()) {
      result.is_invalid = true;
    } else {
      const auto group = static_cast<size_t>(given[++at] - '0');
      append(result.text, '\\', pattern.groups[group]);
      result.has_whole = result.has_whole || group == 0;
    }
  }
  return result;
}

}  // namespace

Sql java_matches(Emitter& emitter, const Call& call) {
  return with_pattern(emitter, call, pattern_of(emitter, call, Use::kFirstMatch), "regexp_matches($1, $2)");
}

Sql java_extract(Emitter& emitter, const Call& call) {
  return extracted(emitter, call, Use::kFirstMatch, "regexp_extract($1, $2, $3)", "''");
}

// With a fourth argument, a group that took no part is NULL, and one that is missing fails without a match.
Sql java_extract_all(Emitter& emitter, const Call& call) {
  if (call.arguments.size() > 3)
    return extracted(emitter, call, Use::kEachMatch, "regexp_extract_all($1, $2, $3)",
                     "CAST(@fail('The pattern has no such group') AS VARCHAR[])");
  return extracted(emitter, call, Use::kEachMatch,
                   call.arguments[2].value == "0"
                       ? "regexp_extract_all($1, $2, $3)"
                       : "list_transform(regexp_extract_all($1, $2, $3), lambda _m: coalesce(_m, ''))",
                   "CAST([] AS VARCHAR[])");
}

Sql java_position(Emitter& emitter, const Call& call) {
  Pattern pattern = pattern_of(emitter, call, Use::kEachMatch);
  pattern.text = cat("^((?s:.*?))(?:", pattern.text, ")");
  // Java counts a character past U+FFFF as two.
  return with_pattern(
      emitter, call, pattern,
      R"(CASE WHEN NOT regexp_matches($1, $2) THEN 0 ELSE length(regexp_replace(regexp_extract($1, $2, 1), '[\x{10000}-\x{10FFFF}]', '..', 'g')) + 1 END)");
}

Sql java_split(Emitter& emitter, const Call& call) {
  Pattern pattern = pattern_of(emitter, call, Use::kEachMatch);
  if (may_match_nothing(pattern.text))
    pattern.lack = "a form that matches nothing, where the engines split differently";
  pattern.has_choice = true;
  whole_match(pattern);
  return with_pattern(emitter, call, pattern, "string_split_regex($1, $2)");
}

Sql java_replace(Emitter& emitter, const Call& call) {
  const Sql& given = call.arguments[2];
  Pattern pattern = pattern_of(emitter, call, Use::kReplacement);
  Replacement replacement = replacement_of(given.is_string_literal() ? given.value : "?", pattern);
  if (replacement.has_whole && !pattern.ending_groups.empty()) {
    pattern = pattern_of(emitter, call, Use::kEachMatch);
    pattern.has_choice = true;
    whole_match(pattern);
    replacement = replacement_of(given.value, pattern);
  }
  if (pattern.groups.size() + pattern.ending_groups.size() > 10 || contains(given.value, "${"))
    pattern.lack = "over nine groups, or named ones in its replacement";
  // Right after a match, Java also replaces an empty one.
  const bool matches_once = call.arguments[1].value.starts_with('^') && !pattern.has_choice;
  if (may_match_nothing(pattern.text) && replacement.has_own_text && !matches_once)
    pattern.lack = "a form that matches nothing, which the engines replace differently";
  if (replacement.is_invalid)
    return with_pattern(
        emitter, call, pattern,
        "CASE WHEN regexp_matches($1, $2) THEN @fail('The replacement is invalid') ELSE $1 END");
  std::string endings;
  for (const size_t group : pattern.ending_groups) append(endings, '\\', group);
  const Sql text =
      given.is_string_literal()
          ? emitter.string_literal(replacement.text + endings)
          : emitter.expand(
                R"(CASE WHEN regexp_matches($1, '[$\\]') THEN @fail('plait takes a $ or a backslash only in a literal replacement') ELSE $1 || $2 END)",
                call, {given, emitter.string_literal(endings)});
  return with_pattern(emitter, call, pattern, "regexp_replace($1, $2, $3, 'g')", text);
}

}  // namespace plait::sql
