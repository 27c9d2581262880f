#include "base/path.h"

#include <filesystem>

#include "base/text.h"

namespace plait {

std::string join_path(std::string_view base, std::string_view rest) {
  if (base.empty() || rest.starts_with('/')) return std::string(rest);
  return cat(base, base.ends_with('/') || rest.empty() ? "" : "/", rest);
}

std::string_view parent_path(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view file_extension(std::string_view path) {
  const std::string_view name = file_name(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? std::string_view() : name.substr(dot);
}

std::string_view file_stem(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.substr(0, name.size() - file_extension(name).size());
}

std::string normal_path(std::string_view path) {
  std::string normal = std::filesystem::path(path).lexically_normal().string();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

std::string absolute_path(std::string_view path) {
  return normal_path(std::filesystem::absolute(path.empty() ? "." : path).string());
}

std::string relative_path(std::string_view path, std::string_view base) {
  return std::filesystem::path(path).lexically_relative(base).string();
}

}  // namespace plait
