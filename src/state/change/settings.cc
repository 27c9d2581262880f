#include "state/change/settings.h"

#include <algorithm>

namespace plait {
namespace {

constexpr size_t kShortDigest = 16;

bool changes_nothing_built(std::string_view key) {
  static const StringSet kKeys = {
      "enabled", "tags",      "meta",     "docs",         "description",     "group",
      "access",  "grants",    "pre-hook", "post-hook",    "persist_docs",    "cron",
      "audits",  "freshness", "owner",    "full_refresh", "static_analysis", "cron_tz",
      "start",   "end",       "lookback", "batch_size"};
  return kKeys.contains(key);
}

// Of a SQLMesh model, these show in its SQL, or only say when and how its intervals are loaded.
bool only_steers(const Node& node, std::string_view key) {
  static const StringSet kKeys = {
      "sqlmesh",         "allow_partials", "forward_only", "disable_restatement", "on_destructive_change",
      "on_schema_change"};
  return node.type != ResourceType::kUnitTest && node.config["sqlmesh"].is_dict() && kKeys.contains(key);
}

// So that a default which a later release adds rebuilds nothing.
bool is_unset(const Value& value) {
  return value.is_none() || ((value.is_dict() || value.is_list()) && !value.truthy());
}

bool has_contract(const Node& node) { return node.config["contract"]["enforced"].truthy(); }

}  // namespace

Digest digest_value(const Value& value) {
  if (value.is_string()) return digest_bytes(value.as_string());
  Hasher hasher;
  hasher.add(value.type_name());
  if (!value.is_dict() && !value.is_sequence()) hasher.add(value.str());
  for (const Value& item : value.items()) hasher.add(digest_value(item));
  // The order of keys means nothing.
  Digest entries;
  for (const auto& [key, item] : value.entries()) {
    const Digest entry = digest_of(digest_value(key), digest_value(item));
    entries = {entries.high + entry.high, entries.low + entry.low};
  }
  hasher.add(entries);
  return hasher.finish();
}

Holding holding_of(const Node& node) {
  const std::string_view kind = node.materialized();
  if (node.type == ResourceType::kUnitTest || kind == "test") return Holding::kNothing;
  if (kind == "table" || kind == "seed" || kind == "materialized_view") return Holding::kTable;
  if (kind == "view" || kind == "ephemeral" || kind == "function") return Holding::kView;
  return kind == "incremental" || kind == "snapshot" ? Holding::kHistory : Holding::kUnknown;
}

Value digest_settings(const Node& node) {
  Dict digests;
  const auto add = [&](std::string_view key, const Value& value) {
    if (!is_unset(value)) digests.set(key, digest_value(value).text().substr(0, kShortDigest));
  };
  for (const auto& [key, value] : node.config.entries()) {
    const std::string name = key.str();
    if (!changes_nothing_built(name) && !only_steers(node, name) &&
        (name != "contract" || has_contract(node)))
      add(name, value);
  }
  if (has_contract(node)) {
    List columns;
    for (const auto& [name, column] : node.columns.entries()) {
      columns.push_back(Value::list({name, column["data_type"], column["quote"], column["constraints"]}));
    }
    add("columns", Value::list(std::move(columns)));
    add("constraints", node.details["constraints"]);
  }
  if (node.type == ResourceType::kFunction || node.type == ResourceType::kUnitTest) {
    for (const std::string_view key : {"arguments", "returns", "overloads", "given", "expect", "overrides"}) {
      add(key, node.details[key]);
    }
  }
  return digests;
}

Digest digest_presentation(const Node& node) {
  Hasher hasher;
  if (node.config["grants"].truthy()) hasher.add(digest_value(node.config["grants"]));
  if (node.config["persist_docs"]["relation"].truthy()) hasher.add(node.description);
  if (node.config["persist_docs"]["columns"].truthy()) {
    for (const auto& [name, column] : node.columns.entries()) {
      hasher.add(digest_of(name.str(), column["description"].string_or()));
    }
  }
  return hasher.finish();
}

void apply_contract(const Node& node, Signature& signature) {
  if (!has_contract(node)) return;
  SignedColumns declared;
  Hasher everything;
  bool is_matched = signature.has_fixed_places() && signature.columns.size() == node.columns.entries().size();
  for (const auto& entry : node.columns.entries()) {
    const std::string name = entry.key.str();
    const Digest type =
        digest_of(name, entry.value["data_type"].string_or(), digest_value(node.config["contract"]));
    everything.add(type);
    const auto is_named = [&](const SignedColumn& column) { return equals_ignoring_case(column.name, name); };
    is_matched = is_matched && std::ranges::count_if(signature.columns, is_named) == 1;
    if (!is_matched) continue;
    declared.push_back(*std::ranges::find_if(signature.columns, is_named));
    declared.back().digest = digest_of(declared.back().digest, type);
  }
  everything.add(digest_columns(signature.columns));
  signature.columns = is_matched ? std::move(declared) : Signature::opaque(everything.finish()).columns;
}

}  // namespace plait
