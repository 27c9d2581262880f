#pragma once

#include <mutex>

#include "cli/output/event_log.h"
#include "cli/output/warning_policy.h"
#include "context/services.h"

namespace plait {

// Turns what templates, loading and the adapter say into events.
class Reporter final : public Messages, public AdapterListener {
 public:
  Reporter(EventLog& log, const Flags& flags);

  void log(std::string_view text, bool info) override;
  void print(std::string_view text) override;
  void warn(Diagnostic warning) override;

  void statement_ended(const StatementReport& report) override;
  void schema_cached(const CacheReport& report) override;
  void inform(std::string_view text) override;

  bool is_error(std::string_view warning_name) const;
  void report_errors(const std::vector<Diagnostic>& errors);
  void report_hidden_deprecations();

 private:
  bool is_repeat(const Diagnostic& warning, const std::string& text);

  EventLog& log_;
  WarningPolicy policy_;
  bool prints_;
  bool shows_all_deprecations_;
  std::mutex mutex_;
  StringSet seen_;
  StringSet deprecations_seen_;
  size_t hidden_deprecations_ = 0;
};

}  // namespace plait
