#pragma once

#include <string>
#include <string_view>

// Paths as text. Nothing here touches the disk, except that absolute_path reads the working folder.
namespace plait {

std::string join_path(std::string_view base, std::string_view rest);  // An absolute `rest` wins.
std::string_view parent_path(std::string_view path);                  // Empty for a bare name.
std::string_view file_name(std::string_view path);
std::string_view file_extension(std::string_view path);  // With its dot.
std::string_view file_stem(std::string_view path);
std::string normal_path(std::string_view path);  // Without ".", inner ".." or a final slash.
std::string absolute_path(std::string_view path);
std::string relative_path(std::string_view path, std::string_view base);

}  // namespace plait
