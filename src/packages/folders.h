#pragma once

#include <string>

namespace plait {

// Follows links, as far as the paths exist. A folder is within itself.
bool is_within(const std::string& path, const std::string& folder);

// These make the folders that are missing.
void make_link(const std::string& target, const std::string& path);
void move_folder(const std::string& from, const std::string& to);

// Room beside a folder to build its successor in. While it lives, nobody else can have one for that folder.
class Staging {
 public:
  explicit Staging(const std::string& folder);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  std::string new_scratch_path();
  std::string successor() const;
  // In one step, unless the folder is a mount point or its file system cannot swap names.
  void replace_folder();

 private:
  std::string folder_;
  std::string room_;
  int lock_ = -1;
  size_t scratch_count_ = 0;
};

}  // namespace plait
