#include "analysis/inputs/source_schemas.h"

#include <algorithm>

#include "adapter/relation.h"
#include "analysis/nodes/declared_columns.h"
#include "analysis/relation_index.h"
#include "base/interrupt.h"
#include "context/node_context.h"

namespace plait {
namespace {

constexpr size_t kNamesShown = 5;

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

bool is_fully_declared(const Node& source) {
  const auto has_type = [](const Dict::Entry& column) { return column.value["data_type"].truthy(); };
  return source.columns.truthy() && std::ranges::all_of(source.columns.entries(), has_type);
}

std::string list_sources(const std::vector<const Node*>& sources) {
  Strings names;
  for (const Node* source : sources) {
    if (names.size() < kNamesShown)
      names.push_back(cat(source->details["source_name"].str(), '.', source->name));
  }
  const size_t more = sources.size() - names.size();
  return join(names, ", ") + (more > 0 ? cat(" and ", more, " more") : "");
}

}  // namespace

const DescribedTable* find_described(const std::vector<DescribedTable>& tables, std::string_view name) {
  name = without_quotes(name);
  const DescribedTable* similar = nullptr;
  for (const DescribedTable& table : tables) {
    if (table.name == name) return &table;
    if (equals_ignoring_case(table.name, name)) similar = &table;
  }
  return similar;
}

sql::TableSchema schema_of(const DescribedTable& table, const sql::Dialect& dialect) {
  sql::TableSchema schema;
  for (const auto& [name, type] : table.columns)
    schema.columns.push_back({name, sql::parse_type(type, dialect)});
  return schema;
}

SourceSchemas::SourceSchemas(Services& services, const sql::Dialect& dialect, WarehouseReader& reader)
    : services_(services),
      dialect_(dialect),
      reader_(reader),
      cache_(services.configuration().root().target_path, dialect) {}

void SourceSchemas::load(const std::vector<NodeId>& sources) {
  if (std::ranges::all_of(sources, [&](NodeId id) { return sources_.contains(id); })) return;
  const StringMap<DescribedTable> exported =
      read_exported_schemas(services_.configuration().root().root, dialect_);
  std::vector<NodeId> unknown;
  for (const NodeId id : sources) {
    if (sources_.contains(id)) continue;
    const Node& node = services_.manifest().nodes[id];
    std::optional<DescribedTable>& table = sources_[id].table;
    table = cache_.find(node);
    if (const auto found = exported.find(node.unique_id); !table && found != exported.end())
      table = found->second;
    if (!table) unknown.push_back(id);
  }
  if (reader_.may_connect()) refresh(unknown);
}

bool SourceSchemas::refresh(const std::vector<NodeId>& nodes) {
  bool changed = false;
  for (const NodeId id : nodes) {
    const auto found = sources_.find(id);
    if (found == sources_.end() || found->second.was_fetched) continue;
    const Node& node = services_.manifest().nodes[id];
    const std::string location = external_location(node);
    changed = (location.empty() ? fetch_schema(node) : fetch_external(node, location)) || changed;
  }
  return changed;
}

std::string SourceSchemas::external_location(const Node& source) const {
  return relation_data(relation_of(services_, source)).external.value_or("");
}

// Its neighbours are kept too, needed or not, so that one query serves the schema.
bool SourceSchemas::fetch_schema(const Node& member) {
  std::vector<DescribedTable> tables;
  std::string failure;
  try {
    tables = reader_.describe_schema(member.database, std::string(without_quotes(member.schema)));
  } catch (const Error& error) {
    throw_if_interrupted();
    failure = first_line(error.what());
  }
  bool changed = false;
  for (const Node& node : services_.manifest().nodes) {
    if (node.type != ResourceType::kSource || node.schema != member.schema ||
        node.database != member.database || !external_location(node).empty()) {
      continue;
    }
    if (failure.empty()) {
      changed = settle(node, find_described(tables, node.alias)) || changed;
    } else if (const auto found = sources_.find(node.id); found != sources_.end()) {
      found->second.was_fetched = true;
      found->second.failure = failure;
    }
  }
  return changed;
}

bool SourceSchemas::fetch_external(const Node& source, const std::string& location) {
  try {
    const DescribedTable table = reader_.describe_external(location);
    return settle(source, &table);
  } catch (const Error& error) {
    throw_if_interrupted();
    sources_[source.id].was_fetched = true;
    sources_[source.id].failure = first_line(error.what());
    return false;
  }
}

// A table that the warehouse lacks keeps what was known of it: this target may just not have the data.
bool SourceSchemas::settle(const Node& source, const DescribedTable* table) {
  if (table != nullptr) {
    const std::optional<DescribedTable> cached = cache_.find(source);
    if (!cached || cached->columns != table->columns) cache_.store(source, *table);
  }
  const auto found = sources_.find(source.id);
  if (found == sources_.end()) return false;
  Source& known = found->second;
  known.was_fetched = true;
  known.is_absent = table == nullptr;
  if (table == nullptr) return false;
  const bool changed = !known.table || known.table->columns != table->columns;
  known.table = *table;
  return changed;
}

const SourceSchemas::Source& SourceSchemas::operator[](NodeId source) const {
  static const Source kUnknown;
  const auto found = sources_.find(source);
  return found == sources_.end() ? kUnknown : found->second;
}

NodeAnalysis SourceSchemas::analyze(const Node& source) const {
  NodeAnalysis analysis{.outcome = NodeAnalysis::Outcome::kAnalyzed};
  if (const std::optional<DescribedTable>& table = (*this)[source.id].table) {
    analysis.schema = schema_of(*table, dialect_);
  } else {
    analysis.schema = declared_schema(services_, source, dialect_);
    analysis.schema.open = !is_fully_declared(source);
  }
  return analysis;
}

// One warning for each cause, however many tables it concerns.
void SourceSchemas::add_warnings(PropertyPlaces& places, std::vector<NodeAnalysis>& nodes) const {
  std::map<std::string, std::vector<const Node*>> by_cause;
  for (const auto& [id, source] : sources_) {
    if (!source.was_fetched || !nodes[id].schema.open) continue;
    by_cause[source.is_absent ? "The warehouse shows no such table." : source.failure].push_back(
        &services_.manifest().nodes[id]);
  }
  for (const auto& [cause, sources] : by_cause) {
    nodes[sources.front()->id].diagnostics.push_back(
        make_warning("undescribed-source",
                     cat("The columns of ", list_sources(sources),
                         " are not known, so what reads them is checked in part. ", cause),
                     places.source(*sources.front())));
  }
}

}  // namespace plait
