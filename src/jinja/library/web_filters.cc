#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/filters.h"
#include "jinja/library/markup.h"
#include "jinja/python/modules.h"
#include "jinja/syntax/characters.h"
#include "jinja/vm/access.h"
#include "value/json.h"
#include "value/operations.h"
#include "value/unicode.h"

// The filters for HTML, URLs and JSON in pages.
namespace plait::jinja {
namespace {

Value escape_filter(const Value& subject, const Args& args) {
  args.allow("escape", {});
  return escape(subject);
}

Value forceescape(const Value& subject, const Args& args) {
  args.allow("forceescape", {});
  return escape(subject.str());
}

Value safe(const Value& subject, const Args& args) {
  args.allow("safe", {});
  return as_markup(as_text(subject));
}

Value striptags(const Value& subject, const Args& args) {
  args.allow("striptags", {});
  return strip_tags(subject.str());
}

Value tojson(const Value& subject, const Args& args) {
  args.allow("tojson", {"indent"});
  const Value indent = args.optional(0, "indent");
  const int width = indent.is_none() ? -1 : static_cast<int>(std::clamp<int64_t>(indent.as_int(), 0, 1000));
  std::string out;
  for (const char c : to_json(subject, {.sort_keys = true, .indent = width})) {
    if (c == '<' || c == '>' || c == '&' || c == '\'') {
      append_hex(out += "\\u", static_cast<char32_t>(c), 4);
    } else {
      out += c;
    }
  }
  return as_markup(out);
}

std::pair<Value, Value> pair_of(const Value& item) {
  const List parts = iterate(item);
  if (parts.size() != 2) throw Error(cat("expected a pair, got ", item.repr()));
  return {parts[0], parts[1]};
}

Value xmlattr(const Value& subject, const Args& args) {
  args.allow("xmlattr", {"autospace"});
  std::string out;
  for (const Value& item : iterate(call_method(subject, "items"))) {
    const auto [key, value] = pair_of(item);
    if (value.is_missing()) continue;
    if (key.as_string().find_first_of(" \t\n\v\f\r/>=") != std::string_view::npos) {
      throw Error(cat("Invalid character in attribute name: ", key.repr()));
    }
    append(out, " ", escape(key).as_string(), "=\"", escape(value).as_string(), "\"");
  }
  return out.empty() || args.optional(0, "autospace", true).truthy() ? out : out.substr(1);
}

std::string url_quote(const Value& value, bool in_query) {
  std::string out;
  for (const char c : value.str()) {
    if (is_ascii_word(c) || c == '.' || c == '-' || c == '~' || (c == '/' && !in_query)) {
      out += c;
    } else if (c == ' ' && in_query) {
      out += '+';
    } else {
      append_hex(out += '%', static_cast<unsigned char>(c), 2, true);
    }
  }
  return out;
}

Value urlencode(const Value& subject, const Args& args) {
  args.allow("urlencode", {});
  if (subject.is_string() || !is_iterable(subject)) return url_quote(subject, false);
  Strings pairs;
  for (const Value& item : iterate(subject.is_dict() ? call_method(subject, "items") : subject)) {
    const auto [key, value] = pair_of(item);
    pairs.push_back(cat(url_quote(key, true), "=", url_quote(value, true)));
  }
  return join(pairs, "&");
}

class Linker {
 public:
  explicit Linker(const Args& args) : longest_(args.optional(0, "trim_url_limit")) {
    const Value given = args.optional(3, "rel");
    Strings relations = given.truthy() ? call_method(given, "split").strings() : Strings();
    relations.emplace_back("noopener");
    if (args.optional(1, "nofollow").truthy()) relations.emplace_back("nofollow");
    std::ranges::sort(relations);
    relations.erase(std::unique(relations.begin(), relations.end()), relations.end());
    attributes_ = cat(" rel=\"", escape(join(relations, " ")).as_string(), "\"");
    if (const Value target = args.optional(2, "target"); target.truthy())
      append(attributes_, " target=\"", escape(target).as_string(), "\"");
    const Value extra = args.optional(4, "extra_schemes");
    for (const Value& scheme : extra.is_none() ? List() : iterate(extra)) {
      if (!regex_search(R"(^[\w.+-]{2,}:/{0,2}\Z)", scheme.as_string()))
        throw Error(cat(scheme.repr(), " is not a valid URI scheme prefix."));
      schemes_.push_back(scheme.str());
    }
  }

