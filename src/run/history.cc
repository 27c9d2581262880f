#include "run/history.h"

#include <cctype>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "local/local.h"
#include "value/json.h"

namespace plait {
namespace {

constexpr int kRecordVersion = 1;

std::string identify_warehouse(const Adapter& adapter, const std::string& project_root) {
  const Value target = adapter.target();
  std::string path = target["path"].string_or();
  if (!path.empty()) path = relative_path(normal_path(join_path(project_root, path)), project_root);
  // An object stands for a setting whose environment variable is not set.
  const auto setting = [&](std::string_view key) {
    return target[key].is_object() ? "" : target[key].string_or();
  };
  return cat(adapter.type(), '\n', path, '\n', setting("host"), '\n', setting("port"));
}

}  // namespace

std::string relation_key(const Adapter& adapter, const Node& node) {
  const bool ignores_case = adapter.ignores_identifier_case();
  std::string key;
  bool in_quotes = false;
  for (const char byte : node.relation_name) {
    if (byte == '"') {
      in_quotes = !in_quotes;
    } else {
      key += in_quotes && !ignores_case ? byte : static_cast<char>(std::tolower(static_cast<uint8_t>(byte)));
    }
  }
  return key;
}

History::History(const Services& services)
    : services_(services),
      folder_(join_path(services.configuration().root().root, local::is_local(services.configuration())
                                                                  ? ".plait/local/history"
                                                                  : ".plait/history")),
      warehouse_(identify_warehouse(services.adapter(), services.configuration().root().root)) {
  for (std::string& file : list_folder(folder_)) files_.insert(std::move(file));
}

std::string History::file_name_of(const Node& node) const {
  return md5_hex(cat(warehouse_, '\n', relation_key(services_.adapter(), node))) + ".json";
}

Value History::find(const Node& node) const {
  if (files_.empty()) return {};
  const std::string file = file_name_of(node);
  const std::string path = join_path(folder_, file);
  if (!files_.contains(file) || !is_file(path)) return {};
  return parse_json(read_source(path, path));
}

void History::note(const Node& node, const Value& facts) const {
  const bool accumulates = node.type == ResourceType::kSnapshot || node.materialized() == "incremental";
  const Value stored = find(node);
  if (!accumulates && stored.is_none()) return;
  const std::string path = join_path(folder_, file_name_of(node));
  const Value record = stored.is_none() ? Value::dict({{"version", kRecordVersion}}) : stored.deep_copy();
  record.as_dict().set("relation", node.relation_name);
  record.as_dict().set("materialized", node.materialized());
  record.as_dict().update(facts.entries());
  try {
    if (!accumulates) {
      remove_tree(path);
    } else if (record != stored) {
      replace_file(path, to_json(record) + '\n');
      if (!files_.contains(".gitignore")) write_file(join_path(folder_, ".gitignore"), "*\n");
    }
  } catch (const Error& error) {
    // The relation is built; a project on a read-only disk must still run.
    services_.messages().log(cat("No record of ", node.relation_name, " was kept. ", error.what()), true);
  }
}

}  // namespace plait
