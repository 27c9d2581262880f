#include "run/publish/comparison.h"

#include <algorithm>

#include "analysis/relation_index.h"
#include "engine/connection.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

// A column that both sides have.
struct Shared {
  std::string name;
  std::string left_name;
  bool is_number = false;  // Others are compared as text, which every type has and can be grouped by.
  bool is_key = false;
};

const ComparedColumn* find_column(const Adapter& adapter, const ComparedRelation& relation,
                                  std::string_view name) {
  const auto found = std::ranges::find_if(relation.columns, [&](const ComparedColumn& column) {
    return adapter.ignores_identifier_case() ? equals_ignoring_case(column.name, name) : column.name == name;
  });
  return found == relation.columns.end() ? nullptr : &*found;
}

std::vector<Shared> compare_schemas(const Adapter& adapter, const ComparedRelation& left,
                                    const ComparedRelation& right, Comparison& result) {
  std::vector<Shared> shared;
  const ComparedColumn* previous = nullptr;
  for (const ComparedColumn& column : right.columns) {
    const ComparedColumn* old = find_column(adapter, left, column.name);
    if (old == nullptr) {
      result.added_columns.push_back(column.name);
      continue;
    }
    if (old->type != column.type) result.changed_types.push_back({column.name, old->type, column.type});
    result.reordered = result.reordered || (previous != nullptr && old < previous);
    previous = old;
    shared.push_back({column.name, old->name, old->is_number && column.is_number});
  }
  for (const ComparedColumn& column : left.columns) {
    if (find_column(adapter, right, column.name) == nullptr) result.removed_columns.push_back(column.name);
  }
  return shared;
}

// Marks the key's columns, if there are all of them.
bool choose_key(std::vector<Shared>& columns, const Strings& key) {
  for (Shared& column : columns) column.is_key = false;
  return !key.empty() && std::ranges::all_of(key, [&](const std::string& written) {
    const std::string_view name = without_quotes(trim(written));
    auto found = std::ranges::find(columns, name, &Shared::name);
    if (found == columns.end()) {
      found = std::ranges::find_if(columns,
                                   [&](const Shared& each) { return equals_ignoring_case(each.name, name); });
    }
    if (found != columns.end()) found->is_key = true;
    return found != columns.end();
  });
}

// Both sides are grouped together, since a join would lose NULL keys and multiply repeated ones.
class RowComparer {
 public:
  RowComparer(Session& session, const ComparedRelation& left, const ComparedRelation& right,
              std::vector<Shared> columns)
      : session_(session), left_(left), right_(right), columns_(std::move(columns)) {}

  // False where a key has several rows on one side.
  bool count(Comparison& result) {
    std::string sql =
        cat("select coalesce(max(greatest(lefts, rights)), 0), ", total("lefts"), ", ", total("rights"), ", ",
            total("greatest(rights - lefts, 0)"), ", ", total("greatest(lefts - rights, 0)"),
            ", count(*) filter (where ", any_difference(), ')');
    const std::vector<size_t> values = places(false);
    for (const size_t i : values)
      append(sql, ", count(*) filter (where lefts = rights and ", difference(i), ')');
    const List row = session_.query({.sql = cat(sql, " from ", groups()), .fetch = true}).rows.at(0);
    if (!result.key.empty() && row[0].as_int() > 1) return false;
    result.left_rows = row[1].as_int();
    result.right_rows = row[2].as_int();
    result.added_rows = row[3].as_int();
    result.removed_rows = row[4].as_int();
    result.changed_rows = row[5].as_int();
    for (size_t i = 0; i < values.size(); ++i) {
      if (row[6 + i].as_int() > 0)
        result.changed_values.emplace_back(columns_[values[i]].name, row[6 + i].as_int());
    }
    return true;
  }

  void sample(int64_t most, Comparison& result) {
    const std::string keys = listed("c", places(true));
    const std::string kind = "sign(rights - lefts)";
    const std::string sql = cat(
        "select * from (select *, row_number() over (partition by ", kind, keys.empty() ? "" : " order by ",
        keys, ") as place from ", groups(), " where lefts <> rights or (", any_difference(),
        ")) numbered where place <= ", most, " order by abs(", kind, "), ", kind, ", place");
    for (const List& row : session_.query({.sql = sql, .fetch = true}).rows)
      result.samples.push_back(to_sample(row));
  }

