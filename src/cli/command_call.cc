#include "cli/command_call.h"

#include <map>

#include "adapter/table.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/version.h"
#include "cli/embedding.h"
#include "load/configuration.h"
#include "local/local.h"
#include "manifest/manifest_json.h"

namespace plait {
namespace {

constexpr int kLogVersion = 3;

// Still reachable, so that leak checkers stay quiet.
template <typename T>
void abandon(T owned) {
  static const T* volatile kept = nullptr;
  kept = new T(std::move(owned));
  static_cast<void>(kept);
}

// It prints its result and nothing else, and leaves no log file.
bool only_prints(const Arguments& arguments) {
  return arguments.command->name == "completion" || arguments.command->name.starts_with("sql ");
}

std::string count_resources(const Manifest& manifest) {
  std::map<ResourceType, size_t> counts;
  for (const Node& node : manifest.nodes) {
    if (node.enabled()) ++counts[node.type];
  }
  Strings parts;
  for (const auto& [type, count] : counts) {
    std::string noun =
        type == ResourceType::kTest ? "data test" : replace_all(resource_type_name(type), "_", " ");
    if (count > 1 && type == ResourceType::kAnalysis) noun = "analyse";
    if (count > 1 && type == ResourceType::kSavedQuery) noun = "saved querie";
    parts.push_back(plural(count, noun));
  }
  parts.push_back(plural(manifest.macros.all.size(), "macro"));
  return join(parts, ", ");
}

}  // namespace

CommandCall::CommandCall(Arguments arguments, bool process_ends)
    : arguments_(std::move(arguments)),
      process_ends_(process_ends),
      id_(random_uuid()),
      project_file_(read_project_file(arguments_)),
      flags_(resolve_flags()),
      secrets_(flags_["vars"]),
      log_(flags_, log_folder(), id_),
      reporter_(std::in_place, log_, flags_) {
  set_table_printer(
      [this](std::string_view text) { reporter_->print(text.substr(0, text.find_last_not_of('\n') + 1)); });
  set_python_printer([this](std::string_view line) { reporter_->print(line); });
}

CommandCall::~CommandCall() {
  set_python_printer(nullptr);
  set_table_printer(nullptr);
  if (!process_ends_) return;
  if (snapshot_) snapshot_->adapter.reset();  // Closes the database.
  abandon(std::move(snapshot_));
  abandon(std::move(states_));
}

// Its `flags:` and its log folder are needed before anything can be said, so a mistake waits.
CommandCall::ProjectFile CommandCall::read_project_file(const Arguments& arguments) {
  const LoadOptions options = Flags(arguments, {}).load_options();
  try {
    SilentMessages silence;
    return {.project = read_project_alone(options, silence)};
  } catch (const Error& error) {
    return {.error = error.diagnostic()};
  }
}

Flags CommandCall::resolve_flags() const {
  Flags flags(arguments_, project_file_.project ? project_file_.project->settings["flags"] : Value());
  if (only_prints(arguments_)) {
    flags.set("quiet", true);
    flags.set("log_format", "text");
  }
  return flags;
}

std::string CommandCall::log_folder() const {
  if (only_prints(arguments_)) return {};
  return project_file_.project ? project_file_.project->log_path : flags_.text("log_path");
}

const Project& CommandCall::project() const {
  if (!project_file_.project) throw Error(project_file_.error.value_or(Diagnostic()));
  return *project_file_.project;
}

LoadOptions CommandCall::load_options() const {
  LoadOptions options = flags_.load_options();
  options.invocation_id = id_;
  if (project_file_.project) {
    options.flags.as_dict().set("project_dir", project().root);
    options.flags.as_dict().set("log_path", project().log_path);
  }
  return options;
}

void CommandCall::replace_arguments(Arguments arguments) {
  arguments_ = std::move(arguments);
  flags_ = resolve_flags();
  reporter_.emplace(log_, flags_);
}

int CommandCall::run() {
  const double started = steady_seconds();
  log_.emit({"MainReportVersion", "A001"}, cat("Running with plait=", kVersion, " (dbt=", kDbtVersion, ")"),
            [] { return Value::dict({{"version", cat("=", kDbtVersion)}, {"log_version", kLogVersion}}); });
  log_.note(arguments_.line, Level::kDebug);
  const std::string command = cat("plait ", arguments_.command->name);
  int code = 2;
  try {
    code = arguments_.command->run(*this) ? 0 : 1;
  } catch (const Error& error) {
    if (errors_.empty()) errors_.push_back(error.diagnostic());
    reporter_->report_errors(errors_);
    for (const Diagnostic& each : errors_) hand_over_error(each);
  }
  log_.set_status("");
  reporter_->report_hidden_deprecations();
  const double elapsed = steady_seconds() - started;
  log_.emit({"CommandCompleted", "Q039", Level::kDebug},
            cat("Command `", command, code == 0 ? "` succeeded" : "` failed", " after ",
                format_fixed(elapsed, 2), " seconds"),
            [&] {
              return Value::dict({{"command", command},
                                  {"success", code == 0},
                                  {"completed_at", format_instant(now())},
                                  {"elapsed", elapsed}});
            });
  return code;
}

void CommandCall::fail(std::vector<Diagnostic> errors) {
  errors_ = std::move(errors);
  throw Error(errors_.front());
}

Snapshot& CommandCall::snapshot() { return load(false); }

Snapshot& CommandCall::snapshot_with_errors() { return load(true); }

Snapshot& CommandCall::load(bool despite_errors) {
  if (snapshot_) return *snapshot_;
  log_.set_status("Loading the project");
  const std::string sql = flags_.text(flags_.on("sql") ? "sql" : "inline");
  snapshot_ = load_snapshot(load_options(), *reporter_, sql.empty() ? std::nullopt : std::optional(sql),
                            local::adapter_to_run_on);
  log_.set_status("");
  if (!snapshot_->errors.empty() && !despite_errors) fail(snapshot_->errors);
  snapshot_->adapter->set_listener(&*reporter_);
  Configuration& configuration = snapshot_->configuration;
  configuration.options.flags.as_dict().set("profiles_dir", configuration.profile.folder);
  const std::string& adapter = configuration.profile.adapter_type;
  log_.emit({"AdapterRegistered", "E034", Level::kDebug}, "Registered adapter: " + adapter, [&] {
    return Value::dict({{"adapter_name", adapter}, {"adapter_version", cat("=", kDbtVersion)}});
  });
  const std::string counts = count_resources(snapshot_->manifest);
  log_.emit({"FoundStats", "W006"}, "Found " + counts, [&] { return Value::dict({{"stat_line", counts}}); });
  return *snapshot_;
}

SavedState* CommandCall::saved_state(std::string_view flag) {
  if (!flags_.on(flag)) return nullptr;
  const std::string folder = normal_path(join_path(project().root, flags_.text(flag)));
  const auto [entry, is_new] = states_.try_emplace(folder, folder);
  if (is_new && folder == normal_path(project().target_path)) {
    reporter_->warn(make_warning("WarnStateTargetEqual",
                                 cat("The state and target directories are the same: '", flags_.text(flag),
                                     "'. This command replaces the artifacts that it compares with.")));
  }
  return &entry->second;
}

std::vector<NodeId> CommandCall::select(const NodeTest& wanted) {
  const Snapshot& loaded = snapshot();
  SelectionRequest request{.select = flags_.words(flags_.on("models") ? "models" : "select"),
                           .exclude = flags_.words("exclude"),
                           .selector = flags_.text("selector"),
                           .indirect = parse_indirect(flags_.text("indirect_selection")),
                           .wanted = wanted};
  const bool has_words = !request.select.empty() || !request.exclude.empty();
  if (has_words && !request.selector.empty()) {
    reporter_->warn(make_warning("SelectExcludeIgnoredWithSelectorWarning",
                                 "--selector takes the place of --select and --exclude, which are ignored."));
  } else if (!has_words && request.selector.empty() && !flags_.on("inline")) {
    request.selector = default_selector(loaded.manifest);
    if (!request.selector.empty()) {
      log_.emit({"DefaultSelector", "Q023"}, "Using default selector " + request.selector,
                [&] { return Value::dict({{"name", request.selector}}); });
    }
  }
  const auto warn = [this](Diagnostic warning) { reporter_->warn(std::move(warning)); };
  return select_nodes({loaded.configuration, loaded.manifest, saved_state("state"), warn}, request);
}

void CommandCall::write_manifest_if_wanted() {
  if (flags_.on("write_json")) write_manifest(snapshot().configuration, snapshot().manifest, {});
}

}  // namespace plait
