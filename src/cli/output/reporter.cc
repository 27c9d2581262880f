#include "cli/output/reporter.h"

#include "cli/options/flags.h"
#include "cli/output/node_events.h"

namespace plait {
namespace {

using Action = WarningPolicy::Action;

}  // namespace

Reporter::Reporter(EventLog& log, const Flags& flags)
    : log_(log),
      policy_(flags.on("warn_error"), flags["warn_error_options"]),
      prints_(flags.on("print")),
      shows_all_deprecations_(flags.on("show_all_deprecations")) {
  set_running_node(nullptr);
}

void Reporter::log(std::string_view text, bool info) {
  log_.emit(info ? EventKind{"JinjaLogInfo", "I062"} : EventKind{"JinjaLogDebug", "I063", Level::kDebug},
            std::string(text), [&] { return with_running_node(Value::dict({{"msg", text}})); });
}

void Reporter::print(std::string_view text) {
  if (prints_) log_.emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kPrinted}, std::string(text));
}

bool Reporter::is_error(std::string_view warning_name) const {
  return policy_.action_for(warning_name) == Action::kError;
}

bool Reporter::is_repeat(const Diagnostic& warning, const std::string& text) {
  if (warning.code == "JinjaLogWarning") return false;
  const std::lock_guard lock(mutex_);
  if (!seen_.insert(text).second) return true;
  if (shows_all_deprecations_ || !is_deprecation(warning.code) ||
      deprecations_seen_.insert(warning.code).second) {
    return false;
  }
  ++hidden_deprecations_;
  return true;
}

void Reporter::warn(Diagnostic warning) {
  const Action action = policy_.action_for(warning.code);
  if (action == Action::kSilence) return;
  if (action == Action::kError) {
    warning.severity = Severity::kError;
    append(warning.message, "\n  (The warning ", warning.code,
           ", made an error by --warn-error or its options.)");
    throw Error(std::move(warning));
  }
  const std::string text = format_diagnostic(warning);
  if (is_repeat(warning, text)) return;
  log_.emit({warning.code, warning_code(warning.code), Level::kWarn},
            cat("[", log_.paint(Color::kYellow, "WARNING"), "]", text.substr(text.find(':'))));
}

void Reporter::statement_ended(const StatementReport& report) {
  if (!log_.wants(Level::kDebug)) return;
  log_.emit({"SQLQuery", "E016", Level::kDebug}, cat("On ", report.session, ": ", report.sql), [&] {
    return with_running_node(Value::dict({{"conn_name", report.session}, {"sql", report.sql}}));
  });
  log_.emit({"SQLQueryStatus", "E017", Level::kDebug},
            cat(report.failed ? "SQL failed: " : "SQL status: ", report.outcome, " in ",
                format_fixed(report.seconds, 3), " seconds"),
            [&] {
              return with_running_node(
                  Value::dict({{"status", report.outcome}, {"elapsed", report.seconds}, {"query_id", ""}}));
            });
}

void Reporter::schema_cached(const CacheReport& report) {
  log_.note(cat("Relation cache: found ", plural(report.relations, "relation"), " in ", report.database, ".",
                report.schema, " in ", format_fixed(report.seconds, 3), " seconds"),
            Level::kDebug);
}

void Reporter::inform(std::string_view text) { log_.note(std::string(text)); }

void Reporter::report_errors(const std::vector<Diagnostic>& errors) {
  Strings texts;
  for (const Diagnostic& error : errors) texts.push_back(format_diagnostic(error));
  const std::string all = join(texts, "\n\n");
  const std::string count = errors.size() == 1 ? "an error" : plural(errors.size(), "error");
  log_.emit({"MainEncounteredError", "Z002", Level::kError},
            cat(log_.paint(Color::kRed, cat("Encountered ", count, ":")), "\n", all),
            [&] { return Value::dict({{"exc", all}}); });
}

void Reporter::report_hidden_deprecations() {
  if (hidden_deprecations_ == 0 || policy_.action_for("DeprecationsSummary") == Action::kSilence) return;
  log_.emit({"DeprecationsSummary", "D028", Level::kWarn},
            cat("--show-all-deprecations shows ", plural(hidden_deprecations_, "more deprecation"), "."));
}

}  // namespace plait
