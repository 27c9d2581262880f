#pragma once

#include <string>
#include <string_view>

#include "base/source.h"
#include "base/text.h"

// A failure throws an Error that names the path and the system's cause.
namespace plait {

bool is_file(const std::string& path);
bool is_folder(const std::string& path);

std::string read_file(const std::string& path);

// Reads UTF-8 text, without its byte-order mark. Other bytes are refused with their line.
std::string read_text(const std::string& path, std::string_view shown_path, bool holds_secrets = false);
SourceRef read_source(const std::string& path, std::string shown_path, bool holds_secrets = false);

// These make the folders that are missing.
void write_file(const std::string& path, std::string_view bytes);
void replace_file(const std::string& path, std::string_view bytes);  // Wholly old or wholly new.
void make_folders(const std::string& path);

void remove_tree(const std::string& path);  // Follows no link.

// Sorted, and empty where the folder is missing.
Strings list_folder(const std::string& folder);
// The next two keep the file system's order, which is the order that dbt gives templates in `graph`.
Strings list_subfolders(const std::string& folder);
// The files at any depth, relative to `folder`, a folder's own first. Links to folders are not followed.
Strings list_files_below(const std::string& folder);

// A file written in pieces.
class OutputFile {
 public:
  enum class Mode : uint8_t {
    kOverwrite,
    kAppend,
    kReplace,  // Takes the place of the old file at finish(), and not otherwise.
  };

  OutputFile(std::string path, Mode mode);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);  // Unbuffered.
  void finish();

 private:
  std::string path_;
  std::string staged_path_;
  int descriptor_ = -1;
};

}  // namespace plait
