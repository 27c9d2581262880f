#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/module.h"
#include "jinja/python/re_match.h"
#include "value/iterator.h"
#include "value/operations.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

class Pattern final : public WithMethods<Pattern> {
 public:
  explicit Pattern(RegexRef regex) : regex_(std::move(regex)) {}

  std::string_view type_name() const override { return "Pattern"; }
  std::string repr() const override {
    Strings names;
    for (const auto& [flag, name] : {std::pair{Regex::kIgnoreCase, "IGNORECASE"},
                                     {Regex::kMultiline, "MULTILINE"},
                                     {Regex::kDotAll, "DOTALL"},
                                     {Regex::kVerbose, "VERBOSE"},
                                     {Regex::kAscii, "ASCII"}}) {
      if ((regex_->flags() & flag) != 0) names.push_back(cat("re.", name));
    }
    return cat("re.compile(", Value(regex_->pattern()).repr(), names.empty() ? "" : ", ", join(names, "|"),
               ")");
  }
  uint64_t hash() const override { return Value(regex_->pattern()).hash(); }
  bool equals(const Value& other) const override {
    return other.object_if<Pattern>() && other.repr() == repr();
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "pattern") return regex_->pattern();
    if (name == "flags") return regex_->flags();
    if (name == "groups") return regex_->group_count();
    if (name == "groupindex") return Dict(regex_->group_numbers());
    return std::nullopt;
  }

  Search over(const Value& given) const {
    const Value subject = text_of(given).value_or(given);
    return {Value(this), regex_, subject, 0, subject.as_string().size()};
  }

  static std::span<const Method<Pattern>> methods();

 private:
  RegexRef regex_;
};

Value compile_pattern(const Value& pattern, const Value& flags) {
  if (pattern.object_if<Pattern>() == nullptr) {
    return make_object<Pattern>(
        compile_regex(text_of(pattern).value_or(pattern).as_string(), flags.as_int()));
  }
  if (flags.truthy()) throw Error("flags cannot be given with a compiled pattern");
  return pattern;
}

// For a function of the module, which takes the pattern first and the flags last.
Search search_from(const Args& args, size_t string_index, size_t flags_index) {
  const Value pattern = compile_pattern(args.required(0, "pattern"), args.optional(flags_index, "flags", 0));
  return static_cast<Pattern&>(pattern.as_object()).over(args.required(string_index, "string"));
}

std::vector<Captures> all_matches(const Search& search, const Value& limit = 0) {
  const int64_t most = limit.as_int();
  return Matcher(search.regex, search.text())
      .find_all(search.begin, most == 0 ? SIZE_MAX : static_cast<size_t>(std::max<int64_t>(most, 0)));
}

template <Anchor Where>
Value first_match(const Search& search) {
  std::optional<Captures> captures = Matcher(search.regex, search.text()).find(search.begin, Where);
  return captures ? make_match(search, std::move(*captures)) : Value();
}

Value find_all(const Search& search) {
  List found;
  for (const Captures& captures : all_matches(search)) {
    List groups;
    for (size_t i = captures.size() > 1 ? 1 : 0; i < captures.size(); ++i)
      groups.push_back(search.group(captures[i], ""));
    found.push_back(groups.size() == 1 ? groups[0] : Value::tuple(groups));
  }
  return Value::list(std::move(found));
}

Value find_each(const Search& search) {
  List matches;
  for (Captures& captures : all_matches(search)) matches.push_back(make_match(search, std::move(captures)));
  return make_object<Iterator>("callable_iterator", Iterator::over(Value::list(std::move(matches))));
}

Value split_at_matches(const Search& search, const Value& limit) {
  List parts;
  size_t done = 0;
  for (const Captures& captures : all_matches(search, limit)) {
    parts.emplace_back(search.text().substr(done, captures[0].begin - done));
    for (size_t i = 1; i < captures.size(); ++i) parts.push_back(search.group(captures[i], {}));
    done = captures[0].end;
  }
  parts.emplace_back(search.text().substr(done));
  return Value::list(std::move(parts));
}

template <bool WithCount>
Value substitute(const Search& search, const Value& with, const Value& limit) {
  with.require_defined();
  std::optional<Replacement> replacement;
  if (!is_callable(with)) replacement.emplace(*search.regex, text_of(with).value_or(with).as_string());
  const std::vector<Captures> matches = all_matches(search, limit);
  std::string out;
  size_t done = 0;
  for (const Captures& captures : matches) {
    out += search.text().substr(done, captures[0].begin - done);
    done = captures[0].end;
    if (replacement) {
      replacement->append_to(out, search.text(), captures);
    } else if (const Value made = call(with, {make_match(search, captures)}); !made.is_none()) {
      out += text_of(made).value_or(made).as_string();
    }
  }
  out += search.text().substr(done);
  return WithCount ? Value::tuple({out, matches.size()}) : Value(out);
}

