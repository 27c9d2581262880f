#include "packages/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <memory>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/shared_library.h"
#include "packages/folders.h"

namespace plait {
namespace {

constexpr int64_t kMostBytes = int64_t{1} << 30;
constexpr size_t kMostEntries = 100'000;

const SharedLibrary& libarchive() {
  static const SharedLibrary kLoaded(
      "libarchive.so.13", "Unpacking packages needs libarchive (Debian and Ubuntu: libarchive13).");
  return kLoaded;
}

#define PLAIT_ARCHIVE(name) libarchive().function<decltype(archive_##name)>("archive_" #name)

class Unpacker {
 public:
  Unpacker(std::string_view bytes, std::string folder, std::string_view what)
      : folder_(std::move(folder)), what_(what) {
    PLAIT_ARCHIVE(read_support_format_tar)(archive_.get());
    PLAIT_ARCHIVE(read_support_filter_gzip)(archive_.get());
    PLAIT_ARCHIVE(read_support_filter_bzip2)(archive_.get());
    PLAIT_ARCHIVE(read_support_filter_xz)(archive_.get());
    check(PLAIT_ARCHIVE(read_open_memory)(archive_.get(), bytes.data(), bytes.size()) >= ARCHIVE_WARN);
  }

  // Links come last, so that no file is written through one.
  std::string run(Messages& messages) {
    archive_entry* entry = nullptr;
    for (size_t count = 0;; ++count) {
      const int status = PLAIT_ARCHIVE(read_next_header)(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      check(status >= ARCHIVE_WARN);
      if (count == kMostEntries) fail(cat("it has more than the limit of ", kMostEntries, " entries"));
      throw_if_interrupted();
      unpack(entry);
    }
    Strings top = list_folder(folder_);
    std::erase_if(top, [](const std::string& name) { return name.starts_with("._"); });  // macOS adds these.
    if (top.size() != 1 || !is_folder(join_path(folder_, top[0])))
      fail("it must hold one folder, with the package inside");
    std::string root = join_path(folder_, top[0]);
    make_links(root, messages);
    return root;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(ErrorKind::kRuntime, cat("Cannot unpack ", what_, ": ", cause, "."));
  }

  void check(bool is_well) const {
    if (is_well) return;
    const char* cause = PLAIT_ARCHIVE(error_string)(archive_.get());
    fail(cause != nullptr ? cause : "it is damaged");
  }

  std::string place_of(const char* name) const {
    if (name == nullptr) fail("an entry has no name");
    if (name[0] == '/' || includes(split(name, '/'), ".."))
      fail(cat("its entry '", name, "' would lie outside its folder"));
    return normal_path(join_path(folder_, name));
  }

  void count_bytes(int64_t size) {
    if (size < 0 || size > kMostBytes - total_bytes_) fail("it holds more than the limit of 1 GiB");
    total_bytes_ += size;
  }

  std::string read_content(archive_entry* entry) {
    if (const char* original = PLAIT_ARCHIVE(entry_hardlink)(entry)) {
      std::string content = read_file(place_of(original));
      count_bytes(std::ssize(content));
      return content;
    }
    const int64_t size = PLAIT_ARCHIVE(entry_size)(entry);
    count_bytes(size);
    std::string content(static_cast<size_t>(size), '\0');
    check(PLAIT_ARCHIVE(read_data)(archive_.get(), content.data(), content.size()) == size);
    return content;
  }

  void unpack(archive_entry* entry) {
    const char* name = PLAIT_ARCHIVE(entry_pathname)(entry);
    const std::string path = place_of(name);
    const mode_t mode = PLAIT_ARCHIVE(entry_mode)(entry);
    if (S_ISDIR(mode)) return make_folders(path);
    if (const char* target = PLAIT_ARCHIVE(entry_symlink)(entry)) return links_.push_back({path, target});
    if (!S_ISREG(mode) && PLAIT_ARCHIVE(entry_hardlink)(entry) == nullptr) {
      fail(cat("its entry '", name, "' is not a file, folder or link"));
    }
    write_file(path, read_content(entry));
    if ((mode & S_IXUSR) != 0) chmod(path.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
  }

  void make_links(const std::string& root, Messages& messages) const {
    for (const auto& [path, target] : links_) {
      if (!is_within(std::string(parent_path(path)), root)) fail("a link in it would lie outside its folder");
      make_link(target, path);
    }
    // Only now is it known where each leads, since one may go through another.
    for (const auto& [path, target] : links_) {
      if (is_within(path, root) && is_within(join_path(parent_path(path), target), root)) continue;
      if (is_within(std::string(parent_path(path)), root)) remove_tree(path);
      messages.warn(make_warning("DepsLinkLeftOut", cat("The link ", relative_path(path, root), " in ", what_,
                                                        " leads out of the package, and was left out.")));
    }
  }

  struct Link {
    std::string path;
    std::string target;
  };

  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{PLAIT_ARCHIVE(read_new)(),
                                                                  PLAIT_ARCHIVE(read_free)};
  std::string folder_;
  std::string_view what_;
  std::vector<Link> links_;
  int64_t total_bytes_ = 0;
};

}  // namespace

std::string unpack_package(std::string_view bytes, const std::string& scratch, std::string_view what,
                           Messages& messages) {
  return Unpacker(bytes, scratch, what).run(messages);
}

}  // namespace plait
