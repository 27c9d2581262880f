#include "analysis/nodes/property_places.h"

#include <algorithm>
#include <cctype>

#include "analysis/relation_index.h"
#include "base/diagnostic.h"
#include "base/files.h"
#include "base/path.h"
#include "value/yaml.h"

namespace plait {
namespace {

// Extends `path` to the entry of owner[list] whose `key` is `wanted`, and gives that entry; or null.
const Value* descend(const Value& owner, std::string_view list, std::string_view key, std::string_view wanted,
                     List& path) {
  const std::span<const Value> entries = owner[list].items();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i][key].string_or() != wanted) continue;
    path.insert(path.end(), {Value(list), Value(i)});
    return &entries[i];
  }
  return nullptr;
}

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Extends `path` to the first key or text within `value` that has the word.
bool descend_to_word(const Value& value, std::string_view word, List& path) {
  const auto has_word = [&](const Value& text) {
    return find_word(text.string_or(), word) != std::string::npos;
  };
  const auto enter = [&](const Value& step, const Value& inner) {
    path.push_back(step);
    if (has_word(step) || descend_to_word(inner, word, path)) return true;
    path.pop_back();
    return false;
  };
  for (size_t i = 0; i < value.items().size(); ++i) {
    if (enter(i, value.items()[i])) return true;
  }
  for (const auto& [key, inner] : value.entries()) {
    if (key != "description" && enter(key, inner)) return true;
  }
  return value.is_string() && has_word(value);
}

// Finds the entries of a model or a source that may have given a generic test.
struct TestFinder {
  const Node& test;
  std::vector<std::pair<List, Value>> found;

  bool is_the_test(const Value& entry) const {
    const std::string name = entry["test_name"].is_string()      ? entry["test_name"].str()
                             : entry.is_dict() && entry.truthy() ? entry.entries().begin()->key.str()
                                                                 : entry.string_or();
    return name.substr(name.find('.') + 1) == test.details["test_metadata"]["name"].str();
  }

  bool may_hold_it(std::string_view list, const Value& entry) const {
    const std::string name = entry["name"].string_or();
    if (list == "columns")
      return without_quotes(name) == without_quotes(test.details["column_name"].string_or());
    return list == "versions" ||
           contains(test.details["test_metadata"]["kwargs"]["model"].str(), cat(", '", name, "')"));
  }

  void search(const Value& owner, const List& path, bool is_column) {
    for (const std::string_view list : {"data_tests", "tests", "tables", "versions", "columns"}) {
      for (size_t i = 0; i < owner[list].items().size(); ++i) {
        const Value& entry = owner[list].items()[i];
        List inner = path;
        inner.insert(inner.end(), {Value(list), Value(i)});
        if (!list.ends_with("tests")) {
          if (may_hold_it(list, entry)) search(entry, inner, list == "columns");
        } else if (is_column == test.details["column_name"].is_string() && is_the_test(entry)) {
          found.emplace_back(std::move(inner), entry);
        }
      }
    }
  }
};

}  // namespace

size_t find_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); !word.empty() && at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_word_character(text[at - 1])) &&
        (end == text.size() || !is_word_character(text[end]))) {
      return at;
    }
  }
  return std::string_view::npos;
}

const PropertyPlaces::File& PropertyPlaces::file_at(const std::string& patch_path) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(patch_path);
  const size_t mark = patch_path.find("://");
  const Project* project = configuration_.find_project(patch_path.substr(0, mark));
  if (!is_new || project == nullptr) return entry->second;
  const std::string path = patch_path.substr(mark + 3);
  try {
    const SourceRef source =
        read_source(join_path(project->root, path), join_path(project->shown_prefix, path));
    entry->second = {source, parse_yaml(source)};
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has changed since it was loaded.
  }
  return entry->second;
}

Location PropertyPlaces::column(const Node& node, std::string_view name) {
  const File& file = file_at(node.patch_path);
  List path;
  const Value* entry = descend(file.document, resource_section(node.type), "name", node.name, path);
  if (entry == nullptr) return node.location;
  List own = path;
  const Value* version = descend(*entry, "versions", "v", node.details["version"].string_or(), own);
  if (version != nullptr && descend(*version, "columns", "name", name, own) != nullptr) {
    return locate_in_yaml(file.source, own);
  }
  descend(*entry, "columns", "name", name, path);
  return locate_in_yaml(file.source, path);
}

Location PropertyPlaces::source(const Node& source) {
  const File& file = file_at(cat(source.package_name, "://", source.original_file_path));
  List path;
  const Value* entry = descend(file.document, "sources", "name", source.details["source_name"].str(), path);
  if (entry == nullptr) return source.location;
  descend(*entry, "tables", "name", source.name, path);
  return locate_in_yaml(file.source, path);
}

Location PropertyPlaces::generic_test(const Node& test, std::string_view word) {
  const File& file = file_at(cat(test.package_name, "://", test.original_file_path));
  const std::string owner = test.details["file_key_name"].string_or();
  const size_t dot = owner.find('.');
  List path;
  const Value* entry = descend(file.document, owner.substr(0, dot), "name", owner.substr(dot + 1), path);
  if (entry == nullptr) return test.location;
  TestFinder finder{test};
  finder.search(*entry, path, false);
  for (auto& [inner, written] : finder.found) {
    if (descend_to_word(written, word, inner)) return locate_in_yaml(file.source, inner);
  }
  return locate_in_yaml(file.source, finder.found.empty() ? path : finder.found.front().first);
}

Location PropertyPlaces::unit_test(const Node& test, const List& fixture, std::string_view word) {
  const File& file = file_at(cat(test.package_name, "://", test.original_file_path));
  List path;
  const Value* entry = descend(file.document, "unit_tests", "name", test.name, path);
  if (entry == nullptr) return test.location;
  path.insert(path.end(), fixture.begin(), fixture.end());
  const Value& section = (*entry)[fixture.front().as_string()];
  const auto index = static_cast<size_t>(fixture.size() > 1 ? fixture.back().as_int() : 0);
  const Value& written = index < section.items().size() ? section.items()[index] : section;
  path.emplace_back("rows");
  descend_to_word(written["rows"], word, path);
  return locate_in_yaml(file.source, path);
}

Location PropertyPlaces::hook(const Node& node, const Location& in_hook) {
  const Project& project = *configuration_.find_project(node.package_name);
  const bool has_own_file = node.type != ResourceType::kOperation;
  Location whole = has_own_file ? node.location : Location{project.file};
  if (!in_hook || in_hook.offset >= in_hook.file->text.size()) return whole;
  const std::string_view line = trim(in_hook.line_text());
  const std::string_view text = in_hook.file->text;
  const size_t start = text.rfind(line, in_hook.offset);
  for (const SourceRef& file : {has_own_file ? node.code.file : nullptr, file_at(node.patch_path).source,
                                project.file, configuration_.root().file}) {
    const size_t at = file && start != std::string::npos ? file->text.find(line) : std::string::npos;
    if (at != std::string::npos)
      return {file, static_cast<uint32_t>(at + in_hook.offset - start), in_hook.length};
  }
  return whole;
}

}  // namespace plait
