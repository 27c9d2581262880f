#include "base/diagnostic.h"
#include "jinja/library/layout.h"
#include "jinja/syntax/characters.h"
#include "value/operations.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

// Cuts a line into the words and runs of spaces between which it may break.
class Chunker {
 public:
  Chunker(std::string_view line, bool at_hyphens) : characters_(iterate(line)), at_hyphens_(at_hyphens) {}

  Strings run() const {
    Strings chunks;
    for (size_t at = 0; at < characters_.size();) {
      std::string& chunk = chunks.emplace_back();
      for (const size_t end = chunk_end(at); at < end; ++at) chunk += character(at);
    }
    return chunks;
  }

 private:
  // Empty outside the line, on either side.
  std::string_view character(size_t at) const {
    return at < characters_.size() ? characters_[at].as_string() : "";
  }
  bool is_any(size_t at, std::string_view set) const {
    return character(at).size() == 1 && contains(set, character(at));
  }
  bool is_space(size_t at) const { return is_any(at, " \t\n\v\f\r"); }
  bool is_hyphen(size_t at) const { return character(at) == "-"; }
  bool is_word(size_t at) const { return word_character_size(character(at), 0) > 0; }
  bool is_letter(size_t at) const { return is_word(at) && !is_digit(character(at)[0]); }

  // The end of a dash such as "--" between two words, or 0.
  size_t dash_end(size_t at) const {
    if (!is_word(at - 1) && !is_any(at - 1, "!\"'&.,?")) return 0;
    size_t end = at;
    while (is_hyphen(end)) ++end;
    return end - at >= 2 && is_word(end) ? end : 0;
  }

  bool joins_words(size_t at) const {
    return is_hyphen(at) && is_letter(at - 1) &&
           (is_letter(at - 2) || (is_hyphen(at - 2) && is_letter(at - 3))) && is_letter(at + 1) &&
           (is_letter(at + 2) || (is_hyphen(at + 2) && is_letter(at + 3)));
  }

  size_t chunk_end(size_t start) const {
    const bool spaces = is_space(start);
    if (at_hyphens_ && dash_end(start) != 0) return dash_end(start);
    size_t at = start + 1;
    for (; at < characters_.size() && is_space(at) == spaces; ++at) {
      if (at_hyphens_ && joins_words(at)) return at + 1;
      if (at_hyphens_ && dash_end(at) != 0) break;
    }
    return at;
  }

  List characters_;
  bool at_hyphens_;
};

// Removes and returns the start of a word that is too long for any line.
std::string break_word(std::string& word, size_t room, bool at_hyphens) {
  size_t end = offset_of_code_point(word, room);
  if (at_hyphens && end < word.size()) {
    const size_t hyphen = std::string_view(word).substr(0, end).rfind('-');
    if (hyphen != std::string_view::npos && word.find_first_not_of('-') < hyphen) end = hyphen + 1;
  }
  return std::exchange(word, word.substr(end)).substr(0, end);
}

}  // namespace

Strings wrap_line(std::string_view line, const WrapStyle& style) {
  if (style.width <= 0) throw Error(cat("invalid width ", style.width, " (must be > 0)"));
  const auto width = static_cast<size_t>(style.width);
  Strings chunks = Chunker(line, style.break_on_hyphens).run();
  Strings lines;
  for (size_t next = 0; next < chunks.size();) {
    if (!lines.empty() && trim_unicode(chunks[next]).empty()) ++next;
    Strings taken;
    size_t used = 0;
    for (; next < chunks.size() && used + count_code_points(chunks[next]) <= width; ++next) {
      used += count_code_points(taken.emplace_back(chunks[next]));
    }
    if (next < chunks.size() && count_code_points(chunks[next]) > width) {
      if (style.break_long_words) {
        taken.push_back(break_word(chunks[next], width - used, style.break_on_hyphens));
      } else if (taken.empty()) {
        taken.push_back(chunks[next++]);
      }
    }
    if (!taken.empty() && trim_unicode(taken.back()).empty()) taken.pop_back();
    if (!taken.empty()) lines.push_back(join(taken, ""));
  }
  return lines;
}

}  // namespace plait::jinja
