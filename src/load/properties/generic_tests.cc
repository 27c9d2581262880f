#include "load/properties/generic_tests.h"

#include <algorithm>
#include <ranges>

#include "load/properties/test_names.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

// Settings that may also stand beside a test's arguments, as they did before `config:`.
constexpr std::array<std::string_view, 15> kBareSettings{
    "severity",   "tags",     "enabled",   "where",          "limit",
    "warn_if",    "error_if", "fail_calc", "store_failures", "store_failures_as",
    "sql_header", "meta",     "database",  "schema",         "alias"};

// One test as written, taken apart.
struct TestCall {
  std::string package;  // Empty when not given.
  std::string name;
  Dict arguments;
  Dict config;
  Value custom_name;
  Value description;
};

void read_name_and_arguments(TestCall& call, const Value& written, const YamlPlace& place) {
  Value name = written;
  if (written["test_name"].is_string()) {
    call.arguments = written.entries();
    name = call.arguments.take("test_name");
  } else if (written.entries().size() == 1) {
    const Dict::Entry& only = *written.entries().begin();
    if (!only.value.is_dict())
      place.fail(cat("The arguments of the test '", only.key.str(), "' must be a mapping."));
    name = only.key;
    call.arguments = only.value.entries();
  }
  if (!name.is_string()) {
    place.fail("A test is a name, or one name with its settings indented below it. Check the indentation.");
  }
  const std::string_view text = name.as_string();
  const auto word_at = [&](size_t begin) {
    const auto* end = std::find_if(text.begin() + begin, text.end(),
                                   [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return std::string(text.begin() + begin, end);
  };
  call.name = word_at(0);
  if (call.name.size() < text.size() && text[call.name.size()] == '.') {
    call.package = std::exchange(call.name, word_at(call.name.size() + 1));
  }
  if (call.name.empty()) place.fail(cat("'", text, "' is not the name of a test."));
}

void read_config(Loading& loading, TestCall& call, const Entry& entry, const YamlPlace& place) {
  const Value nested_value = call.arguments.take("config");
  if (!nested_value.is_dict() && !nested_value.is_none()) place.fail("A test's 'config' must be a mapping.");
  Dict nested = nested_value.entries();
  const auto add = [&](const Value& key, const Value& written) {
    const YamlScope scope = loading.scope(YamlScope::File::kProperties, entry.project().name);
    const Value value = written.is_string() ? render_yaml(scope, written, place) : written;
    if (!value.is_none()) call.config.put(key, value);
  };
  for (const std::string_view key : kBareSettings) {
    Value value = call.arguments.take(key);
    if (value.truthy() && nested.contains(key))
      place.fail(cat("'", key, "' is set both in and beside 'config'."));
    if (!value.truthy() && nested.contains(key)) value = nested.take(key);
    if (!value.is_none()) add(key, value);
  }
  for (const auto& [key, value] : nested) add(key, value);
}

TestCall read_test(Loading& loading, const TestSubject& subject, const Value& written,
                   const Value& column_name, const YamlPlace& place) {
  static const Value kColumnKey = Value::interned("column_name");
  static const Value kModelKey = Value::interned("model");
  TestCall call;
  read_name_and_arguments(call, written, place);
  if (!column_name.is_none()) call.arguments.put(kColumnKey, column_name);
  if (call.arguments.contains("arguments") &&
      loading.configuration.behavior("require_generic_test_arguments_property")) {
    call.arguments.update(call.arguments.take("arguments").entries());
  }
  if (call.arguments.contains("model"))
    place.fail("A test cannot take an argument named 'model': it is given one.");
  if (!written.is_string()) read_config(loading, call, subject.entry, place);
  call.description = call.arguments.take("description");
  call.custom_name = call.arguments.take("name");
  call.arguments.put(kModelKey, cat("{{ get_where_subquery(", subject.expression, ") }}"));
  return call;
}

std::string raw_code_of(const TestCall& call) {
  std::string code = cat("{{ ", call.package, call.package.empty() ? "" : ".", "test_", call.name,
                         "(**_dbt_generic_test_kwargs) }}");
  Strings settings;
  for (const auto& [key, value] : call.config) {
    const std::string text = value.str();
    settings.push_back(
        cat(key.str(), "=", value.is_string() ? cat('"', replace_all(text, "\"", "\\\""), '"') : text));
  }
  if (!settings.empty()) append(code, "{{ config(", join(settings, ","), ") }}");
  return code;
}

// Unlike other macros, a package's test can be named without its package.
const MacroNode* find_test_macro(const Manifest& manifest, const TestCall& call, std::string_view from) {
  const std::string name = "test_" + call.name;
  const MacroIndex& macros = manifest.macros;
  const auto first_in = [&](const auto& packages) -> const MacroNode* {
    for (const auto& package : packages) {
      if (const MacroNode* macro = macros.find(package, name)) return macro;
    }
    return nullptr;
  };
  if (call.package == "dbt") return first_in(macros.built_in_packages);
  if (!call.package.empty()) return macros.find(call.package, name);
  const MacroNode* macro = first_in(std::array{from, std::string_view(manifest.root_package)});
  if (macro == nullptr) macro = first_in(std::views::reverse(manifest.package_order));
  return macro != nullptr ? macro : first_in(macros.built_in_packages);
}

void find_dependencies(Loading& loading, const TestSubject& subject, const TestCall& call, Draft& draft) {
  Node& node = draft.node;
  const MacroNode* macro = find_test_macro(loading.manifest, call, node.package_name);
  if (macro != nullptr) node.macros.push_back(macro->id);
  if (!call.config.empty()) node.config_call_dict = draft.call_as_written = Dict(call.config);

  // These two read their subject and nothing else, so dbt does not render them either.
  if (macro != nullptr && macro->built_in && (call.name == "not_null" || call.name == "unique")) {
    if (subject.ref.name.empty()) {
      node.sources.push_back(subject.source);
    } else {
      node.refs.push_back(subject.ref);
    }
    return;
  }
  node.config_call_dict = node.config_call_dict.deep_copy();
  const auto on_config = [&](const Value& config) { add_config_call(node.config_call_dict, config); };
  // While parsing, dbt takes a nearer macro of the same name for a package's test, and so never sees the
  // config() that the real one calls.
  const MacroNode* namesake = call.package.empty()
                                  ? macro
                                  : find_test_macro(loading.manifest, {.name = call.name}, node.package_name);
  const bool is_hidden = macro != nullptr && namesake != nullptr && namesake != macro &&
                         std::ranges::find(namesake->calls, macro->id) == namesake->calls.end();
  if (is_hidden) node.macros.push_back(namesake->id);
  render_test_for_parse(*loading.services, node, macro, [&](const Value& config) {
    if (!is_hidden) on_config(config);
  });
  // The test's own settings win over those that its macro gives.
  if (!call.config.empty()) on_config(draft.call_as_written);
}

Value make_details(const TestSubject& subject, TestCall& call, const Value& column_name) {
  static const Value kDetails = Value::dict({{"column_name", Value()},
                                             {"file_key_name", Value()},
                                             {"attached_node", Value()},
                                             {"test_metadata", Value()}});
  static const Value kMetadata =
      Value::dict({{"name", Value()}, {"kwargs", Value()}, {"namespace", Value()}});
  Dict metadata = kMetadata.entries();
  metadata.set("name", call.name);
  metadata.set("kwargs", std::move(call.arguments));
  if (!call.package.empty()) metadata.set("namespace", call.package);
  Dict details = kDetails.entries();
  details.set("column_name", column_name);
  details.set("file_key_name", subject.file_key);
  if (subject.attached != nullptr) details.set("attached_node", subject.attached->unique_id);
  details.set("test_metadata", std::move(metadata));
  return details;
}

Draft make_test(Loading& loading, const TestSubject& subject, const Value& written, const Value& column_name,
                Strings tags, const YamlPlace& place) {
  const Entry& entry = subject.entry;
  TestCall call = read_test(loading, subject, written, column_name, place);
  TestNames names{call.custom_name.string_or(), call.custom_name.string_or()};
  if (names.full.empty()) {
    names = make_test_names(cat(call.package, call.package.empty() ? "" : "_",
                                subject.ref.name.empty() ? "source_" : "", call.name, "_", subject.name),
                            call.arguments);
    if (names.table != names.full && !call.config.contains("alias")) call.config.set("alias", names.table);
  }
  Draft draft{start_node(loading, ResourceType::kTest, entry.project(), names.full, names.table + ".sql",
                         entry.file->original_file_path, entry.test_fqn(names.full))};
  draft.origin = &entry;
  Node& node = draft.node;
  node.location = {entry.source};
  node.code = SourceSlice::whole(make_source(entry.source->path + " (a generic test)", raw_code_of(call)));
  node.details = make_details(subject, call, column_name);
  append(node.unique_id, ".", test_hash(node.name, node.details["test_metadata"]));
  for (const std::string& tag : call.config["tags"].strings()) add_once(tags, tag);
  std::ranges::sort(tags);
  node.tags = std::move(tags);

  try {
    find_dependencies(loading, subject, call, draft);
  } catch (Error& error) {
    if (error.diagnostic().call_chain.empty()) error.diagnostic().location = {};
    if (error.diagnostic().location) error.diagnostic().call_chain.back().called_at = place.location();
    throw;
  }
  settle_config(loading, draft, {}, place);
  describe(loading, node, call.description, place);
  if (subject.attached != nullptr && subject.attached->details["group"] != node.details["group"]) {
    node.details.as_dict().set("group", subject.attached->details["group"]);
  }
  return draft;
}

void add_tests(Loading& loading, const TestSubject& subject, const Value& owner, const YamlPlace& place,
               const Value& column_name, const Strings& tags, std::vector<Draft>& made) {
  const auto [tests, key] = data_tests_of(owner, place);
  for (size_t i = 0; i < tests.size(); ++i) {
    const YamlPlace at = place / key / i;
    const Value& written = tests[i];
    loading.attempt([&] { made.push_back(make_test(loading, subject, written, column_name, tags, at)); },
                    [&] { return at.location(); });
  }
}

}  // namespace

void add_column_tests(Loading& loading, const TestSubject& subject, const std::vector<ColumnEntry>& columns,
                      std::vector<Draft>& made) {
  for (const auto& [column, place] : columns) {
    if (column["tests"].is_none() && column["data_tests"].is_none()) continue;
    const bool quoted = column["quote"].is_none() ? subject.quote_columns : column["quote"].truthy();
    const std::string name = column["name"].str();
    Strings tags = column_tags(column);
    for (const std::string& tag : subject.tags) add_once(tags, tag);
    add_tests(loading, subject, column, place, quoted ? loading.adapter.quote(name) : name, tags, made);
  }
}

void add_table_tests(Loading& loading, const TestSubject& subject, const Value& owner, const YamlPlace& place,
                     std::vector<Draft>& made) {
  add_tests(loading, subject, owner, place, Value(), subject.tags, made);
}

}  // namespace plait
