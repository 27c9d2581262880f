#include "analysis/nodes/stand_ins.h"

#include <algorithm>

#include "adapter/relation.h"
#include "analysis/nodes/column_objects.h"
#include "analysis/nodes/rendering.h"
#include "base/interrupt.h"
#include "context/node_context.h"
#include "engine/sql_text.h"
#include "sql/syntax/tree.h"
#include "value/operations.h"

namespace plait {
namespace {

// These bound what a question can cost the warehouse.
constexpr size_t kMostSeedCells = 200'000;
constexpr size_t kMostSampledRows = 10'000;
constexpr size_t kMostStandIns = 200;

std::string literal(const Value& cell, const sql::Dialect& dialect) {
  const std::string text = cell.str();
  if (cell.type_name() == "date") return cat("date '", text, '\'');
  if (cell.type_name() == "datetime" && text.size() == sizeof "2024-01-31 10:00:00" - 1)
    return cat("timestamp '", text, '\'');
  if (cell.is_none() || cell.is_bool() || is_number(cell)) return sql_literal(cell);
  if (!dialect.has(sql::Feature::kBackslashEscapes)) return quote_string(text);
  return cat('\'', replace_all(replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"), "\n", "\\n"), '\'');
}

// "cast(VALUE as TYPE) as NAME" for each column, where VALUE is c0, c1... or null.
std::optional<std::string> typed_items(const Scope& scope, const sql::TableSchema& schema, bool are_null) {
  Strings items;
  for (const sql::ColumnSchema& column : schema.columns) {
    const std::optional<std::string> type = scope.dialect.catalog().spell(column.type);
    if (!type) return std::nullopt;
    items.push_back(cat("cast(", are_null ? "null" : cat('c', items.size()), " as ", *type, ") as ",
                        scope.adapter->quote(column.name)));
  }
  return schema.open || items.empty() ? std::nullopt : std::optional(join(items, ", "));
}

std::optional<StandIns::Query> no_rows(const Scope& scope, const sql::TableSchema& schema, bool is_partial) {
  const std::optional<std::string> items = typed_items(scope, schema, true);
  if (!items) return std::nullopt;
  return StandIns::Query{cat("select ", *items, " limit 0"), is_partial};
}

std::optional<StandIns::Query> seed_rows(const Scope& scope, const Node& seed,
                                         const sql::TableSchema& schema) {
  const Value file = read_seed_of(scope.configuration, seed);
  const Table& table = as_table(file);
  const std::optional<std::string> items = typed_items(scope, schema, false);
  if (!items || table.row_count() == 0) return no_rows(scope, schema, false);
  Strings names;
  while (names.size() < table.column_names().size()) names.push_back(cat('c', names.size()));
  const size_t count = std::min(table.row_count(), kMostSeedCells / names.size());
  std::string rows;
  for (size_t row = 0; row < count; ++row) {
    for (size_t column = 0; column < names.size(); ++column) {
      const Value cell = table.cell(row, column);
      append(rows, column > 0 ? "," : row > 0 ? ",(" : "(", literal(cell, scope.dialect));
    }
    rows += ')';
  }
  return StandIns::Query{
      cat("select ", *items, " from (values ", rows, ") as seed (", join(names, ", "), ')'),
      count < table.row_count()};
}

[[noreturn]] void refuse(const Node& table) {
  throw Error(ErrorKind::kRuntime, cat("Nothing can stand in for ", table.name, '.'));
}

std::string_view only_statement(std::string_view sql) {
  const std::vector<std::string_view> statements = split_statements(sql);
  return statements.size() == 1 ? statements.front() : sql;
}

}  // namespace

class StandIns::Writer {
 public:
  Writer(StandIns& owner, const Tables& asker) : owner_(owner), scope_(owner.scope_), asker_(asker) {}

  std::optional<Query> write(std::string_view sql) {
    const std::string body = with_new_names(only_statement(sql), asker_.node(), false);
    if (ctes_.empty()) return std::nullopt;
    return Query{cat("with ", join(ctes_, ",\n"), "\nselect * from (\n", body, "\n) as question"),
                 is_partial_};
  }

 private:
  std::string with_new_names(std::string_view text, const Node& reader, bool samples) {
    const sql::Tree tree = sql::parse_script(text, scope_.dialect);
    std::map<uint32_t, sql::NodeId> mentions;
    for (sql::NodeId id = 0; id < tree.nodes.size(); ++id) {
      if (tree[id].is(sql::NodeKind::kTable)) mentions.emplace(tree[tree.first(id)].span.begin, id);
    }
    std::string result;
    size_t copied = 0;
    for (const auto& [begin, id] : mentions) {
      const sql::NodeId path = tree.first(id);
      Strings name;
      for (const sql::NodeId part : tree.children(path)) name.emplace_back(tree.text(part));
      const Node* table = scope_.relations.find_table(name, reader);
      const bool is_catalog = name.size() > 1 && equals_ignoring_case(without_quotes(name[name.size() - 2]),
                                                                      "information_schema");
      const std::string replacement = is_catalog         ? catalog_view(to_lower(without_quotes(name.back())))
                                      : table != nullptr ? source_of(*table, samples)
                                                         : "";
      if (replacement.empty() || begin < copied) continue;
      append(result, text.substr(copied, begin - copied), replacement);
      if (tree.child(id, sql::NodeKind::kAlias) == sql::kNoNode) append(result, " as ", name.back());
      copied = tree[path].span.end;
    }
    return cat(result, text.substr(copied));
  }

  // What to read in the table's place, or empty for the table itself.
  std::string source_of(const Node& named, bool samples) {
    const Node& table = scope_.manifest.nodes[scope_.order.builder_of(named.id).value_or(named.id)];
    std::string name = cat("plait_stand_in_", table.id);
    if (written_.contains(table.id)) return name;
    const Value relation = relation_of(scope_.services, table);
    const bool is_file = table.type == ResourceType::kSource && relation_data(relation).external;
    std::optional<Query> query;
    if (is_file || owner_.is_in_warehouse(table)) {
      if (!samples && !is_file) return {};
      query = {cat("select * from ", relation.str(), samples ? cat(" limit ", kMostSampledRows) : ""),
               samples};
    } else if (const NodeAnalysis* analysis = asker_.analysis_of(table)) {
      query = owner_.query_of(table, *analysis);
      if (query && table.type != ResourceType::kSeed) query->sql = with_new_names(query->sql, table, true);
    }
    if (!query || written_.size() >= kMostStandIns) refuse(table);
    is_partial_ = is_partial_ || query->is_partial;
    if (is_partial_ && scope_.reader.is_unreachable()) refuse(table);
    written_.insert(table.id);
    ctes_.push_back(cat(name, " as (\n", query->sql, "\n)"));
    return name;
  }

  // The view with rows for the asker's parents too, in the few columns that every engine fills alike.
  std::string catalog_view(const std::string& view) {
    if (view != "tables" && view != "columns") return {};
    Strings rows;
    for (const NodeId id : asker_.node().parents) {
      const Node& table = scope_.manifest.nodes[scope_.order.builder_of(id).value_or(id)];
      if (table.is_refable() && !table.is_ephemeral() && !owner_.is_in_warehouse(table))
        add_catalog_rows(rows, table, view == "columns" ? asker_.analysis_of(table) : nullptr);
    }
    if (rows.empty()) return {};
    const std::string name = cat("plait_catalog_", ctes_.size());
    ctes_.push_back(
        cat(name, " as (select table_catalog::text as table_catalog, table_schema::text as table_schema, ",
            "table_name::text as table_name, ",
            view == "tables" ? "table_type::text as table_type"
                             : "column_name::text as column_name, ordinal_position::int as ordinal_position, "
                               "data_type::text as data_type, is_nullable::text as is_nullable",
            " from information_schema.", view, " union all values ", join(rows, ", "), ')'));
    return name;
  }

  // One for the table, or with its analysis one for each column.
  void add_catalog_rows(Strings& rows, const Node& table, const NodeAnalysis* analysis) const {
    const std::string start = cat('(', quote_string(table.database.value_or("")), ", ",
                                  quote_string(table.schema), ", ", quote_string(table.alias), ", ");
    if (analysis == nullptr)
      return rows.push_back(start + (table.materialized() == "view" ? "'VIEW')" : "'BASE TABLE')"));
    if (analysis->schema.open) refuse(table);
    const bool has_sizes = habits_of(scope_.dialect).columns_name_whole_types;
    size_t position = 0;
    for (const sql::ColumnSchema& column : analysis->schema.columns) {
      const auto type = scope_.dialect.catalog().spell(has_sizes ? column.type : column.type.without_size());
      if (!type) refuse(table);
      rows.push_back(cat(start, quote_string(column.name), ", ", ++position, ", ",
                         quote_string(!has_sizes && column.type.is_nested() ? "ARRAY" : *type), ", 'YES')"));
    }
  }

  StandIns& owner_;
  Scope& scope_;
  const Tables& asker_;
  Strings ctes_;
  std::set<NodeId> written_;
  bool is_partial_ = false;
};

std::optional<StandIns::Query> StandIns::rewrite(std::string_view sql, const Tables& asker) {
  return Writer(*this, asker).write(sql);
}

void StandIns::forget_queries() { queries_.clear(); }

// The lock is not held while anything is rendered, since that may come back here.
bool StandIns::is_in_warehouse(const Node& table) {
  if (table.is_ephemeral() || scope_.reader.is_unreachable()) return false;
  const std::string schema = cat(table.database.value_or(""), '.', table.schema);
  const std::string name = to_lower(without_quotes(table.alias));
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = schemas_.find(schema); found != schemas_.end())
      return found->second.contains(name);
  }
  StringSet names;
  try {
    for (const DescribedTable& each :
         scope_.reader.describe_schema(table.database, std::string(without_quotes(table.schema)))) {
      names.insert(to_lower(each.name));
    }
  } catch (const Error&) {
    throw_if_interrupted();  // Otherwise not even its database is there.
  }
  const std::lock_guard lock(mutex_);
  return schemas_.try_emplace(schema, std::move(names)).first->second.contains(name);
}

std::optional<StandIns::Query> StandIns::query_of(const Node& table, const NodeAnalysis& analysis) {
  if (analysis.outcome != NodeAnalysis::Outcome::kAnalyzed || analysis.has_errors()) return std::nullopt;
  if (table.type == ResourceType::kSource) return no_rows(scope_, analysis.schema, true);
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = queries_.find(table.id); found != queries_.end()) return found->second;
  }
  std::optional<Query> query;
  if (table.type == ResourceType::kSeed) {
    query = seed_rows(scope_, table, analysis.schema);
  } else {
    Tables tables(scope_, table, nullptr);
    const Rendering rendering = render_node(scope_, tables);
    if (!rendering.error) query = {std::string(only_statement(rendering.sql)), rendering.record.saw_a_part};
  }
  if (query) query->is_partial = query->is_partial || table.config["post-hook"].truthy();
  const std::lock_guard lock(mutex_);
  return queries_.try_emplace(table.id, std::move(query)).first->second;
}

}  // namespace plait
