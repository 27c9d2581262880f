#include "local/local_run.h"

#include <algorithm>

#include "analysis/nodes/declared_columns.h"
#include "local/adapters/adapters.h"
#include "local/inference.h"
#include "local/store/types.h"

namespace plait::local {
namespace {

constexpr size_t kNamesShown = 10;

bool is_certain(const NodeAnalysis& analysis) {
  const auto is_typed = [](const sql::ColumnSchema& column) {
    return column.type.wholly_known() && !column.name_is_guess;
  };
  return !analysis.schema.open && !analysis.may_have_more &&
         std::ranges::all_of(analysis.schema.columns, is_typed);
}

bool has_column(const Columns& columns, std::string_view name) {
  return std::ranges::any_of(
      columns, [&](const sql::TranslatedColumn& column) { return equals_ignoring_case(column.name, name); });
}

}  // namespace

LocalRun::LocalRun(Services& services, const std::vector<NodeId>& selected)
    : services_(services), selected_(selected) {
  for (const Node& node : services.manifest().nodes) {
    if (node.type == ResourceType::kOperation) hooks_.push_back(node.id);
    if (selected.empty() && node.type == ResourceType::kSource && node.enabled())
      selected_.push_back(node.id);
  }
}

void LocalRun::provide_sources(bool hooks_follow) {
  const bool waits = hooks_follow && !hooks_.empty();
  if (!pending_sources_) {
    std::vector<NodeId> readers = selected_;
    readers.insert(readers.end(), hooks_.begin(), hooks_.end());
    pending_sources_ = sources_behind(services_, std::move(readers));
  }
  const std::vector<NodeId> read_by_hooks = waits ? sources_behind(services_, hooks_) : std::vector<NodeId>();
  Session session(services_.adapter(), "sources");
  provided_.merge(local::provide_sources(
      services_, session, std::exchange(*pending_sources_, {}),
      [&](NodeId id) { return !waits || std::ranges::binary_search(read_by_hooks, id); }));
  if (waits) {
    for (const auto& [id, rows] : provided_) {
      if (rows != SourceRows::kSome) pending_sources_->push_back(id);
    }
    for (const NodeId id : *pending_sources_) provided_.erase(id);
    return;
  }
  report_sources();
  if (inferred_.empty()) infer_fixtures(session);
}

void LocalRun::report_sources() const {
  const std::vector<Node>& nodes = services_.manifest().nodes;
  std::vector<bool> is_read(nodes.size());
  for (const NodeId id : selected_) {
    for (const NodeId parent : nodes[id].parents) is_read[parent] = true;
  }
  Strings empty;
  Strings lacking;
  for (const auto& [id, rows] : provided_) {
    if (is_read[id] && rows != SourceRows::kSome)
      (rows == SourceRows::kNone ? empty : lacking).push_back(source_label(nodes[id]));
  }
  const auto report = [&](std::string_view lead, std::string_view noun, Strings names,
                          std::string_view advice) {
    const size_t count = names.size();
    if (count == 0) return;
    names.resize(std::min(count, kNamesShown));
    services_.messages().log(cat(lead, plural(count, noun), ": ", join(names, ", "),
                                 count > kNamesShown ? ", ..." : "", ". ", advice),
                             true);
  };
  const std::string advice =
      cat("Put rows in ", kDataFolder, "/SOURCE/TABLE.csv, or run `plait sample pull`.");
  report("There are no local rows for ", "source", empty, advice);
  report("There is no local table for ", "source", lacking,
         advice + " For an empty table, give each column a data_type.");
  report("No source takes ", "file", unclaimed_files(services_),
         "A file is named SOURCE/TABLE, and ends in .csv, .parquet or .jsonl.");
}

void LocalRun::infer_fixtures(Session& session) {
  const Manifest& manifest = services_.manifest();
  std::vector<NodeId> tested;
  for (const NodeId id : selected_) {
    if (manifest.nodes[id].type == ResourceType::kUnitTest)
      tested.push_back(manifest.nodes[id].parents.at(0));
  }
  if (tested.empty()) return;
  const auto local_columns = [&](const Node& source, const sql::TableSchema&) {
    const TableRef table = find_table(services_, session, source);
    return table ? std::optional(table->schema) : std::nullopt;
  };
  inferred_ = std::move(infer_schemas(services_.configuration(), manifest, tested, local_columns)->nodes);
}

Value LocalRun::fixture_columns(Session& session, const Node& input, const Value& rows) const {
  const Adapter& adapter = services_.adapter();
  const NodeAnalysis& analysis = inferred_.at(input.id);
  if (!is_certain(analysis) && !input.is_ephemeral()) {
    if (const TableRef table = find_table(services_, session, input))
      return castable_columns(adapter, table->columns);
  }
  Columns columns;
  const auto add = [&](const sql::TableSchema& schema) {
    for (const sql::ColumnSchema& column : schema.columns) {
      if (column.type.wholly_known() && !has_column(columns, column.name))
        columns.push_back({column.name, column.type});
    }
  };
  add(analysis.schema);
  if (is_certain(analysis)) return castable_columns(adapter, columns);

  add(declared_schema(services_, input, dialect_of(adapter)));
  Strings untyped;
  for (const Value& row : rows.items()) {
    for (const auto& [name, value] : row.entries()) {
      if (!has_column(columns, name.str())) add_once(untyped, name.str());
    }
  }
  if (untyped.empty() && !columns.empty()) return castable_columns(adapter, columns);
  throw Error(
      cat("The fixture for '", input.name, "' needs ",
          untyped.empty() ? "its columns" : cat("the types of ", join(untyped, ", ")),
          ", which cannot be inferred. Give them a data_type in its YAML, describe the sources behind it, or "
          "write the fixture with `format: sql`."));
}

Value query_columns(Session& session, std::string_view query) {
  Columns columns;
  with_connection(session, "The columns of a query",
                  [&](LocalConnection& connection) { columns = connection.describe(query); });
  return castable_columns(session.adapter(), columns);
}

}  // namespace plait::local
