#pragma once

#include <memory>

#include "value/value.h"

struct pcre2_real_code_8;
struct pcre2_real_match_data_8;

// Python's regular expressions, run by PCRE2.
namespace plait::jinja {

// Immutable, and shared by all threads.
class Regex {
 public:
  static constexpr int64_t kIgnoreCase = 2;
  static constexpr int64_t kLocale = 4;
  static constexpr int64_t kMultiline = 8;
  static constexpr int64_t kDotAll = 16;
  static constexpr int64_t kUnicode = 32;
  static constexpr int64_t kVerbose = 64;
  static constexpr int64_t kAscii = 256;

  Regex(std::string_view pattern, int64_t flags);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  const std::string& pattern() const { return pattern_; }
  int64_t flags() const { return flags_; }  // With those that the pattern starts with.
  size_t group_count() const { return group_count_; }
  const Dict& group_numbers() const { return group_numbers_; }  // By name, in the order of the pattern.

 private:
  friend class Matcher;

  void read_group_names();

  std::string pattern_;
  int64_t flags_;
  pcre2_real_code_8* code_ = nullptr;
  uint32_t group_count_ = 0;
  Dict group_numbers_;
};
using RegexRef = std::shared_ptr<const Regex>;

RegexRef compile_regex(std::string_view pattern, int64_t flags);  // Remembers recent ones.
std::string escape_for_regex(std::string_view text);

// In bytes.
struct Capture {
  size_t begin;
  size_t end;

  bool is_set() const { return begin != std::string_view::npos; }
  std::string_view in(std::string_view text) const { return is_set() ? text.substr(begin, end - begin) : ""; }
};
using Captures = std::vector<Capture>;  // The whole match, and then each group.

enum class Anchor : uint8_t { kNone, kStart, kBoth };

// Searches one text, which must outlive it.
class Matcher {
 public:
  Matcher(RegexRef regex, std::string_view text);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher();

  std::optional<Captures> find(size_t from, Anchor anchor) { return run(from, anchor, false); }
  std::vector<Captures> find_all(size_t from, size_t most = SIZE_MAX);

 private:
  std::optional<Captures> run(size_t from, Anchor anchor, bool must_advance);

  RegexRef regex_;
  std::string_view text_;
  pcre2_real_match_data_8* data_;
  bool text_is_checked_ = false;
};

}  // namespace plait::jinja
