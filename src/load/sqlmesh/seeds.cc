#include "load/sqlmesh/seeds.h"

#include <algorithm>

#include "adapter/number_text.h"
#include "adapter/seed/seed_table.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "context/sqlmesh/macro_scope.h"
#include "sql/emit/translate.h"
#include "value/number.h"

namespace plait {
namespace {

// A seed as pandas reads it for SQLMesh.
class SeedFile {
 public:
  SeedFile(const SourceRef& file, const Dict& config)
      : csv_(file, config["delimiter"] == "\\t" ? "\t" : config["delimiter"].string_or(",")),
        skips_space_(config["skipinitialspace"].truthy()) {
    if (config["keep_default_na"] != false)
      nulls_ = {"#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
                "<NA>", "N/A",      "NA",  "NULL",    "NaN",      "None", "n/a",  "nan",    "null"};
    for (const std::string& text : config["na_values"].strings()) nulls_.insert(text);
  }

  const Csv& csv() const { return csv_; }

  // Empty for NULL.
  std::string_view cell(size_t row, size_t column) const {
    std::string_view text = csv_.cell(row, column);
    if (skips_space_) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return nulls_.contains(text) ? std::string_view() : text;
  }

  std::optional<size_t> find(std::string_view name) const {
    const Strings& header = csv_.header();
    const auto found = std::ranges::find_if(
        header, [&](const std::string& other) { return equals_ignoring_case(trim(other), name); });
    return found == header.end() ? std::nullopt : std::optional<size_t>(found - header.begin());
  }

  sql::TypeKind infer_type(size_t column) const {
    bool integers = true;
    bool numbers = true;
    bool booleans = true;
    for (size_t row = 0; row < csv_.row_count() && (numbers || booleans); ++row) {
      const std::string_view text = trim(cell(row, column));
      const std::optional<Value> integer = integers ? parse_integer(text) : std::nullopt;
      if (integer && !integer->is_int()) return sql::TypeKind::kText;
      integers = integers && integer.has_value();
      numbers = numbers && (text.empty() || parse_number(text).has_value());
      booleans = booleans && (equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false"));
    }
    if (csv_.row_count() == 0) return sql::TypeKind::kText;
    if (numbers) return integers ? sql::TypeKind::kInt64 : sql::TypeKind::kDouble;
    return booleans ? sql::TypeKind::kBoolean : sql::TypeKind::kText;
  }

 private:
  Csv csv_;
  bool skips_space_;
  StringSet nulls_;
};

SourceRef read_seed_source(const Project& project, const Node& seed) {
  const std::string path = seed.config["sqlmesh"]["path"].str();
  return read_source(join_path(project.root, path), join_path(project.shown_prefix, path));
}

void append_cell(std::string& out, std::string_view text, bool is_first) {
  if (!is_first) out += ',';
  append(out, '"', replace_all(text, "\"", "\"\""), '"');
}

}  // namespace

void describe_seed_file(Loading& loading, const ProjectFile& file, ModelProperties& model,
                        const sql::Dialect& dialect, Node& node) {
  const Project& project = *file.project;
  const std::string& written = model.seed_path;
  const std::string path =
      normal_path(written.starts_with("$root/") ? written.substr(6)
                                                : join_path(parent_path(file.original_file_path), written));
  node.config["sqlmesh"].as_dict().set("path", path);
  node.details.as_dict().set("root_path", project.root);
  if (model.config["enabled"] == false) return;
  if (!is_file(join_path(project.root, path)))
    throw Error(ErrorKind::kParsing, cat("There is no seed file ", path, '.'), model.seed_location);
  const SourceRef source = read_seed_source(project, node);
  node.checksum = sha256_hex(source->text);
  node.details.as_dict().set("seed_digest", cat(hash_bytes(source->text)));

  const SeedFile seed(source, model.config);
  const sql::Dialect& engine = engine_dialect(loading.adapter);
  Dict types;
  for (const auto& [name, type] : model.columns) {
    if (!seed.find(name.str()))
      throw Error(ErrorKind::kParsing, cat(path, " has no column '", name.str(), "'."), model.seed_location);
    const sql::Type parsed = sql::parse_type(type.str(), dialect);
    types.put(name, &dialect == &engine
                        ? type.str()
                        : sql::stored_type_name(parsed, dialect, engine).value_or(type.str()));
  }
  for (size_t column = 0; model.columns.empty() && column < seed.csv().header().size(); ++column) {
    const std::string_view header = trim(seed.csv().header()[column]);
    const std::string name = dialect.folding == sql::Folding::kUpper ? to_upper(header) : to_lower(header);
    if (name.empty() || types.contains(name))
      throw Error(ErrorKind::kParsing, cat("Column ", column + 1, " needs a name of its own."), {source, 0});
    types.set(name, engine.catalog().spell(seed.infer_type(column)));
  }
  model.config.set("column_types", std::move(types));
  model.config.set("quote_columns", true);
}

Value read_sqlmesh_seed(const Project& project, const Node& seed) {
  const SourceRef source = read_seed_source(project, seed);
  const SeedFile file(source, seed.config.entries());
  const Dict& types = seed.config["column_types"].entries();
  std::vector<size_t> columns;
  std::string text;
  for (const auto& entry : types) {
    const std::optional<size_t> column = file.find(entry.key.str());
    if (!column)
      throw Error(ErrorKind::kParsing, cat("This file has no column '", entry.key.str(), "'."), {source, 0});
    append_cell(text, entry.key.str(), columns.empty());
    columns.push_back(*column);
  }
  for (size_t row = 0; row < file.csv().row_count(); ++row) {
    text += '\n';
    for (size_t i = 0; i < columns.size(); ++i) append_cell(text, file.cell(row, columns[i]), i == 0);
  }
  return make_object<Table>(
      std::make_shared<SeedTable>(Csv(make_source(source->path, std::move(text)), ","), types));
}

}  // namespace plait
