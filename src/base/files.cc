#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"
#include "base/path.h"

namespace plait {
namespace {

[[noreturn]] void fail(std::string_view action, const std::string& path, int code) {
  throw Error(ErrorKind::kRuntime,
              cat("Cannot ", action, " ", path, ": ", std::generic_category().message(code), "."));
}

bool has_type(const std::string& path, mode_t type) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type;
}

// Calls visit(name, type) for each entry, and returns false if the folder is missing.
bool visit_folder(const std::string& folder, const auto& visit) {
  const auto close_folder = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_folder)> handle(opendir(folder.c_str()), close_folder);
  if (!handle) {
    if (errno == ENOENT || errno == ENOTDIR) return false;
    fail("list", folder, errno);
  }
  while (const dirent* entry = readdir(handle.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") visit(name, entry->d_type);
  }
  return true;
}

void collect_files(const std::string& root, const std::string& below, Strings& found) {
  Strings subfolders;
  visit_folder(join_path(root, below), [&](std::string_view name, unsigned char type) {
    std::string path = join_path(below, name);
    if (type == DT_DIR || (type == DT_UNKNOWN && is_folder(join_path(root, path)))) {
      subfolders.push_back(std::move(path));
    } else if (type == DT_REG || is_file(join_path(root, path))) {
      found.push_back(std::move(path));
    }
  });
  for (const std::string& subfolder : subfolders) collect_files(root, subfolder, found);
}

}  // namespace

bool is_file(const std::string& path) { return has_type(path, S_IFREG); }

bool is_folder(const std::string& path) { return has_type(path, S_IFDIR); }

std::string read_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read", path, errno);
  struct stat status{};
  fstat(descriptor, &status);
  const auto expected = static_cast<size_t>(status.st_size);
  std::string bytes(expected + 1, '\0');
  size_t size = 0;
  ssize_t count = 0;
  while ((count = read(descriptor, bytes.data() + size, bytes.size() - size)) > 0) {
    size += static_cast<size_t>(count);
    if (size == expected) break;
    if (size == bytes.size()) bytes.resize(size * 2);
  }
  const int code = errno;
  close(descriptor);
  if (count < 0) fail("read", path, code);
  bytes.resize(size);
  return bytes;
}

std::string read_text(const std::string& path, std::string_view shown_path, bool holds_secrets) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = read_file(path);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const size_t invalid = find_invalid_utf8(text);
  if (invalid == std::string_view::npos) return text;
  throw Error(ErrorKind::kParsing, "This file is not UTF-8 text. Save it with the UTF-8 encoding.",
              {make_source(std::string(shown_path), std::move(text), holds_secrets),
               static_cast<uint32_t>(invalid), 1});
}

SourceRef read_source(const std::string& path, std::string shown_path, bool holds_secrets) {
  std::string text = read_text(path, shown_path, holds_secrets);
  return make_source(std::move(shown_path), std::move(text), holds_secrets);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path, OutputFile::Mode::kOverwrite);
  file.write(bytes);
  file.finish();
}

void replace_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path, OutputFile::Mode::kReplace);
  file.write(bytes);
  file.finish();
}

void make_folders(const std::string& path) {
  if (path.empty() || mkdir(path.c_str(), 0777) == 0 || errno == EEXIST) return;
  if (errno != ENOENT) fail("create", path, errno);
  make_folders(std::string(parent_path(path)));
  if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) fail("create", path, errno);
}

void remove_tree(const std::string& path) {
  std::error_code code;
  std::filesystem::remove_all(path, code);
  if (code) fail("remove", path, code.value());
}

Strings list_folder(const std::string& folder) {
  Strings names;
  visit_folder(folder, [&](std::string_view name, unsigned char /*type*/) { names.emplace_back(name); });
  std::sort(names.begin(), names.end());
  return names;
}

Strings list_subfolders(const std::string& folder) {
  Strings names;
  visit_folder(folder, [&](std::string_view name, unsigned char /*type*/) {
    if (is_folder(join_path(folder, name))) names.emplace_back(name);
  });
  return names;
}

Strings list_files_below(const std::string& folder) {
  Strings found;
  collect_files(folder, "", found);
  return found;
}

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  if (mode == Mode::kReplace) staged_path_ = cat(path_, ".", gettid(), ".partial");
  const std::string& opened = mode == Mode::kReplace ? staged_path_ : path_;
  const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (mode == Mode::kAppend ? O_APPEND : O_TRUNC);
  descriptor_ = open(opened.c_str(), flags, 0666);
  if (descriptor_ < 0 && errno == ENOENT) {
    make_folders(std::string(parent_path(opened)));
    descriptor_ = open(opened.c_str(), flags, 0666);
  }
  if (descriptor_ < 0) fail("write", path_, errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!staged_path_.empty()) unlink(staged_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail("write", path_, errno);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void OutputFile::finish() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail("write", path_, errno);
  if (!staged_path_.empty() && std::rename(staged_path_.c_str(), path_.c_str()) != 0) {
    fail("write", path_, errno);
  }
  staged_path_.clear();
}

}  // namespace plait
