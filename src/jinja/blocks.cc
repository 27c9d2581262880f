#include "jinja/blocks.h"

#include <algorithm>
#include <optional>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/syntax/characters.h"
#include "jinja/syntax/lexer.h"

namespace plait::jinja {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct Tag {
  std::string_view type;
  std::string_view name;
  std::string_view rest;
  size_t open = 0;   // Its `{%`.
  size_t begin = 0;  // With the spaces that a `-` strips, as `end` is.
  size_t end = 0;
};

// Finds tags by dbt's rules, which are looser than the lexer's: text that is not in a block is never
// compiled.
class TagScanner {
 public:
  explicit TagScanner(const SourceRef& file) : file_(file), text_(file->text) {}

  std::optional<Tag> next() {
    for (size_t open = text_.find('{', at_); open != kNowhere;
         open = text_.find('{', std::max(at_, open + 1))) {
      const char kind = peek(open + 1);
      if (kind == '#') {
        at_ = text_.find("#}", open + 2);
        if (at_ == kNowhere) fail("This comment has no '#}'", open);
        at_ += 2;
      } else if (kind == '{') {
        at_ = find_closer(open + 2, '}', open) + 2;
      } else if (kind == '%') {
        if (std::optional<Tag> tag = read_tag(open)) return tag;
      }
    }
    return std::nullopt;
  }

  [[noreturn]] void fail(std::string message, size_t at) const {
    throw Error(ErrorKind::kCompilation, std::move(message), {file_, static_cast<uint32_t>(at), 0});
  }

 private:
  char peek(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

  std::string_view word_at(size_t at) const {
    size_t end = at;
    while (is_ascii_word(peek(end))) ++end;
    return is_digit(peek(at)) ? std::string_view() : text_.substr(at, end - at);
  }

  size_t type_position(size_t open) const {
    return skip_spaces(text_, open + (peek(open + 2) == '-' ? 3 : 2));
  }

  size_t find_closer(size_t at, char closer, size_t open) const {
    while (at < text_.size()) {
      const char c = text_[at];
      if (c == closer && peek(at + 1) == '}') return at;
      if (c != '\'' && c != '"') {
        ++at;
      } else if (const size_t end = find_string_end(text_, at); end != kNowhere) {
        at = end;
      } else {
        fail("This string has no closing quote", at);
      }
    }
    fail(cat("Unexpected end of file: this tag has no '", closer, "}'"), open);
  }

  size_t end_of_tag(size_t close) const {
    return text_[close - 1] == '-' ? skip_spaces(text_, close + 2) : close + 2;
  }

  std::optional<Tag> read_tag(size_t open) {
    Tag tag;
    size_t at = type_position(open);
    tag.type = word_at(at);
    if (tag.type.empty()) return std::nullopt;
    tag.open = open;
    tag.begin = peek(open + 2) == '-' ? skip_spaces_backward(text_, at_, open) : open;
    at = skip_spaces(text_, at + tag.type.size());
    tag.name = word_at(at);
    at += tag.name.size();
    const size_t close = find_closer(at, '%', open);
    tag.rest = trim(text_.substr(at, close - at - (close > at && text_[close - 1] == '-' ? 1 : 0)));
    at_ = tag.type == "raw" ? end_of_raw(close, open) : end_of_tag(close);
    tag.end = at_;
    return tag;
  }

  size_t end_of_raw(size_t from, size_t opened_at) const {
    constexpr std::string_view kCloser = "endraw";
    for (size_t open = text_.find("{%", from); open != kNowhere; open = text_.find("{%", open + 1)) {
      size_t at = type_position(open);
      if (word_at(at) != kCloser) continue;
      at = skip_spaces(text_, at + kCloser.size());
      if (peek(at) == '-') ++at;
      if (peek(at) == '%' && peek(at + 1) == '}') return end_of_tag(at);
    }
    fail("Missing end of raw directive", opened_at);
  }

  const SourceRef& file_;
  std::string_view text_;
  size_t at_ = 0;
};

bool closes(const Tag& tag, const Tag& opening) {
  return tag.type.starts_with("end") && tag.type.substr(3) == opening.type;
}

void track_control_flow(const TagScanner& scanner, const Tag& tag, std::vector<Tag>& open) {
  if (tag.type == "if" || tag.type == "for") open.push_back(tag);
  if (tag.type != "endif" && tag.type != "endfor") return;
  if (open.empty())
    scanner.fail(cat("Got '", tag.type, "' but never saw a preceding '", tag.type.substr(3), "'"), tag.open);
  if (!closes(tag, open.back()))
    scanner.fail(cat("Got '", tag.type, "' but expected 'end", open.back().type, "'"), tag.open);
  open.pop_back();
}

}  // namespace

std::vector<Block> scan_blocks(const SourceRef& file, std::initializer_list<std::string_view> tags) {
  const auto slice = [&file](size_t begin, size_t end) {
    return SourceSlice{file, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  };
  TagScanner scanner(file);
  std::vector<Block> blocks;
  std::vector<Tag> control_flow;
  std::optional<Tag> current;
  while (const std::optional<Tag> tag = scanner.next()) {
    track_control_flow(scanner, *tag, control_flow);
    if (std::ranges::find(tags, tag->type) != tags.end()) {
      if (!control_flow.empty()) {
        scanner.fail(cat("A ", tag->type, " block must be at the top level, not inside '",
                         control_flow.back().type, "'"),
                     tag->open);
      }
      if (current) {
        scanner.fail(cat("Got nested tags: '", current->type, " ", current->name, "' has no 'end",
                         current->type, "' before this ", tag->type),
                     tag->open);
      }
      current = tag;
    } else if (current && closes(*tag, *current)) {
      blocks.push_back({current->type, current->name, current->rest, slice(current->begin, tag->end),
                        slice(current->end, tag->begin)});
      current.reset();
    }
  }
  if (current)
    scanner.fail(cat("Reached the end of the file without finding 'end", current->type, "' for this tag"),
                 current->open);
  return blocks;
}

}  // namespace plait::jinja
