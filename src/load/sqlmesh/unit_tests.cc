#include "load/sqlmesh/unit_tests.h"

#include "adapter/number_text.h"
#include "adapter/seed/csv.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "intervals/grain.h"
#include "load/sqlmesh/model_files.h"
#include "load/sqlmesh/project.h"
#include "load/yaml/render.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

void allow_keys(const Value& mapping, const Strings& known, const YamlPlace& place) {
  for (const auto& entry : mapping.entries()) {
    const std::string key = entry.key.str();
    if (!includes(known, key))
      (place / key).fail(cat("plait does not support '", key, "' here.", did_you_mean(key, known)));
  }
}

Value csv_rows(const SourceRef& file, std::string_view delimiter) {
  const Csv csv(file, delimiter);
  List rows;
  for (size_t row = 0; row < csv.row_count(); ++row) {
    Dict cells;
    for (size_t column = 0; column < csv.header().size(); ++column) {
      const std::string_view text = csv.cell(row, column);
      const Value number = parse_number(text) ? parse_integer(text).value_or(Value(to_float(text))) : Value();
      cells.set(trim(csv.header()[column]), !number.is_none() || text.empty() ? number : Value(text));
    }
    rows.emplace_back(std::move(cells));
  }
  return Value::list(std::move(rows));
}

// A date becomes {"@date": text}, since the manifest is JSON and the column's type may rest on it.
Value stored_cell(const Value& cell) {
  if (instant_of(cell))
    return Value::dict({{cell.type_name() == "date" ? "@date" : "@timestamp", cell.str()}});
  if (!cell.is_list() && !cell.is_dict()) return cell;
  Value copy = cell.deep_copy();
  if (copy.is_list()) {
    for (Value& item : copy.as_list()) item = stored_cell(item);
  } else {
    for (auto& entry : copy.as_dict()) entry.value = stored_cell(entry.value);
  }
  return copy;
}

class TestReader {
 public:
  TestReader(Loading& loading, const Project& project, const TableIndex& tables, std::string path)
      : loading_(loading),
        project_(project),
        tables_(tables),
        path_(std::move(path)),
        dialect_(read_dialect(loading, project)) {}

  void read(const std::string& name, const Value& test, const YamlPlace& place,
            std::vector<Draft>& made) const {
    allow_keys(test, {"model", "description", "inputs", "outputs", "vars", "schema", "gateway"}, place);
    if (!test["model"].is_string()) place.fail("A unit test needs a 'model'.");
    const Node* model = find(test["model"].str());
    if (model == nullptr) {
      loading_.warn("NodeNotFoundOrDisabled",
                    cat("There is no model ", test["model"].str(), ", so this test is left out."),
                    (place / "model").location());
      return;
    }
    if (model->type != ResourceType::kModel || !model->config["sqlmesh"].is_dict())
      (place / "model").fail("This form of unit test is for SQLMesh models that have a query.");
    Draft draft{start_node(loading_, ResourceType::kUnitTest, project_, name, path_, path_,
                           {project_.name, model->name, name})};
    Node& node = draft.node;
    node.unique_id = cat("unit_test.", project_.name, '.', model->config["sqlmesh"]["name"].str(), '.', name);
    node.location = {place.location().file};
    node.description = test["description"].string_or();
    node.schema = model->schema;
    node.checksum = sha256_hex(test.repr());
    add_reference(node, *model, node.location);

    Dict vars;
    const Value settings = Value::dict({{"inputs", read_inputs(test["inputs"], place / "inputs")},
                                        {"outputs", read_outputs(test["outputs"], place / "outputs")}});
    for (const auto& [key, value] : test["vars"].entries()) {
      const std::string variable = to_lower(key.str());
      const bool is_time = includes({"start", "end", "execution_time", "latest"}, variable);
      if (is_time && !read_instant(value.str()))
        (place / "vars").fail(cat('\'', variable, "' must be a time such as 2024-01-31."));
      (is_time ? settings.as_dict() : vars)
          .set(variable == "latest" ? "execution_time" : variable,
               instant_of(value) ? Value(value.str()) : value);
    }
    node.config = merged(node.config, Value::dict({{"sqlmesh", settings}}));
    node.details = Value::dict(
        {{"version", Value()},
         {"model", model->name},
         {"given", Value::list()},
         {"expect", Value::dict({{"rows", Value::list()}, {"format", "dict"}, {"fixture", Value()}})},
         {"overrides",
          Value::dict({{"macros", Value::dict()}, {"vars", std::move(vars)}, {"env_vars", Value::dict()}})},
         {"versions", Value()}});
    made.push_back(std::move(draft));
  }

