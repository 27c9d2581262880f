#include "packages/folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/path.h"

namespace plait {
namespace {

namespace fs = std::filesystem;

void check(const std::error_code& problem, const std::string& path) {
  if (problem) throw Error(ErrorKind::kRuntime, cat("Cannot write ", path, ": ", problem.message(), "."));
}

// Empty where links go in circles.
std::string real_path(const std::string& path) {
  std::error_code problem;
  const std::string real = fs::weakly_canonical(path, problem).string();
  return problem ? "" : normal_path(real);
}

}  // namespace

bool is_within(const std::string& path, const std::string& folder) {
  const std::string outer = real_path(folder);
  return outer == "/" || (!outer.empty() && cat(real_path(path), "/").starts_with(outer + "/"));
}

void make_link(const std::string& target, const std::string& path) {
  make_folders(std::string(parent_path(path)));
  std::error_code problem;
  fs::create_symlink(target, path, problem);
  check(problem, path);
}

void move_folder(const std::string& from, const std::string& to) {
  make_folders(std::string(parent_path(to)));
  std::error_code problem;
  fs::rename(real_path(from), to, problem);
  check(problem, to);
}

Staging::Staging(const std::string& folder) : folder_(real_path(folder)) {
  if (folder_.empty()) throw Error(ErrorKind::kRuntime, cat("Cannot resolve the path ", folder, "."));
  const std::string parent(parent_path(folder_));
  room_ = join_path(parent, cat(".", file_name(folder_), ".staging"));
  make_folders(parent);
  lock_ = open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  flock(lock_, LOCK_EX);
  remove_tree(room_);  // What a killed run left.
  make_folders(successor());
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(room_, ignored);
  close(lock_);
}

std::string Staging::new_scratch_path() { return join_path(room_, cat(++scratch_count_)); }

std::string Staging::successor() const { return join_path(room_, "packages"); }

void Staging::replace_folder() {
  if (!is_folder(folder_)) return move_folder(successor(), folder_);
  if (renameat2(AT_FDCWD, successor().c_str(), AT_FDCWD, folder_.c_str(), RENAME_EXCHANGE) == 0) return;
  for (const std::string& name : list_folder(folder_)) remove_tree(join_path(folder_, name));
  std::error_code problem;
  fs::copy(successor(), folder_, fs::copy_options::recursive | fs::copy_options::copy_symlinks, problem);
  check(problem, folder_);
}

}  // namespace plait
