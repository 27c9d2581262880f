// `exceptions`. The messages that scripts and test suites search for are dbt's.

#include <algorithm>

#include "adapter/table.h"
#include "context/mapping_object.h"
#include "context/names/names.h"
#include "jinja/python/members.h"
#include "value/operations.h"

namespace plait {
namespace {

std::string field(const Value& record, std::string_view name) {
  std::optional<Value> value = jinja::get_member(record, name);
  if (!value) value = get_item(record, name);
  return value ? value->str() : "";
}

std::string text(const Args& args, size_t index, std::string_view name) {
  return args.required(index, name).str();
}

Value warn(std::string code, std::string message) {
  RenderContext::current().messages().warn(make_warning(std::move(code), std::move(message)));
  return "";
}

std::string contract_mismatches(const List& declared, const List& actual) {
  const auto find = [](const List& columns, const std::string& name) {
    return std::ranges::find_if(columns, [&](const Value& column) { return field(column, "name") == name; });
  };
  std::vector<List> rows;
  for (const Value& column : actual) {
    const std::string name = field(column, "name");
    const std::string type = field(column, "data_type");
    const auto match = find(declared, name);
    if (match == declared.end()) {
      rows.push_back({name, type, "", "missing in contract"});
    } else if (field(*match, "data_type") != type) {
      rows.push_back({name, type, field(*match, "data_type"), "data type mismatch"});
    }
  }
  for (const Value& column : declared) {
    const std::string name = field(column, "name");
    if (find(actual, name) == actual.end()) {
      rows.push_back({name, "", field(column, "data_type"), "missing in definition"});
    }
  }
  std::ranges::stable_sort(rows, {}, [](const List& row) { return row[0].as_string(); });
  const Value table =
      make_table({"column_name", "definition_type", "contract_type", "mismatch_reason"}, std::move(rows));
  return format_table(*as_table(table).data(), {.max_rows = std::nullopt, .max_column_width = 50});
}

std::string contract_error(const Args& args) {
  const List declared = iterate(args.required(0, "yaml_columns"));
  if (declared.empty())
    return "This model has an enforced contract, and its 'columns' specification is missing";
  return cat(
      "This model has an enforced contract that failed.\nPlease ensure the name, data_type, and number of "
      "columns in your contract match the columns in your model's definition.\n\n",
      contract_mismatches(declared, iterate(args.required(1, "sql_columns"))));
}

std::string wrong_type(const Args& args) {
  const Value& relation = args.required(0, "relation");
  return cat("Trying to create ", text(args, 1, "expected_type"), ' ', relation.str(),
             ", but it currently exists as a ", field(relation, "type"), ". Either drop ", relation.str(),
             " manually, or run with `--full-refresh` and it will be dropped for you.");
}

std::string two_nodes(const Args& args) {
  return cat(field(args.required(0, "node_1"), "unique_id"), " and ",
             field(args.required(1, "node_2"), "unique_id"));
}

std::string own_message(const Args& args) { return text(args, 0, "msg"); }

struct Raiser {
  std::string_view name;
  ErrorKind kind;
  std::string (*message)(const Args& args);
};

using enum ErrorKind;

constexpr Raiser kRaisers[] = {
    {"raise_compiler_error", kCompilation, own_message},
    {"raise_database_error", kDatabase, own_message},
    {"raise_dependency_error", kRuntime, own_message},
    {"raise_fail_fast_error", kRuntime, own_message},
    {"raise_not_implemented", kRuntime, [](const Args& args) { return cat("ERROR: ", own_message(args)); }},
    {"raise_contract_error", kCompilation, contract_error},
    {"relation_wrong_type", kCompilation, wrong_type},
    {"column_type_missing", kCompilation,
     [](const Args& args) {
       return cat(
           "Contracted models require data_type to be defined for each column. These columns lack one: ",
           text(args, 0, "column_names"));
     }},
    {"missing_config", kCompilation,
     [](const Args& args) {
       return cat("Model '", field(args.required(0, "model"), "unique_id"),
                  "' does not define a required config parameter '", text(args, 1, "name"), "'.");
     }},
    {"missing_materialization", kCompilation,
     [](const Args& args) {
       const Value config = get_item(args.required(0, "model"), "config").value_or(Value());
       return cat("No materialization '", config["materialized"].str(), "' was found for adapter ",
                  text(args, 1, "adapter_type"), '!');
     }},
    {"missing_relation", kCompilation,
     [](const Args& args) { return cat("Relation ", text(args, 0, "relation"), " not found!"); }},
    {"raise_ambiguous_alias", kCompilation,
     [](const Args& args) { return cat(two_nodes(args), " have the same database representation."); }},
    {"raise_duplicate_resource_name", kCompilation,
     [](const Args& args) { return cat(two_nodes(args), " have the same name."); }},
    {"raise_ambiguous_catalog_match", kCompilation,
     [](const Args& args) {
       return cat("Two relations in the warehouse match ", text(args, 0, "unique_id"), ": ",
                  text(args, 1, "match_1"), " and ", text(args, 2, "match_2"));
     }},
    {"raise_cache_inconsistent", kRuntime,
     [](const Args& args) { return cat("Cache inconsistency detected: ", text(args, 0, "message")); }},
    {"raise_dataclass_not_dict", kCompilation,
     [](const Args& args) {
       return cat("The object (\"", text(args, 0, "obj"), "\") was used as a dictionary.");
     }},
    {"raise_dep_not_found", kCompilation,
     [](const Args& args) {
       return cat("Error while parsing ", text(args, 1, "node_description"), ".\nThe required package \"",
                  text(args, 2, "required_pkg"), "\" was not found. Run `plait deps` to install it.");
     }},
    {"raise_duplicate_patch_name", kCompilation,
     [](const Args& args) {
       return cat("The resource ", field(args.required(0, "patch_1"), "name"),
                  " is described twice, once in ", text(args, 1, "existing_patch_path"));
     }},
    {"raise_invalid_property_yml_version", kCompilation,
     [](const Args& args) {
       return cat("The yml property file at ", text(args, 0, "path"), " is invalid because ",
                  text(args, 1, "issue"));
     }},
};

Value make_exceptions() {
  Dict functions;
  const auto add = [&](std::string_view name, std::function<Value(const Args&)> body) {
    functions.put(Value::interned(name), make_function(name, std::move(body)).make_immortal());
  };
  add("warn", [](const Args& args) { return warn("JinjaLogWarning", own_message(args)); });
  add("warn_snapshot_timestamp_data_types", [](const Args& args) {
    warn("SnapshotTimestampWarning",
         cat("Data type of snapshot table timestamp columns (", text(args, 0, "snapshot_time_data_type"),
             ") doesn't match derived column 'updated_at' (", text(args, 1, "updated_at_data_type"),
             "). Please update snapshot config 'updated_at'."));
    return Value();
  });
  for (const Raiser& raiser : kRaisers) {
    add(raiser.name,
        [&raiser](const Args& args) -> Value { throw Error(raiser.kind, raiser.message(args)); });
  }
  return functions;
}

}  // namespace

void add_exception_names(NameTable& table) {
  table.property("exceptions", kInMacros, [](RenderContext&) {
    static const Value kFunctions = make_exceptions();
    return kFunctions.deep_copy();
  });
}

}  // namespace plait
