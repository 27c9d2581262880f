#pragma once

#include <exception>
#include <mutex>
#include <string>
#include <vector>

#include "base/source.h"

namespace plait {

enum class Severity : uint8_t { kWarning, kError };

// Named as dbt names its errors, because scripts search logs for "Database Error" and the like.
enum class ErrorKind : uint8_t { kCompilation, kParsing, kDatabase, kRuntime, kUsage, kInterrupted };

// One step of a macro call chain.
struct CallFrame {
  std::string macro;
  Location called_at;
};

struct Diagnostic {
  Severity severity = Severity::kError;
  ErrorKind kind = ErrorKind::kCompilation;
  std::string code;  // For a warning, the name that --warn-error-options knows it by.
  std::string message;
  Location location;
  std::vector<CallFrame> call_chain;  // Innermost first.
};

Diagnostic make_error(ErrorKind kind, std::string message, Location location = {});
Diagnostic make_warning(std::string code, std::string message, Location location = {});

std::string_view kind_name(ErrorKind kind);  // "Compilation Error"

// The message, its place, a source excerpt and the call chain, with secrets masked.
std::string format_diagnostic(const Diagnostic& diagnostic);

// "This render, query or file is lost." Caught at task boundaries.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  Error(ErrorKind kind, std::string message, Location location = {});
  // A compilation error. The VM adds the place and the call chain as it passes through.
  explicit Error(std::string message);

  const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  Diagnostic& diagnostic() { return diagnostic_; }
  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

// Collects from many threads.
class Diagnostics {
 public:
  void add(Diagnostic diagnostic);
  bool has_errors() const;
  // Sorted by file and place and without repeats, so that one thread reports what many do.
  std::vector<Diagnostic> take();

 private:
  mutable std::mutex mutex_;
  std::vector<Diagnostic> items_;
};

}  // namespace plait
