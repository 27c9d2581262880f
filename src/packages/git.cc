#include "packages/git.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/environment.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "packages/folders.h"

namespace plait {
namespace {

std::string url_of(const PackageSpec& spec) {
  if (spec.kind == PackageKind::kGit) return spec.address;
  if (environment_variable("DBT_ENV_PRIVATE_GIT_PROVIDER_INFO").value_or("[]") != "[]") {
    spec.fail(
        "DBT_ENV_PRIVATE_GIT_PROVIDER_INFO is not supported. Unset it to use SSH, or list the package under "
        "`git`.");
  }
  const std::string provider = spec.fields["provider"].string_or("github");
  if (provider == "github" || provider == "gitlab")
    return cat("git@", provider, ".com:", spec.address, ".git");
  if (provider != "ado" && provider != "azure_devops") {
    spec.fail(cat("The provider '", provider, "' is none of github, gitlab, ado and azure_devops."));
  }
  if (split(spec.address, '/').size() < 3)
    spec.fail("An Azure DevOps package is named organization/project/repository.");
  return cat("git@ssh.dev.azure.com:v3/", spec.address);
}

std::vector<char*> pointers_to(Strings& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

class Git {
 public:
  Git(const PackageSpec& spec, std::string scratch, std::string working_folder)
      : spec_(spec), scratch_(std::move(scratch)), working_folder_(std::move(working_folder)) {
    // Inside a git hook these point at the user's own repository.
    const Strings replaced = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                              "GIT_COMMON_DIR"};
    for (const auto& [name, value] : environment_with_prefix("")) {
      if (!includes(replaced, name)) environment_.push_back(cat(name, "=", value));
    }
    environment_.push_back(cat("GIT_DIR=", join_path(scratch_, "git")));
    environment_.push_back(cat("GIT_WORK_TREE=", files()));
    // Here the URL, which may hold a token, is in no file and in no list of our arguments.
    environment_.push_back(cat("PLAIT_GIT_URL=", url_of(spec)));
    make_folders(files());
  }

  std::string files() const { return join_path(scratch_, "files"); }

  // Gives what it printed.
  std::string run(Strings arguments) {
    arguments.insert(arguments.begin(),
                     {"git", "-C", working_folder_, "--config-env=remote.origin.url=PLAIT_GIT_URL", "-c",
                      "core.hooksPath=/dev/null"});
    const std::string output = join_path(scratch_, "output");
    const std::string errors = join_path(scratch_, "errors");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    const int problem = posix_spawnp(&child, "git", &actions, nullptr, pointers_to(arguments).data(),
                                     pointers_to(environment_).data());
    posix_spawn_file_actions_destroy(&actions);
    if (problem != 0)
      spec_.fail(cat("This package needs git, which cannot be started: ", std::strerror(problem), "."));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    throw_if_interrupted();
    if (status != 0)
      spec_.fail(cat("git could not get ", spec_.shown_address, ":\n", trim(read_file(errors))));
    return std::string(trim(read_file(output)));
  }

 private:
  const PackageSpec& spec_;
  std::string scratch_;
  std::string working_folder_;
  Strings environment_;
};

}  // namespace

Checkout check_out(const PackageSpec& spec, const std::string& revision, const std::string& scratch,
                   const std::string& project_root) {
  if (revision.starts_with('-') || revision.find_first_of(":* ") != std::string::npos) {
    spec.fail(cat("'", revision, "' is not a branch, a tag or a commit."));
  }
  Git git(spec, scratch, project_root);
  git.run({"init", "--quiet", "--template="});
  git.run({"fetch", "--quiet", "--depth=1", "--no-tags", "origin", revision});
  git.run({"checkout", "--quiet", "--force", "--detach", "FETCH_HEAD"});
  Checkout checkout{join_path(git.files(), spec.text("subdirectory")), git.run({"rev-parse", "HEAD"})};
  if (!is_folder(checkout.folder) || !is_within(checkout.folder, git.files())) {
    spec.fail(
        cat(spec.shown_address, " has no subdirectory '", spec.text("subdirectory"), "' at ", revision, "."));
  }
  return checkout;
}

}  // namespace plait
