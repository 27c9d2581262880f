#include "load/nodes/python_calls.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"

namespace plait {
namespace {

bool is_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

class CallScanner {
 public:
  explicit CallScanner(const SourceSlice& code)
      : file_(code.file), text_(std::string_view(code.file->text).substr(0, code.end)), at_(code.begin) {}

  std::string run() {
    refuse_jinja();
    scan(text_.size());
    if (has_code_ && models_ != 1) {
      fail(cat("A Python model defines exactly one function named model; this file has ", models_, "."), 0);
    }
    if (!config_reads_.empty() || !meta_reads_.empty()) {
      append(out_, "{{ config(", reads_as_arguments("config", config_reads_), ", ",
             reads_as_arguments("meta", meta_reads_), ") }}");
    }
    return std::move(out_);
  }

 private:
  [[noreturn]] void fail(std::string message, size_t offset) const {
    throw Error(ErrorKind::kParsing, std::move(message), {file_, static_cast<uint32_t>(offset)});
  }

  void refuse_jinja() const {
    const size_t markup = std::min(text_.find("{{"), text_.find("{%"));
    if (markup != std::string_view::npos) fail("No jinja in python model code is allowed.", markup);
  }

  // The keys that the code reads, and their defaults, travel in its config.
  static std::string reads_as_arguments(std::string_view kind, const Strings& reads) {
    Strings keys;
    Strings defaults;
    for (const std::string& arguments : reads) {
      keys.push_back(cat("[", arguments, "][0]"));
      defaults.push_back(cat("([", arguments, "] + [none])[1]"));
    }
    return cat(kind, "_keys_used=[", join(keys, ", "), "], ", kind, "_keys_defaults=[", join(defaults, ", "),
               "]");
  }

  std::string_view take_while(const auto& belongs) {
    const size_t begin = at_;
    while (at_ < text_.size() && belongs(text_[at_])) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  void skip_blank() {
    take_while([](char c) { return std::isspace(static_cast<unsigned char>(c)) != 0 || c == '\\'; });
    if (!next_is('#')) return;
    take_while([](char c) { return c != '\n'; });
    skip_blank();
  }

  bool next_is(char c) const { return at_ < text_.size() && text_[at_] == c; }
  bool next_is_quote() const { return next_is('"') || next_is('\''); }

  // Returns what is between the quotes.
  std::string_view take_string() {
    const std::string triple(3, text_[at_]);
    const std::string_view quote = text_.substr(at_, text_.substr(at_, 3) == triple ? 3 : 1);
    const size_t begin = at_ + quote.size();
    size_t end = begin;
    while (end < text_.size() && text_.substr(end, quote.size()) != quote) end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) fail("This string is never closed.", at_);
    at_ = end + quote.size();
    return text_.substr(begin, end - begin);
  }

  std::string take_literal_string(bool is_raw) {
    std::string literal = "'";
    const std::string_view content = take_string();
    for (size_t i = 0; i < content.size(); ++i) {
      if (content[i] == '\\' && !is_raw) {
        append(literal, content.substr(i++, 2));
      } else {
        append(literal, content[i] == '\'' || content[i] == '\\' ? "\\" : "", content[i]);
      }
    }
    return literal + "'";
  }

  std::string take_literal_word() {
    const size_t begin = at_;
    const std::string_view word = take_while(is_word);
    if (next_is_quote() && equals_ignoring_case(word, "r")) return take_literal_string(true);
    skip_blank();
    const bool is_constant = word == "True" || word == "False" || word == "None";
    if (!is_constant && std::isdigit(static_cast<unsigned char>(word[0])) == 0 && !next_is('=')) {
      fail(
          "dbt.ref, dbt.source and dbt.config take only literal values, since they are read without running "
          "the model.",
          begin);
    }
    return std::string(word);
  }

  std::string take_arguments() {
    const size_t opening = at_++;
    std::string arguments;
    for (int depth = 1;;) {
      skip_blank();
      if (at_ >= text_.size()) fail("This bracket is never closed.", opening);
      if (next_is_quote()) {
        arguments += take_literal_string(false);
      } else if (is_word(text_[at_])) {
        arguments += take_literal_word();
      } else {
        const char c = text_[at_++];
        depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        if (depth == 0) return arguments;
        arguments += c;
      }
    }
  }

  void add_call(std::string_view name, size_t offset) {
    if (name == "dbt.config.get" || name == "dbt.config.meta_get") {
      std::string arguments = take_arguments();
      if (arguments.empty()) fail(cat(name, "() needs the name of a setting."), offset);
      (name == "dbt.config.get" ? config_reads_ : meta_reads_).push_back(std::move(arguments));
    } else if (name == "dbt.ref" || name == "dbt.source" || name == "dbt.config") {
      const auto line = std::ranges::count(text_.substr(0, offset), '\n');
      out_.append(static_cast<size_t>(std::max<ptrdiff_t>(line - std::ranges::count(out_, '\n'), 0)), '\n');
      append(out_, "{{ ", name.substr(4), "(", take_arguments(), ") }}");
    }
  }

  void check_model_function() {
    skip_blank();
    const size_t begin = at_;
    if (take_while(is_word) != "model") return;
    ++models_;
    std::string_view parameters = trim(take_while([](char c) { return c != ')'; }));
    if (parameters.ends_with(',')) parameters.remove_suffix(1);
    const Strings names = split(parameters.substr(std::min<size_t>(1, parameters.size())), ',');
    if (names.size() != 2 || trim(split(names.front(), ':').front()) != "dbt") {
      fail("The model function takes two arguments: model(dbt, session).", begin);
    }
  }

  void scan_format_string() {
    const std::string_view content = take_string();
    const size_t after = at_;
    const auto begin = static_cast<size_t>(content.data() - text_.data());
    for (size_t brace = content.find('{'); brace != std::string_view::npos;
         brace = content.find('{', brace + 1)) {
      at_ = begin + brace + 1;
      scan(begin + std::min(content.find('}', brace), content.size()));
    }
    at_ = after;
  }

  void scan(size_t end) {
    for (skip_blank(); at_ < end; skip_blank()) {
      has_code_ = true;
      const size_t begin = at_;
      if (next_is_quote()) {
        take_string();
        continue;
      }
      const std::string_view name = take_while([](char c) { return is_word(c) || c == '.'; });
      if (name.empty()) {
        ++at_;
      } else if (name == "def") {
        check_model_function();
      } else if (next_is_quote() && name.size() <= 2 && contains(to_lower(name), "f")) {
        scan_format_string();
      } else if (next_is('(')) {
        add_call(name, begin);
      }
    }
  }

  SourceRef file_;
  std::string_view text_;
  size_t at_;
  std::string out_;
  Strings config_reads_;
  Strings meta_reads_;
  size_t models_ = 0;
  bool has_code_ = false;
};

}  // namespace

std::string python_calls_as_template(const SourceSlice& code) { return CallScanner(code).run(); }

}  // namespace plait