 private:
  const Node* find(std::string_view name) const {
    return tables_.find(sqlmesh::name_parts(sqlmesh::generate(name, dialect_), dialect_));
  }

  Value rows_of(const Value& data, const YamlPlace& place) const {
    if (!data.is_dict()) return data;
    const std::string path = data["path"].string_or();
    const SourceRef file = path.empty() ? make_source(path_ + " (CSV rows)", data["rows"].string_or())
                                        : read_source(join_path(project_.root, path), path);
    if (data["format"] == "csv") {
      allow_keys(data["csv_settings"], {"sep", "delimiter", "skip_blank_lines"}, place / "csv_settings");
      return csv_rows(
          file, data["csv_settings"]["sep"].string_or(data["csv_settings"]["delimiter"].string_or(",")));
    }
    if (data["format"].string_or("yaml") != "yaml") (place / "format").fail("'format' must be yaml or csv.");
    const Value holder = path.empty() ? data : parse_yaml(file);
    return holder.is_dict() ? holder["rows"] : holder;
  }

  Value read_data(const Value& data, const YamlPlace& place) const {
    allow_keys(data, {"rows", "query", "columns", "format", "path", "csv_settings", "partial"}, place);
    const Value written = rows_of(data, place);
    if (written.is_list() == data["query"].is_string())
      place.fail("Give either 'rows', as a list, or a 'query'.");
    List rows;
    for (const Value& row : written.items()) {
      if (!row.is_dict()) place.fail("Each row is a mapping of columns to values.");
      Dict cells;
      for (const auto& [column, cell] : row.entries()) cells.set(to_lower(column.str()), stored_cell(cell));
      rows.emplace_back(std::move(cells));
    }
    Dict columns;
    for (const auto& [column, type] : data["columns"].entries())
      columns.set(to_lower(column.str()), type.str());
    return Value::dict({{"rows", Value::list(std::move(rows))},
                        {"query", data["query"]},
                        {"columns", std::move(columns)},
                        {"partial", data["partial"].truthy()}});
  }

  Value read_inputs(const Value& inputs, const YamlPlace& place) const {
    List read;
    for (const auto& [key, data] : inputs.entries()) {
      // SQLMesh takes an input that no model reads, too.
      if (const Node* table = find(key.str())) {
        read.push_back(read_data(data, place / key.as_string()));
        read.back().as_dict().set("node", table->unique_id);
      }
    }
    return Value::list(std::move(read));
  }

  Value read_outputs(const Value& outputs, const YamlPlace& place) const {
    allow_keys(outputs, {"query", "ctes", "partial"}, place);
    List read;
    for (const auto& [key, data] : outputs["ctes"].entries()) {
      const std::string cte = key.str();
      read.push_back(read_data(data, place / "ctes" / cte));
      read.back().as_dict().set("cte", cte);
    }
    if (!outputs["query"].is_none()) read.push_back(read_data(outputs["query"], place / "query"));
    if (read.empty()) place.fail("A unit test needs 'outputs', with 'query' or 'ctes'.");
    for (const Value& output : read)
      output.as_dict().set("partial", output["partial"].truthy() || outputs["partial"].truthy());
    return Value::list(std::move(read));
  }

  Loading& loading_;
  const Project& project_;
  const TableIndex& tables_;
  std::string path_;
  const sql::Dialect& dialect_;
};

}  // namespace

std::vector<Draft> read_sqlmesh_tests(Loading& loading, const Project& project, const TableIndex& tables) {
  std::vector<Draft> made;
  for (const std::string& name : list_files_below(join_path(project.root, "tests"))) {
    const std::string path = join_path("tests", name);
    const bool is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
    if (!is_yaml || !file_name(name).starts_with("test") || is_ignored_by_sqlmesh(project, path)) continue;
    const auto read = [&] {
      const SourceRef file =
          read_source(join_path(project.root, path), join_path(project.shown_prefix, path));
      const Value tests = read_sqlmesh_yaml(file, loading.scope(YamlScope::File::kProperties, project.name));
      if (!tests.is_dict() && tests.truthy())
        YamlPlace(file).fail("This file must be a mapping of names to unit tests.");
      const TestReader reader(loading, project, tables, path);
      for (const auto& entry : tests.entries()) {
        // Beside dbt models, the folder may hold property files too.
        if (!is_sqlmesh_project(project) && !entry.value["outputs"].is_dict()) continue;
        const std::string test = entry.key.str();
        const YamlPlace place = YamlPlace(file) / test;
        loading.attempt([&] { reader.read(test, entry.value, place, made); },
                        [&] { return place.location(); });
      }
    };
    loading.attempt(read, [] { return Location(); });
  }
  return made;
}

}  // namespace plait
