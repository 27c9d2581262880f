#include "run/publish/mentions.h"

#include <algorithm>

#include "engine/sql_text.h"

namespace plait {
namespace {

struct Part {
  size_t begin = 0;
  size_t end = 0;
  std::string text;
};

// Names with dots between them, and the words that came before.
struct Chain {
  std::vector<Part> parts;
  std::string verb;
  std::string previous;
  std::string before_previous;
  bool about_index = false;
  bool about_view = false;
  bool about_attachment = false;  // A policy or a trigger.
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

class Scanner {
 public:
  Scanner(std::string_view sql, bool keeps_case) : sql_(sql), keeps_case_(keeps_case) {
    while (at_ < sql_.size()) step();
  }

  std::vector<Chain> chains;
  StringSet lone_words;
  StringSet ctes;  // With any other word that might name one.

 private:
  bool starts_name(size_t at) const {
    return at < sql_.size() && (sql_[at] == '"' || is_word_character(sql_[at]));
  }

  void step() {
    const char c = sql_[at_];
    if (starts_name(at_)) return read_chain();
    if (c == '$' && state_.verb == "do") in_block_ = true;
    const size_t end = c == '$' && in_block_ ? at_ : skip_quoted(sql_, at_);
    if (c == ';') state_ = {};
    if (c == '(') calls_.push_back(state_.previous);
    if (c == ')' && !calls_.empty()) calls_.pop_back();
    if (c == '(' || c == ')' || c == '\'' || (c == ',' && !is_one_of(state_.verb, {"truncate", "drop"})))
      note_word(std::string(1, c));
    at_ = std::max(end, at_ + 1);
  }

  Part read_part() {
    Part part{.begin = at_};
    if (sql_[at_] == '"') {
      while (at_ < sql_.size() && sql_[at_] == '"') at_ = skip_quoted(sql_, at_);
      part.text = replace_all(sql_.substr(part.begin + 1, at_ - part.begin - 2), "\"\"", "\"");
    } else {
      while (at_ < sql_.size() && is_word_character(sql_[at_])) ++at_;
      part.text = sql_.substr(part.begin, at_ - part.begin);
      if (!keeps_case_) part.text = to_lower(part.text);
    }
    part.end = at_;
    return part;
  }

  void read_chain() {
    std::vector<Part> parts{read_part()};
    for (;;) {
      const size_t dot = sql_.find_first_not_of(" \t\r\n", at_);
      if (dot == std::string_view::npos || sql_[dot] != '.') break;
      const size_t next = sql_.find_first_not_of(" \t\r\n", dot + 1);
      if (!starts_name(next)) break;
      at_ = next;
      parts.push_back(read_part());
    }
    if (parts.size() == 1) {
      std::string word = to_lower(parts[0].text);
      lone_words.insert(word);
      note_bare_name(parts[0], word);
      return note_word(sql_[parts[0].begin] == '"' ? "\"" : std::move(word));
    }
    chains.push_back(state_);
    chains.back().parts = std::move(parts);
    // `drop table a, b` writes to both.
    if (!is_one_of(state_.verb, {"truncate", "drop"})) note_word(".");
  }

  bool expects_a_table() const {
    const std::string& word = state_.previous;
    if (word == "on")
      return state_.about_index || state_.about_attachment || is_one_of(state_.verb, {"grant", "revoke"});
    if (word != "from")
      return is_one_of(word, {"join", "into", "update", "table", "truncate"}) ||
             (word == "exists" && !state_.about_index && state_.verb != "alter");
    return state_.before_previous != "distinct" &&
           (calls_.empty() || !is_one_of(calls_.back(), {"extract", "substring", "trim", "overlay"}));
  }

  void note_bare_name(const Part& part, const std::string& word) {
    const size_t next = sql_.find_first_not_of(" \t\r\n", at_);
    const bool opens = next != std::string_view::npos && sql_[next] == '(';
    if (!expects_a_table()) {
      if (opens || leading_words(sql_.substr(at_), 1) == "as ") ctes.insert(word);
    } else if (!opens || !is_one_of(state_.previous, {"from", "join"})) {
      chains.push_back(state_);
      chains.back().parts = {part};
    }
  }

  void note_word(std::string word) {
    if (state_.verb.empty() || (in_block_ && is_one_of(state_.previous, {"begin", "then", "else", "loop"})))
      state_.verb = word;
    if (word == "index" && is_one_of(state_.previous, {"create", "unique", "drop", "alter"}))
      state_.about_index = true;
    if (is_one_of(word, {"policy", "trigger"}) &&
        is_one_of(state_.previous, {"create", "replace", "drop", "alter"}))
      state_.about_attachment = true;
    if (word == "view" && is_one_of(state_.previous, {"create", "replace", "materialized"}))
      state_.about_view = true;
    state_.before_previous = std::exchange(state_.previous, std::move(word));
  }

