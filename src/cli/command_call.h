#pragma once

#include "cli/options/flags.h"
#include "cli/output/reporter.h"
#include "manifest/artifact_secrets.h"
#include "manifest/selection/saved_state.h"
#include "manifest/selection/select.h"
#include "workspace/workspace.h"

namespace plait {

// For reading a project without a word about it.
class SilentMessages final : public Messages {
 public:
  void log(std::string_view /*text*/, bool /*info*/) override {}
  void print(std::string_view /*text*/) override {}
  void warn(Diagnostic /*warning*/) override {}
};

// One command, from its arguments to its exit code: its flags, its output and its project.
class CommandCall {
 public:
  // With `process_ends`, memory is left for the system to take back, which is quicker.
  CommandCall(Arguments arguments, bool process_ends);
  ~CommandCall();

  int run();

  const Arguments& arguments() const { return arguments_; }
  Flags& flags() { return flags_; }
  const ArtifactSecrets& secrets() const { return secrets_; }
  EventLog& log() { return log_; }
  Reporter& reporter() { return *reporter_; }
  LoadOptions load_options() const;

  // From now on the command is this one. The output stays as it was set up.
  void replace_arguments(Arguments arguments);

  // dbt_project.yml alone. Throws what reading it threw.
  const Project& project() const;

  // Loads the project, once. Any mistakes in it end the command.
  Snapshot& snapshot();
  // Loads it whatever its mistakes, which snapshot() then overlooks too.
  Snapshot& snapshot_with_errors();
  std::vector<NodeId> select(const NodeTest& wanted);
  // The artifacts in the folder that the flag names, or null.
  SavedState* saved_state(std::string_view flag);
  void write_manifest_if_wanted();

  // Ends the command with exit code 2, reporting them all.
  [[noreturn]] void fail(std::vector<Diagnostic> errors);

 private:
  struct ProjectFile {
    std::optional<Project> project;
    std::optional<Diagnostic> error;
  };

  static ProjectFile read_project_file(const Arguments& arguments);
  Snapshot& load(bool despite_errors);
  Flags resolve_flags() const;
  std::string log_folder() const;

  Arguments arguments_;
  bool process_ends_;
  std::string id_;
  ProjectFile project_file_;
  Flags flags_;
  ArtifactSecrets secrets_;  // Known before anything is logged.
  EventLog log_;
  std::optional<Reporter> reporter_;
  StringMap<SavedState> states_;
  std::unique_ptr<Snapshot> snapshot_;
  std::vector<Diagnostic> errors_;
};

}  // namespace plait
