#include "analysis/nodes/declared_columns.h"

#include <algorithm>

#include "analysis/nodes/column_objects.h"
#include "analysis/scope.h"
#include "jinja/python/members.h"

namespace plait {
namespace {

using sql::TypeKind;

// BigQuery documents a struct's fields as "column.field".
bool names_a_field(std::string_view name) { return contains(name, "."); }

sql::ColumnSchema declared_column(const Services& services, const Node& node, const Value& column,
                                  const sql::Dialect& dialect) {
  const std::string written = column["name"].str();
  const bool is_quoted = column["quote"].truthy() || without_quotes(written) != written;
  Value type = column["data_type"].string_or();
  if (node.config["contract"]["alias_types"] != Value(false)) {
    type =
        jinja::call_member(services.adapter().api()["Column"], "translate_type", {.positional = {&type, 1}})
            .value_or(type);
  }
  return {
      is_quoted ? std::string(dialect.kept_part(without_quotes(written))) : sql::fold_name(written, dialect),
      sql::parse_type(type.str(), dialect)};
}

// dbt compares the names that the engine's driver gives to types, and most drivers tell few apart.
TypeKind family_of(sql::Type type) {
  if (type.is_string()) return TypeKind::kText;
  if (type.is_floating()) return TypeKind::kDouble;
  if (type.is(TypeKind::kInt16)) return TypeKind::kInt32;
  return type.is(TypeKind::kJsonb) ? TypeKind::kJson : type.kind;
}

bool breaks_contract(sql::Type actual, sql::Type promised, const sql::Dialect& dialect) {
  const auto is_vague = [](sql::Type type) {
    return !type.wholly_known() || type.is(TypeKind::kNull) || type.is(TypeKind::kNamed);
  };
  if (is_vague(actual) || is_vague(promised)) return false;
  if (habits_of(dialect).driver_names_whole_types && !actual.is_nested()) {
    return dialect.catalog().spell(actual) != dialect.catalog().spell(promised);
  }
  return family_of(actual) != family_of(promised);
}

void report_breach(NodeAnalysis& analysis, std::string message, Location place) {
  Diagnostic breach = make_error(ErrorKind::kCompilation, std::move(message), std::move(place));
  breach.code = "contract";
  if (analysis.may_have_more) breach.severity = Severity::kWarning;
  analysis.diagnostics.push_back(std::move(breach));
}

void check_contract(Scope& scope, const Node& node, const std::vector<Location>& places,
                    NodeAnalysis& analysis) {
  const std::vector<sql::ColumnSchema>& columns = analysis.schema.columns;
  const auto spelled = [&](sql::Type type) { return scope.dialect.catalog().spell(type).value_or(""); };
  std::vector<bool> promised(columns.size());
  for (const auto& [key, declared] : node.columns.entries()) {
    const sql::ColumnSchema wanted = declared_column(scope.services, node, declared, scope.dialect);
    const std::optional<size_t> found = analysis.find_column(wanted.name.substr(0, wanted.name.find('.')));
    const std::string name = key.str();
    if (found) promised[*found] = true;
    if (!declared["data_type"].truthy()) {
      report_breach(analysis, cat("The contract of ", node.name, " gives '", name, "' no data_type."),
                    scope.places.column(node, name));
    } else if (names_a_field(name)) {
      continue;
    } else if (!found && !analysis.schema.open) {
      report_breach(analysis,
                    cat("The contract of ", node.name, " has a column '", name, "', which its query lacks.",
                        analysis.suggest_column(name)),
                    scope.places.column(node, name));
    } else if (found && breaks_contract(columns[*found].type, wanted.type, scope.dialect)) {
      report_breach(analysis,
                    cat('\'', name, "' is ", spelled(columns[*found].type), ", and the contract of ",
                        node.name, " says ", spelled(wanted.type), '.'),
                    places[*found]);
    }
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (promised[i]) continue;
    report_breach(analysis, cat("The contract of ", node.name, " has no column '", columns[i].name, "'."),
                  places[i]);
  }
}

// The table is created from the contract, in its order and with its types.
void adopt_contract(const Scope& scope, const Node& node, NodeAnalysis& analysis) {
  sql::TableSchema schema;
  std::vector<ColumnOrigin> origins;
  for (const auto& [name, declared] : node.columns.entries()) {
    if (names_a_field(name.str())) return;
    sql::ColumnSchema column = declared_column(scope.services, node, declared, scope.dialect);
    const std::optional<size_t> found = analysis.find_column(column.name);
    ColumnOrigin& origin =
        origins.emplace_back(found ? analysis.origins[*found] : ColumnOrigin{.complete = false});
    if (!found) {
      for (const NodeId table : analysis.passes_on) origin.inputs.push_back({table, column.name});
    }
    schema.columns.push_back(std::move(column));
  }
  analysis.schema = std::move(schema);
  analysis.origins = std::move(origins);
  analysis.passes_on.clear();
}

// A key may also be an expression, which is left to the engine.
void check_unique_key(const Node& node, NodeAnalysis& analysis) {
  const Value& given = node.config["unique_key"];
  if (node.config["materialized"] != Value("incremental") || !given.truthy()) return;
  const Value keys = given.is_list() ? given : Value::list({given});
  for (const Value& key : keys.items()) {
    const std::string name = key.string_or();
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_plain) || analysis.find_column(name)) continue;
    analysis.diagnostics.push_back(make_warning("unknown-column",
                                                cat("The unique_key is '", name, "', but ", node.name,
                                                    " has no such column.", analysis.suggest_column(name)),
                                                node.location));
  }
}