  std::string_view sql_;
  bool keeps_case_;
  size_t at_ = 0;
  bool in_block_ = false;
  Strings calls_;  // The word before each open bracket.
  Chain state_;
};

Use use_of(const Chain& chain) {
  if (is_one_of(chain.verb,
                {"grant", "revoke", "comment", "analyze", "analyse", "vacuum", "reindex", "cluster"}))
    return Use::kDecorate;
  if (chain.about_index) return Use::kDecorate;
  const std::string& word = chain.previous;
  const bool defines = is_one_of(chain.verb, {"create", "alter", "drop", "truncate", "refresh"}) &&
                       is_one_of(word, {"table", "view", "exists", "only", "truncate", "concurrently"});
  const bool attaches = chain.about_attachment && word == "on";
  const bool writes = is_one_of(word, {"into", "update"}) ||
                      (word == "from" && chain.before_previous == "delete") ||
                      (word == "only" && is_one_of(chain.verb, {"update", "delete"}));
  return defines || attaches || writes || word == "copy" ? Use::kWrite : Use::kRead;
}

// Where the engine looks first for a table that is named without a schema.
std::string first_searched_schema(const Adapter& adapter) {
  if (adapter.type() == "duckdb") return "main";
  for (const std::string& entry : split(adapter.target()["search_path"].string_or(), ',')) {
    const std::string name = replace_all(trim(entry), "\"", "");
    if (!name.empty() && name != "$user") return contains(entry, "\"") ? name : to_lower(name);
  }
  return "public";
}

struct Edit {
  size_t begin = 0;
  size_t end = 0;
  std::string text;
};
using Editor =
    std::function<std::optional<Edit>(const Mention& mention, const Chain& chain, const Part& schema)>;

std::string edit_mentions(std::string_view sql, const Adapter& adapter, const Editor& editor) {
  const Scanner scanner(sql, adapter.ignores_identifier_case());
  std::string edited;
  size_t copied = 0;
  std::string searched;
  for (Chain chain : scanner.chains) {
    if (const Part name = chain.parts[0]; chain.parts.size() == 1) {
      if (scanner.ctes.contains(to_lower(name.text))) continue;
      if (searched.empty()) searched = first_searched_schema(adapter);
      chain.parts.insert(chain.parts.begin(), {name.begin, name.begin, searched});
    }
    const bool has_database =
        chain.parts.size() > 2 && equals_ignoring_case(chain.parts[0].text, adapter.default_database());
    const Part& schema = chain.parts[has_database ? 1 : 0];
    const Use use = use_of(chain);
    // Where a table has the schema's name for an alias, this may be one of its columns.
    const bool is_doubtful = !has_database && use == Use::kRead &&
                             scanner.lone_words.contains(to_lower(schema.text)) &&
                             !is_one_of(chain.previous, {"from", "join", "using", "references", "table"});
    if (is_doubtful) continue;
    const Mention mention{schema.text, chain.parts[has_database ? 2 : 1].text, use,
                          chain.about_index && chain.previous != "on", chain.about_view};
    const std::optional<Edit> edit = editor(mention, chain, schema);
    if (!edit) continue;
    append(edited, sql.substr(copied, edit->begin - copied), edit->text);
    copied = edit->end;
  }
  edited += sql.substr(copied);
  return edited;
}

bool starts_with_alias(std::string_view sql) {
  const std::string word(trim(leading_words(sql, 1)));
  if (word.empty()) return trim(sql).starts_with('"');
  return !is_one_of(
      word, {"where", "join", "left", "right", "inner", "cross", "full", "natural", "on", "using", "group",
             "order", "limit", "union", "except", "intersect", "having", "window", "qualify"});
}

}  // namespace

std::string rename_schemas(std::string_view sql, const Adapter& adapter, const Renamer& renamer) {
  return edit_mentions(sql, adapter, [&](const Mention& mention, const Chain& /*chain*/, const Part& schema) {
    const std::optional<std::string> name = renamer(mention);
    return name ? std::optional(
                      Edit{schema.begin, schema.end, *name + (schema.begin == schema.end ? "." : "")})
                : std::nullopt;
  });
}

std::string replace_tables(std::string_view sql, const Adapter& adapter, const Renamer& renamer) {
  return edit_mentions(sql, adapter, [&](const Mention& mention, const Chain& chain, const Part& /*schema*/) {
    const std::optional<std::string> query =
        is_one_of(chain.previous, {"from", "join"}) ? renamer(mention) : std::nullopt;
    if (!query) return std::optional<Edit>();
    const size_t end = chain.parts.back().end;
    const std::string alias =
        starts_with_alias(sql.substr(end)) ? "" : " as " + quote_identifier(mention.name);
    return std::optional(Edit{chain.parts.front().begin, end, cat('(', *query, ')', alias)});
  });
}

std::vector<Mention> find_mentions(std::string_view sql, const Adapter& adapter) {
  std::vector<Mention> mentions;
  rename_schemas(sql, adapter, [&](const Mention& mention) -> std::optional<std::string> {
    mentions.push_back(mention);
    return std::nullopt;
  });
  return mentions;
}

std::string replace_word(std::string text, std::string_view word, std::string_view replacement) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
    const size_t end = at + word.size();
    const bool alone = (at == 0 || !is_word_character(text[at - 1])) &&
                       (end == text.size() || !is_word_character(text[end]));
    if (alone) text.replace(at, word.size(), replacement);
    at = alone ? at + replacement.size() : end;
  }
  return text;
}

}  // namespace plait
