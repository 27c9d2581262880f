#include "base/diagnostic.h"

#include <algorithm>
#include <tuple>

#include "base/secrets.h"
#include "base/text.h"

namespace plait {
namespace {

constexpr size_t kLongestExcerpt = 200;
constexpr size_t kFramesShown = 20;

void append_excerpt(std::string& out, const Location& location) {
  const Position at = location.position();
  const std::string_view line = location.line_text();
  if (at.line == 0 || location.file->holds_secrets || line.size() > kLongestExcerpt) return;
  if (find_invalid_utf8(line) != std::string_view::npos) return;
  const std::string number = cat(at.line);
  append(out, "\n  ", number, " | ", replace_all(line, "\t", " "), "\n  ", std::string(number.size(), ' '),
         " | ", std::string(at.column - 1, ' '), "^");
}

void append_call_chain(std::string& out, const std::vector<CallFrame>& chain) {
  const size_t half = kFramesShown / 2;
  for (size_t i = 0; i < chain.size(); ++i) {
    if (chain.size() > kFramesShown && i >= half && i < chain.size() - half) {
      if (i == half) append(out, "\n  ... ", chain.size() - kFramesShown, " more calls");
      continue;
    }
    append(out, "\n  in macro ", chain[i].macro);
    if (chain[i].called_at) append(out, ", called at ", chain[i].called_at.describe());
  }
}

bool is_users(const Location& location) { return location && !location.file->path.starts_with("<built-in>"); }

// Users cannot open the built-in macros, so an error is shown from the innermost place that is theirs.
Diagnostic without_built_in_steps(const Diagnostic& whole) {
  const auto is_theirs = [](const CallFrame& frame) { return is_users(frame.called_at); };
  const bool reaches_them = is_users(whole.location) || std::ranges::any_of(whole.call_chain, is_theirs);
  const bool is_refusal = whole.location && contains(whole.location.line_text(), "exceptions.");
  // Any other may be a mistake in the built-in macro itself.
  if (!reaches_them && !is_refusal && whole.kind == ErrorKind::kCompilation) return whole;
  Diagnostic shown = whole;
  shown.call_chain.clear();
  bool in_their_macro = is_users(whole.location) || !whole.location;
  if (!in_their_macro) shown.location = {};
  for (const CallFrame& frame : whole.call_chain) {
    if (in_their_macro || is_theirs(frame))
      shown.call_chain.push_back({frame.macro, is_theirs(frame) ? frame.called_at : Location()});
    in_their_macro = is_theirs(frame);
    if (in_their_macro && !shown.location) shown.location = frame.called_at;
  }
  return shown;
}

auto order_of(const Diagnostic& d) {
  const std::string_view path = d.location.file ? std::string_view(d.location.file->path) : "";
  return std::make_tuple(d.severity, path, d.location.offset, std::string_view(d.message));
}

}  // namespace

Diagnostic make_error(ErrorKind kind, std::string message, Location location) {
  return {Severity::kError, kind, {}, std::move(message), std::move(location), {}};
}

Diagnostic make_warning(std::string code, std::string message, Location location) {
  return {Severity::kWarning, ErrorKind::kCompilation, std::move(code),
          std::move(message), std::move(location),     {}};
}

std::string_view kind_name(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kCompilation:
      return "Compilation Error";
    case ErrorKind::kParsing:
      return "Parsing Error";
    case ErrorKind::kDatabase:
      return "Database Error";
    case ErrorKind::kRuntime:
      return "Runtime Error";
    case ErrorKind::kUsage:
      return "Usage Error";
    case ErrorKind::kInterrupted:
      return "Interrupted";
  }
  return "Error";
}

std::string format_diagnostic(const Diagnostic& diagnostic) {
  const Diagnostic shown = without_built_in_steps(diagnostic);
  std::string out(diagnostic.severity == Severity::kWarning ? "Warning" : kind_name(diagnostic.kind));
  append(out, ": ", diagnostic.message);
  if (shown.location) {
    append(out, "\n  at ", shown.location.describe());
    append_excerpt(out, shown.location);
  }
  append_call_chain(out, shown.call_chain);
  return mask_secrets(std::move(out));
}

Error::Error(ErrorKind kind, std::string message, Location location)
    : diagnostic_(make_error(kind, std::move(message), std::move(location))) {}

Error::Error(std::string message) : Error(ErrorKind::kCompilation, std::move(message)) {}

void Diagnostics::add(Diagnostic diagnostic) {
  const std::lock_guard lock(mutex_);
  items_.push_back(std::move(diagnostic));
}

bool Diagnostics::has_errors() const {
  const std::lock_guard lock(mutex_);
  return std::any_of(items_.begin(), items_.end(),
                     [](const Diagnostic& d) { return d.severity == Severity::kError; });
}

std::vector<Diagnostic> Diagnostics::take() {
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic> items;
  items.swap(items_);
  const auto outermost = [](const Diagnostic& d) {
    return d.call_chain.empty() ? std::string() : d.call_chain.back().called_at.describe();
  };
  std::sort(items.begin(), items.end(), [&](const Diagnostic& a, const Diagnostic& b) {
    return order_of(a) != order_of(b) ? order_of(a) < order_of(b) : outermost(a) < outermost(b);
  });
  const auto same = [](const Diagnostic& a, const Diagnostic& b) { return order_of(a) == order_of(b); };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
  return items;
}

}  // namespace plait