void check_documented(Scope& scope, const Node& node, NodeAnalysis& analysis) {
  for (const auto& entry : node.columns.entries()) {
    const std::string written = entry.key.str();
    const std::string_view name = scope.dialect.kept_part(without_quotes(written));
    if (analysis.find_column(name) || analysis.find_column(name.substr(0, name.find('.')))) continue;
    analysis.diagnostics.push_back(make_warning("documented-column",
                                                cat('\'', name, "' is documented, but ", node.name,
                                                    " has no such column.", analysis.suggest_column(name)),
                                                scope.places.column(node, written)));
  }
}

}  // namespace

sql::TableSchema declared_schema(const Services& services, const Node& node, const sql::Dialect& dialect) {
  sql::TableSchema schema;
  for (const auto& [name, column] : node.columns.entries()) {
    if (!column["data_type"].truthy()) continue;
    sql::ColumnSchema declared = declared_column(services, node, column, dialect);
    // The fields that are documented may not be all, so they tell only that the column is there.
    const std::string word = to_lower(column["data_type"].str());
    const bool is_bare = word == "record" || word == "struct" ||
                         (word == "array" && !dialect.has(sql::Feature::kUntypedContainers));
    if (is_bare || names_a_field(name.str())) declared = {declared.name.substr(0, declared.name.find('.'))};
    const auto known = std::ranges::find(schema.columns, declared.name, &sql::ColumnSchema::name);
    if (known == schema.columns.end()) {
      schema.columns.push_back(std::move(declared));
    } else if (declared.type.known()) {
      *known = std::move(declared);
    }
  }
  return schema;
}

void check_declared_columns(Scope& scope, const Node& node, const std::vector<Location>& places,
                            bool is_altered, NodeAnalysis& analysis) {
  if (!node.is_refable()) return;
  const bool is_sound = analysis.outcome == NodeAnalysis::Outcome::kAnalyzed && !analysis.has_errors();
  const bool has_all = is_sound && !analysis.schema.open && !analysis.may_have_more && !is_altered;
  if (has_all) check_unique_key(node, analysis);
  if (!node.columns.truthy()) return;
  const std::string_view kind = node.materialized();
  const bool is_table = kind == "table" || kind == "incremental";
  if (node.config["contract"]["enforced"].truthy() && (is_table || kind == "view")) {
    if (is_sound) check_contract(scope, node, places, analysis);
    if (is_table && !node.is_python) adopt_contract(scope, node, analysis);
  } else if (has_all) {
    check_documented(scope, node, analysis);
  }
}

}  // namespace plait