 private:
  std::vector<size_t> places(bool of_key) const {
    std::vector<size_t> found;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].is_key == of_key) found.push_back(i);
    }
    return found;
  }

  static std::string listed(std::string_view prefix, const std::vector<size_t>& places) {
    Strings names;
    for (const size_t i : places) names.push_back(cat(prefix, i));
    return join(names, ", ");
  }

  static std::string total(std::string_view value) {
    return cat("cast(coalesce(sum(", value, "), 0) as bigint)");
  }
  static std::string difference(size_t i) { return cat('l', i, " is distinct from r", i); }

  std::string any_difference() const {
    Strings tests = {"false"};
    for (const size_t i : places(false)) tests.push_back(difference(i));
    return cat("lefts = rights and (", join(tests, " or "), ')');
  }

  std::string side(bool is_left) const {
    std::string sql = cat("select ", is_left ? "true" : "false", " as is_left");
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string name = quote_identifier(is_left ? columns_[i].left_name : columns_[i].name);
      append(sql, ", ", columns_[i].is_number ? name : cat("cast(", name, " as text)"), " as c", i);
    }
    return cat(sql, " from ", is_left ? left_.sql : right_.sql);
  }

  // A row for each key: how many each side has, and then each column, or its value on either side.
  std::string groups() const {
    std::string sql =
        "(select count(*) filter (where is_left) as lefts, count(*) filter (where not is_left) as rights";
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].is_key) {
        append(sql, ", c", i);
      } else {
        append(sql, ", max(c", i, ") filter (where is_left) as l", i, ", max(c", i,
               ") filter (where not is_left) as r", i);
      }
    }
    const std::string keys = listed("c", places(true));
    return cat(sql, " from (", side(true), " union all ", side(false), ") sides",
               keys.empty() ? "" : " group by ", keys, ") paired");
  }

  RowSample to_sample(const List& row) const {
    const int64_t gain = row[1].as_int() - row[0].as_int();
    Dict key;
    Dict left;
    Dict right;
    auto cell = row.begin() + 2;
    for (const Shared& column : columns_) {
      if (column.is_key) {
        key.set(column.name, *cell++);
        continue;
      }
      const bool differs = cell[0] != cell[1];
      if (gain < 0 || (gain == 0 && differs)) left.set(column.name, cell[0]);
      if (gain > 0 || (gain == 0 && differs)) right.set(column.name, cell[1]);
      cell += 2;
    }
    return {gain == 0  ? "changed"
            : gain > 0 ? "added"
                       : "removed",
            std::move(key), std::move(left), std::move(right)};
  }

  Session& session_;
  const ComparedRelation& left_;
  const ComparedRelation& right_;
  std::vector<Shared> columns_;
};

void add_primary_keys(const Value& owner, const Strings& own_columns, std::vector<Strings>& keys) {
  for (const Value& constraint : owner["constraints"].items()) {
    if (constraint["type"] != "primary_key") continue;
    keys.push_back(own_columns.empty() ? constraint["columns"].strings() : own_columns);
  }
}

}  // namespace

bool Comparison::differs() const {
  return !added_columns.empty() || !removed_columns.empty() || !changed_types.empty() || reordered ||
         added_rows + removed_rows + changed_rows > 0;
}

std::vector<Strings> declared_keys(const Manifest& manifest, const Node& node) {
  std::vector<Strings> keys;
  if (node.type == ResourceType::kSnapshot) {
    return {{node.config["snapshot_meta_column_names"]["dbt_scd_id"].string_or("dbt_scd_id")}};
  }
  add_primary_keys(node.details, {}, keys);
  for (const auto& [name, column] : node.columns.entries()) add_primary_keys(column, {name.str()}, keys);
  keys.push_back(node.config["unique_key"].strings());
  if (node.config["sqlmesh"].is_dict()) keys.push_back(node.details["primary_key"].strings());
  for (const NodeId id : node.children) {
    const Node& test = manifest.nodes[id];
    const Value& metadata = test.details["test_metadata"];
    if (test.details["attached_node"] != Value(node.unique_id) || test.config["where"].truthy()) continue;
    if (metadata["name"] == "unique") keys.push_back(metadata["kwargs"]["column_name"].strings());
    if (metadata["name"] == "unique_combination_of_columns") {
      keys.push_back(metadata["kwargs"]["combination_of_columns"].strings());
    }
  }
  return keys;
}

Comparison compare_relations(Session& session, const ComparedRelation& left, const ComparedRelation& right,
                             const std::vector<Strings>& keys, int64_t most_samples) {
  Comparison result;
  std::vector<Shared> columns = compare_schemas(session.adapter(), left, right, result);
  const auto compare = [&] {
    RowComparer comparer(session, left, right, columns);
    if (!comparer.count(result)) return false;
    if (most_samples != 0 && result.added_rows + result.removed_rows + result.changed_rows > 0) {
      comparer.sample(most_samples < 0 ? INT64_MAX : most_samples, result);
    }
    return true;
  };
  for (const Strings& key : keys) {
    if (key.empty()) continue;
    result.key = key;
    if (choose_key(columns, key) && compare()) {
      result.rejected_key.clear();
      return result;
    }
    if (result.rejected_key.empty()) result.rejected_key = key;
  }
  result.key.clear();
  for (Shared& column : columns) column.is_key = true;
  compare();
  return result;
}

}  // namespace plait