  // Brackets before a word and punctuation after it are no part of the link, unless they pair up inside it.
  std::string link_word(std::string_view word) const {
    size_t begin = 0;
    while (const size_t size = prefix_size(word.substr(begin))) begin += size;
    size_t end = word.size();
    while (const size_t size = suffix_size(word.substr(begin, end - begin))) end -= size;
    for (const auto& [open, close] : {std::pair("(", ")"), std::pair("&lt;", "&gt;")}) {
      const std::string_view middle = word.substr(begin, end - begin);
      size_t opened = occurrences(middle, open);
      if (opened <= occurrences(middle, close)) continue;
      for (; opened > 0 && word.find(close, end) != std::string_view::npos; --opened)
        end = word.find(close, end) + std::string_view(close).size();
    }
    return cat(word.substr(0, begin), link(word.substr(begin, end - begin)), word.substr(end));
  }

 private:
  static size_t prefix_size(std::string_view text) {
    return text.starts_with("&lt;") ? 4 : text.starts_with('(') || text.starts_with('<') ? 1 : 0;
  }
  static size_t suffix_size(std::string_view text) {
    return text.ends_with("&gt;")                                            ? 4
           : !text.empty() && contains(")>.,", text.substr(text.size() - 1)) ? 1
                                                                             : 0;
  }
  static size_t occurrences(std::string_view text, std::string_view part) {
    return (text.size() - replace_all(text, part, "").size()) / part.size();
  }

  static bool is_web_address(std::string_view text) {
    static const std::string pattern = [] {
      const std::string_view prefixed = R"((https?://|www\.)([\w%-]+\.)*([a-z]{2,63}|xn--[\w%]{2,59}))";
      const std::string_view familiar = R"(([\w%-]{2,63}\.)+(com|edu|gov|info|int|mil|net|org))";
      const std::string_view numeric =
          R"(https?://(\d{1,3}(\.\d{1,3}){3}|\[([\da-f]{0,4}:){2}([\da-f]{0,4}:?){1,6}\]))";
      return cat("(?i)^(", prefixed, "|", familiar, "|", numeric, R"()(:\d{1,5})?([/?#].*)?$)");
    }();
    return regex_search(pattern, text);
  }
  static bool is_mail_address(std::string_view text) { return regex_search(R"(^.+@\w[\w.-]*\.\w+$)", text); }

  std::string link(std::string_view text) const {
    if (is_web_address(text)) {
      const bool cut = !longest_.is_none() && compare(count_code_points(text), longest_) == Order::kGreater;
      const bool has_scheme = text.starts_with("http://") || text.starts_with("https://");
      return cat("<a href=\"", has_scheme ? "" : "https://", text, "\"", attributes_, ">",
                 cut ? cat(slice(text, {}, longest_, {}).as_string(), "...") : text, "</a>");
    }
    const bool mailto = text.starts_with("mailto:");
    const std::string_view address = text.substr(mailto ? 7 : 0);
    if ((mailto || (!text.starts_with("www.") && !text.starts_with('@') && !contains(text, ":"))) &&
        is_mail_address(address)) {
      return cat("<a href=\"mailto:", address, "\">", address, "</a>");
    }
    const auto begins = [text](const std::string& scheme) {
      return text != scheme && text.starts_with(scheme);
    };
    return std::ranges::any_of(schemes_, begins)
               ? cat("<a href=\"", text, "\"", attributes_, ">", text, "</a>")
               : std::string(text);
  }

  Value longest_;
  std::string attributes_;
  Strings schemes_;
};

Value urlize(const Value& subject, const Args& args) {
  args.allow("urlize", {"trim_url_limit", "nofollow", "target", "rel", "extra_schemes"});
  const Linker linker(args);
  const std::string text = escape(subject).str();
  std::string out;
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    while (end < text.size() && space_size(text, end) == 0) ++end;
    out += linker.link_word(text.substr(at, end - at));
    at = skip_spaces(text, end);
    out += text.substr(end, at - end);
  }
  return out;
}

constexpr Filter kFilters[] = {
    {"tojson", tojson}, {"escape", escape_filter}, {"e", escape_filter}, {"forceescape", forceescape},
    {"safe", safe},     {"striptags", striptags},  {"xmlattr", xmlattr}, {"urlencode", urlencode},
    {"urlize", urlize},
};

}  // namespace

std::span<const Filter> web_filters() { return kFilters; }

}  // namespace plait::jinja
