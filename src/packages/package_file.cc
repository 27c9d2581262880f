#include "packages/package_file.h"

#include "base/path.h"
#include "value/yaml.h"

namespace plait {
namespace {

std::string entries_text(const Value& entries, size_t indent) {
  std::string text;
  for (const std::string& line : split(trim(to_yaml(entries, true)), '\n'))
    append(text, std::string(indent, ' '), line, "\n");
  return text;
}

Value entry_for(const InstallRequest& request) {
  std::string_view name = request.add_package;
  std::string_view version;
  // The @ of git@host:path or user@host/path starts no version.
  const size_t at = name.rfind('@');
  if (at != std::string_view::npos && contains(name.substr(0, at), "/") && request.source != "local") {
    version = name.substr(at + 1);
    name = name.substr(0, at);
  }
  if (request.source == "local") return Value::dict({{"local", name}});
  if (version.empty()) {
    throw Error(ErrorKind::kUsage,
                "--add-package needs a name and a version, as in dbt-labs/dbt_utils@1.3.0.");
  }
  if (request.source == "git") return Value::dict({{"git", name}, {"revision", version}});
  return Value::dict(
      {{"package", name}, {"version", contains(version, ",") ? Value(split(version, ',')) : Value(version)}});
}

// "dbt_utils", whether it comes from the hub, a repository or a folder.
std::string short_name(const Value& entry) {
  for (const std::string_view key : {"package", "git", "private", "local"}) {
    if (!entry[key].is_string()) continue;
    const std::string path = normal_path(entry["subdirectory"].string_or(entry[key].as_string()));
    return replace_all(path.ends_with(".git") ? file_stem(path) : file_name(path), "-", "_");
  }
  return entry["name"].string_or();
}

// The lines of one entry of a block list: that of its dash, and those indented further.
struct EntryLines {
  size_t begin;
  size_t end;
  size_t indent;
};

EntryLines lines_of(const SourceRef& file, size_t index) {
  const std::string_view text = file->text;
  const size_t dash = text.rfind('-', locate_in_yaml(file, {"packages", index}).offset);
  const size_t begin = text.rfind('\n', dash) + 1;
  const auto line_after = [&](size_t offset) {
    return std::min(text.find('\n', offset), text.size() - 1) + 1;
  };
  EntryLines lines{begin, line_after(begin), std::min(dash, text.size()) - begin};
  for (size_t line = lines.end; line < text.size(); line = line_after(line)) {
    const std::string_view content = trim(text.substr(line, line_after(line) - line));
    if (content.empty() || content.starts_with('#')) continue;
    if (text.find_first_not_of(' ', line) - line <= lines.indent) break;
    lines.end = line_after(line);
  }
  return lines;
}

std::string edit_in_place(const PackageList& list, const Value& entry) {
  std::string text = list.file->text;
  const std::string_view line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  const size_t count = list.written.items().size();
  const EntryLines last = count > 0 ? lines_of(list.file, count - 1) : EntryLines{0, text.size(), 2};
  const std::string added = cat(last.end == 0 || text[last.end - 1] == '\n' ? "" : "\n",
                                count == 0 && !contains(text, "packages:") ? "packages:\n" : "",
                                entries_text(Value::list({entry}), last.indent));
  text.insert(last.end, replace_all(added, "\n", line_end));
  for (size_t i = count; i-- > 0;) {
    if (short_name(list.written.items()[i]) != short_name(entry)) continue;
    const EntryLines lines = lines_of(list.file, i);
    text.erase(lines.begin, lines.end - lines.begin);
  }
  return text;
}

bool means(std::string_view text, const Value& document) {
  try {
    return parse_yaml(text) == document;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string package_list_text(const Value& entries) {
  return entries.truthy() ? "packages:\n" + entries_text(entries, 2) : "packages: []\n";
}

std::string with_package_added(const PackageList& list, const InstallRequest& request) {
  const Value entry = entry_for(request);
  const Value entries = Value::list();
  for (const Value& old : list.written.items()) {
    if (short_name(old) != short_name(entry)) {
      entries.as_list().push_back(old);
    } else {
      request.report("DepsFoundDuplicatePackage", "M033",
                     cat("Replacing the earlier entry for ", short_name(entry)));
    }
  }
  entries.as_list().push_back(entry);
  if (!list.file) return package_list_text(entries);

  Dict rest = parse_yaml(list.file).entries();
  rest.take("packages");
  const Value document = Dict(rest);
  document.as_dict().set("packages", entries);
  std::string edited = edit_in_place(list, entry);
  if (means(edited, document)) return edited;
  return package_list_text(entries) + (rest.empty() ? "" : to_yaml(std::move(rest)));
}

}  // namespace plait
