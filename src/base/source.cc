#include "base/source.h"

#include <algorithm>

#include "base/text.h"

namespace plait {
namespace {

size_t line_start(std::string_view text, size_t offset) {
  const size_t newline = text.substr(0, offset).rfind('\n');
  return newline == std::string_view::npos ? 0 : newline + 1;
}

}  // namespace

SourceRef make_source(std::string path, std::string text, bool holds_secrets) {
  return std::make_shared<const SourceFile>(SourceFile{std::move(path), std::move(text), holds_secrets});
}

Position Location::position() const {
  if (!file || offset == kWholeFile) return {};
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  return {static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n') + 1),
          static_cast<uint32_t>(count_code_points(before.substr(line_start(before, before.size()))) + 1)};
}

std::string_view Location::line_text() const {
  if (!file || offset == kWholeFile) return {};
  const std::string_view rest = std::string_view(file->text).substr(line_start(file->text, offset));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string Location::describe() const {
  if (!file) return {};
  const Position at = position();
  return at.line == 0 ? file->path : cat(file->path, ":", at.line, ":", at.column);
}

SourceSlice SourceSlice::whole(SourceRef file) {
  const auto size = static_cast<uint32_t>(file->text.size());
  return {std::move(file), 0, size};
}

std::string_view SourceSlice::text() const {
  return file ? std::string_view(file->text).substr(begin, end - begin) : std::string_view();
}

}  // namespace plait