template <Value (*Run)(const Search&)>
Value as_method(Pattern& self, const Args& args) {
  args.allow("a pattern's search", {"string", "pos", "endpos"});
  Search search = self.over(args.required(0, "string"));
  const auto offset_of = [&](const Value& index) {
    return offset_of_code_point(search.subject.as_string(),
                                static_cast<size_t>(std::max<int64_t>(0, index.as_int())));
  };
  if (const Value* index = args.find(1, "pos")) search.begin = offset_of(*index);
  if (const Value* index = args.find(2, "endpos")) search.end = offset_of(*index);
  return Run(search);
}

template <Value (*Run)(const Search&)>
Value as_function(const Args& args) {
  args.allow("a search of re", {"pattern", "string", "flags"});
  return Run(search_from(args, 1, 2));
}

template <bool WithCount>
Value sub_method(Pattern& self, const Args& args) {
  args.allow("sub", {"repl", "string", "count"});
  return substitute<WithCount>(self.over(args.required(1, "string")), args.required(0, "repl"),
                               args.optional(2, "count", 0));
}

template <bool WithCount>
Value sub_function(const Args& args) {
  args.allow("sub", {"pattern", "repl", "string", "count", "flags"});
  return substitute<WithCount>(search_from(args, 2, 4), args.required(1, "repl"),
                               args.optional(3, "count", 0));
}

Value split_method(Pattern& self, const Args& args) {
  args.allow("split", {"string", "maxsplit"});
  return split_at_matches(self.over(args.required(0, "string")), args.optional(1, "maxsplit", 0));
}

Value split_function(const Args& args) {
  args.allow("split", {"pattern", "string", "maxsplit", "flags"});
  return split_at_matches(search_from(args, 1, 3), args.optional(2, "maxsplit", 0));
}

Value compile_function(const Args& args) {
  args.allow("compile", {"pattern", "flags"});
  return compile_pattern(args.required(0, "pattern"), args.optional(1, "flags", 0));
}

std::span<const Method<Pattern>> Pattern::methods() {
  static constexpr auto kMethods = std::to_array<Method<Pattern>>({
      {"match", as_method<first_match<Anchor::kStart>>},
      {"fullmatch", as_method<first_match<Anchor::kBoth>>},
      {"search", as_method<first_match<Anchor::kNone>>},
      {"findall", as_method<find_all>},
      {"finditer", as_method<find_each>},
      {"sub", sub_method<false>},
      {"subn", sub_method<true>},
      {"split", split_method},
  });
  return kMethods;
}

template <int64_t Flag>
constexpr Export flag(std::string_view name) {
  return {.name = name, .make = [] { return Value(Flag); }};
}

constexpr auto kExports = std::to_array<Export>({
    {"match", as_function<first_match<Anchor::kStart>>},
    {"fullmatch", as_function<first_match<Anchor::kBoth>>},
    {"search", as_function<first_match<Anchor::kNone>>},
    {"findall", as_function<find_all>},
    {"finditer", as_function<find_each>},
    {"sub", sub_function<false>},
    {"subn", sub_function<true>},
    {"split", split_function},
    {"compile", compile_function},
    {"purge", [](const Args&) { return Value(); }},
    {"escape",
     [](const Args& args) { return Value(escape_for_regex(args.required(0, "pattern").as_string())); }},
    flag<0>("NOFLAG"),
    flag<Regex::kAscii>("A"),
    flag<Regex::kAscii>("ASCII"),
    flag<Regex::kIgnoreCase>("I"),
    flag<Regex::kIgnoreCase>("IGNORECASE"),
    flag<Regex::kLocale>("L"),
    flag<Regex::kLocale>("LOCALE"),
    flag<Regex::kMultiline>("M"),
    flag<Regex::kMultiline>("MULTILINE"),
    flag<Regex::kDotAll>("S"),
    flag<Regex::kDotAll>("DOTALL"),
    flag<Regex::kVerbose>("X"),
    flag<Regex::kVerbose>("VERBOSE"),
    flag<Regex::kUnicode>("U"),
    flag<Regex::kUnicode>("UNICODE"),
});

}  // namespace

Value re_module() { return make_module("re", kExports); }

}  // namespace plait::jinja
