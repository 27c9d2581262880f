#include "adapter/relation.h"

#include <algorithm>

#include "adapter/record.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "base/text.h"
#include "value/temporal.h"

namespace plait {
namespace {

using Data = RelationData;

constexpr std::array<std::string_view, 3> kParts = {"database", "schema", "identifier"};

constexpr RelationType kTypes[] = {
    {"table", "Table", "is_table"},
    {"view", "View", "is_view"},
    {"cte", "CTE", "is_cte"},
    {"materialized_view", "MaterializedView", "is_materialized_view"},
    {"external", "External"},
    {"pointer_table", "PointerTable", "is_pointer"},
    {"function", "Function", "is_function"},
    {"ephemeral", "Ephemeral"},
};

const RelationType* find_type(const RelationRules& rules, std::string_view RelationType::* by,
                              std::string_view name) {
  for (const std::span<const RelationType> types : {rules.own_types, std::span<const RelationType>(kTypes)}) {
    if (const auto type = std::ranges::find(types, name, by); type != types.end()) return &*type;
  }
  return nullptr;
}

std::optional<std::string> checked_type(const RelationRules& rules, const Value& type) {
  std::optional<std::string> name = optional_text(type);
  if (name && find_type(rules, &RelationType::name, *name) == nullptr) {
    throw Error(cat("'", *name, "' is not a valid RelationType"));
  }
  return name;
}

std::optional<Value> type_constant(const RelationRules& rules, std::string_view name) {
  if (name == "get_relation_type") {
    return make_function(
        name, [&rules](const Args& args) { return Value(checked_type(rules, args.required(0, "value"))); });
  }
  const RelationType* type = find_type(rules, &RelationType::constant, name);
  return type == nullptr ? std::nullopt : std::optional<Value>(type->name);
}

bool is_own_field(const Data& data, std::string_view name) {
  return std::ranges::find(data.rules->own_fields, name) != data.rules->own_fields.end();
}

template <typename T>
Value parts_dict(const std::array<T, 3>& parts) {
  return Value::dict({{kParts[0], parts[0]}, {kParts[1], parts[1]}, {kParts[2], parts[2]}});
}

template <typename T>
Value parts_record(std::string_view type_name, const std::array<T, 3>& parts) {
  const Value fields = parts_dict(parts);
  fields.as_dict().set("get_part", make_function("get_part", [parts](const Args& args) {
                         return parts_dict(parts)[args.required(0, "key").str()];
                       }));
  return make_record(type_name, fields);
}

void apply_path(const Value& path, Data& data) {
  for (size_t part = 0; part < kParts.size(); ++part) {
    if (path.is_object() || path.entries().contains(kParts[part])) {
      data.path[part] = optional_text(field_of(path, kParts[part]));
    }
  }
}

// The keywords of create(), incorporate() and replace(). dbt ignores the ones it does not know.
Value changed(Data data, std::span<const Keyword> changes) {
  for (const auto& [key, value] : changes) {
    const std::string_view name = key.as_string();
    if (name == "path") apply_path(value, data);
    if (name == "type") data.type = checked_type(*data.rules, value);
    if (name == "quote_policy") apply_policy(value, data.quoted);
    if (name == "include_policy") apply_policy(value, data.included);
    if (name == "dbt_created") data.dbt_created = value.truthy();
    if (name == "limit") data.limit = value.is_missing() ? std::nullopt : std::optional(value.as_int());
    if (name == "event_time_filter" && value.is_missing()) data.event_time.reset();
    if (name == "external") data.external = optional_text(value);
    if (is_own_field(data, name)) {
      data.own = Dict(data.own.entries());
      data.own.as_dict().put(key, value);
    }
  }
  return make_relation(std::move(data));
}

Value create(Data blank, const Args& args) {
  for (size_t part = 0; part < kParts.size(); ++part)
    blank.path[part] = optional_text(args.optional(part, kParts[part]));
  blank.type = checked_type(*blank.rules, args.optional(3, "type"));
  return changed(std::move(blank), args.keywords);
}

Value create_from(Data blank, const Args& args) {
  const Value& node = args.required(1, "relation_config");
  apply_policy(field_of(args.required(0, "quoting"), "quoting"), blank.quoted);
  apply_policy(field_of(field_of(node, "config"), "quoting"), blank.quoted);
  apply_policy(field_of(node, "quoting"), blank.quoted);
  const Value identifier = field_of(node, "identifier");
  blank.path = {optional_text(field_of(node, "database")), optional_text(field_of(node, "schema")),
                optional_text(identifier.is_missing() ? field_of(node, "alias") : identifier)};
  return changed(std::move(blank), args.keywords);
}

// Instances answer to its methods too.
class RelationClass final : public WithMethods<RelationClass> {
 public:
  explicit RelationClass(Data blank) : blank_(std::move(blank)) {}

  static std::span<const Method<RelationClass>> methods() {
    static constexpr Method<RelationClass> kMethods[] = {
        {"create", [](RelationClass& self, const Args& args) { return create(self.blank_, args); }},
        {"create_from", [](RelationClass& self, const Args& args) { return create_from(self.blank_, args); }},
        {"add_ephemeral_prefix",
         [](RelationClass&, const Args& args) {
           return Value(ephemeral_cte_name(args.required(0, "name").str()));
         }},
        {"get_default_quote_policy",
         [](RelationClass& self, const Args&) { return parts_record("Policy", self.blank_.rules->quoted); }},
        {"get_default_include_policy",
         [](RelationClass& self, const Args&) { return parts_record("Policy", self.blank_.included); }},
        {"scd_args",
         [](RelationClass&, const Args& args) {
           const Value& key = args.required(0, "primary_key");
           List parts = key.is_list() ? key.as_list() : List{key};
           parts.push_back(args.required(1, "updated_at"));
           return Value::list(std::move(parts));
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "RelationProxy"; }
  std::optional<Value> attribute(std::string_view name) override {
    return type_constant(*blank_.rules, name);
  }

 private:
  Data blank_;
};

Value with_policy(Data data, std::array<bool, 3> Data::* policy, std::string_view method, const Args& args) {
  args.allow(method, {"database", "schema", "identifier"});
  for (size_t part = 0; part < kParts.size(); ++part) {
    if (const Value flag = args.optional(part, kParts[part]); !flag.is_none())
      (data.*policy)[part] = flag.truthy();
  }
  return make_relation(std::move(data));
}

Value information_schema(Relation& self, const Args& args) {
  const Data& from = self.data();
  const Value view = args.optional(0, "view_name");
  return make_relation({.rules = from.rules,
                        .path = {from.database(), std::nullopt, "INFORMATION_SCHEMA"},
                        .quoted = {from.quoted[Data::kDatabase], from.quoted[Data::kSchema], false},
                        .included = {from.database().has_value(), false, true},
                        .type = "view",
                        .information_schema_view = view.is_string() ? view.str() : ""});
}

Value matches(Relation& self, const Args& args) {
  const Data& data = self.data();
  Data wanted{.rules = data.rules};
  const std::string mark(1, data.rules->quotes.mark);
  bool exact = true;
  bool approximate = true;
  for (size_t part = 0; part < kParts.size(); ++part) {
    const std::optional<std::string>& name = wanted.path[part] =
        optional_text(args.optional(part, kParts[part]));
    if (!name) continue;
    const std::string own = data.path[part].value_or("");
    exact =
        exact && (data.dbt_created && !data.quoted[part] ? equals_ignoring_case(own, *name) : own == *name);
    approximate =
        approximate && equals_ignoring_case(replace_all(own, mark, ""), replace_all(*name, mark, ""));
  }
  if (wanted.path == Data().path) throw Error("matches() needs a database, a schema or an identifier.");
  if (data.rules->near_match == NearMatch::kMatches) return approximate;
  if (approximate && !exact && data.rules->near_match == NearMatch::kRefused)
    refuse_approximate_match(wanted, data);
  return exact;
}

Value to_dict(Relation& self, const Args& /*args*/) {
  const Data& data = self.data();
  return Value::dict({{"path", parts_dict(data.path)},
                      {"type", data.type},
                      {"quote_character", std::string(1, data.rules->quotes.mark)},
                      {"include_policy", parts_dict(data.included)},
                      {"quote_policy", parts_dict(data.quoted)},
                      {"dbt_created", data.dbt_created}});
}

Value get(Relation& self, const Args& args) {
  const Value& key = args.required(0, "key");
  if (key == Value("metadata")) return Value::dict({{"type", self.type_name()}});
  return self.item(key).value_or(args.optional(1, "default"));
}

Value replace_path(Relation& self, const Args& args) {
  args.allow("replace_path", {"database", "schema", "identifier"});
  Dict path;
  for (const auto& [name, value] : args.keywords) path.put(name, value);
  Data data = self.data();
  apply_path(std::move(path), data);
  return make_relation(std::move(data));
}

Value without_identifier(Relation& self, const Args& /*args*/) {
  Data data = self.data();
  data.included[Data::kIdentifier] = false;
  data.path[Data::kIdentifier].reset();
  return make_relation(std::move(data));
}

Value function_config(Relation& /*self*/, const Args& args) {
  const Value& model = args.required(0, "model");
  if (field_of(model, "resource_type") != Value("function")) return {};
  const Value config = field_of(model, "config");
  if (field_of(model, "language") == Value("python")) {
    if (field_of(config, "runtime_version").is_none())
      throw Error(ErrorKind::kRuntime, "A `runtime_version` is required for python functions.");
    if (field_of(config, "entry_point").is_none())
      throw Error(ErrorKind::kRuntime, "An `entry_point` is required for python functions.");
  }
  return make_record("FunctionConfig", Value::dict({{"language", field_of(model, "language")},
                                                    {"type", field_of(config, "type")},
                                                    {"runtime_version", field_of(config, "runtime_version")},
                                                    {"entry_point", field_of(config, "entry_point")}}));
}

std::string subquery(const Data& data, std::string_view from, std::string_view clause,
                     std::string_view purpose) {
  std::string sql = cat("(select * from ", from, ' ', clause, ')');
  if (data.rules->subquery_needs_alias) {
    const std::string alias = cat("_dbt_", purpose, "_subq_", data.identifier().value_or("None"));
    const bool plain =
        to_lower(alias).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    append(sql, ' ', plain ? alias : data.rules->quotes.around(alias));
  }
  return sql;
}

std::string limited(const Data& data) {
  if (!data.limit) return data.render();
  return subquery(data, data.render(), cat(*data.limit == 0 ? "where false " : "", "limit ", *data.limit),
                  "limit");
}

std::string filtered(const Data& data, std::string from) {
  if (!data.event_time) return from;
  const auto& [field, start, end] = *data.event_time;
  Strings bounds;
  const std::string column = replace_all(data.rules->time_column, "{}", field);
  const auto literal = [&](Instant at) {
    return replace_all(data.rules->time_literal, "{}", make_utc_datetime(at).str());
  };
  if (start) bounds.push_back(cat(column, " >= ", literal(*start)));
  if (end) bounds.push_back(cat(column, " < ", literal(*end)));
  return bounds.empty() ? from : subquery(data, from, cat("where ", join(bounds, " and ")), "et_filter");
}

Value event_time_record(const std::optional<EventTimeFilter>& filter) {
  if (!filter) return {};
  const auto moment = [](std::optional<Instant> at) { return at ? make_utc_datetime(*at) : Value(); };
  return make_record("EventTimeFilter", Value::dict({{"field_name", filter->field},
                                                     {"start", moment(filter->start)},
                                                     {"end", moment(filter->end)}}));
}

bool has_type(const Data& data, std::span<const std::string_view> types) {
  return data.type && std::ranges::find(types, *data.type) != types.end();
}

Value type_list(std::span<const std::string_view> types) {
  return Value::tuple(List(types.begin(), types.end()));
}

}  // namespace

std::string RelationData::render() const {
  if (external) return *external;
  std::string out;
  bool first = true;
  for (size_t part = 0; part < path.size(); ++part) {
    const std::optional<std::string>& name = path[part];
    if (!included[part] || !name) continue;
    if (!std::exchange(first, false)) out += '.';
    out += quoted[part] ? rules->quotes.around(*name) : *name;
  }
  if (information_schema_view && !information_schema_view->empty())
    append(out, '.', *information_schema_view);
  return rules->renders_lower_case && !information_schema_view ? to_lower(out) : out;
}

std::string RelationData::str() const {
  return type == "function" ? render() : filtered(*this, limited(*this));
}

std::span<const Method<Relation>> Relation::methods() {
  static constexpr Method<Relation> kMethods[] = {
      {"render", [](Relation& self, const Args&) { return Value(self.data_.render()); }},
      {"incorporate", [](Relation& self, const Args& args) { return changed(self.data_, args.keywords); }},
      {"include", [](Relation& self,
                     const Args& args) { return with_policy(self.data_, &Data::included, "include", args); }},
      {"quote", [](Relation& self,
                   const Args& args) { return with_policy(self.data_, &Data::quoted, "quote", args); }},
      {"get", get},
      {"without_identifier", without_identifier},
      {"replace_path", replace_path},
      {"replace", [](Relation& self, const Args& args) { return changed(self.data_, args.keywords); }},
      {"information_schema", information_schema},
      {"information_schema_only", information_schema},
      {"matches", matches},
      {"to_dict", to_dict},
      {"quoted",
       [](Relation& self, const Args& args) {
         return Value(self.data_.rules->quotes.around(args.required(0, "identifier").str()));
       }},
      {"render_limited", [](Relation& self, const Args&) { return Value(limited(self.data_)); }},
      {"render_event_time_filtered",
       [](Relation& self, const Args& args) {
         return Value(filtered(self.data_, args.optional(0, "rendered").string_or(self.data_.render())));
       }},
      {"get_function_config", function_config},
      {"get_function_macro_name",
       [](Relation&, const Args& args) {
         const Value& config = args.required(0, "config");
         return Value(cat(field_of(config, "type").str(), "_function_", field_of(config, "language").str()));
       }},
  };
  return kMethods;
}

bool Relation::has_method(std::string_view name) const {
  const auto named = [&](const auto& method) { return method.name == name; };
  return WithMethods::has_method(name) || std::ranges::any_of(data_.rules->own_methods, named) ||
         std::ranges::any_of(RelationClass::methods(), named);
}

std::optional<Value> Relation::call_method(std::string_view name, const Args& args) {
  for (const Method<Relation>& method : data_.rules->own_methods) {
    if (method.name == name) return method.body(*this, args);
  }
  if (std::optional<Value> result = WithMethods::call_method(name, args)) return result;
  return RelationClass(blank_relation(*data_.rules)).call_method(name, args);
}

std::string_view Relation::type_name() const {
  return data_.information_schema_view ? "InformationSchema" : data_.rules->class_name;
}

std::string Relation::repr() const { return cat('<', type_name(), ' ', data_.render(), '>'); }

std::optional<Value> Relation::attribute(std::string_view name) {
  for (const RelationAttribute& own : data_.rules->own_attributes) {
    if (own.name == name) return own.read(data_);
  }
  if (is_own_field(data_, name)) return data_.own[name];
  if (name == "identifier" || name == "name" || name == "table") return data_.identifier();
  if (name == "schema") return data_.schema();
  if (name == "database") return data_.database();
  if (name == "type") return data_.type;
  if (name.starts_with("is_")) {
    const RelationType* type = find_type(*data_.rules, &RelationType::test, name);
    return type == nullptr ? std::nullopt : std::optional<Value>(data_.type == type->name);
  }
  if (name == "can_be_renamed") return has_type(data_, data_.rules->renameable_types);
  if (name == "can_be_replaced") return has_type(data_, data_.rules->replaceable_types);
  if (name == "renameable_relations") return type_list(data_.rules->renameable_types);
  if (name == "replaceable_relations") return type_list(data_.rules->replaceable_types);
  if (name == "path") return parts_record("Path", data_.path);
  if (name == "quote_policy") return parts_record("Policy", data_.quoted);
  if (name == "include_policy") return parts_record("Policy", data_.included);
  if (name == "quote_character") return std::string(1, data_.rules->quotes.mark);
  if (name == "dbt_created") return data_.dbt_created;
  if (name == "limit") return data_.limit ? Value(*data_.limit) : Value();
  if (name == "event_time_filter") return event_time_record(data_.event_time);
  if (name == "require_alias") return data_.rules->subquery_needs_alias;
  if (name == "external") return data_.external;
  if (name == "catalog") return Value();
  if (name == "information_schema_view" && data_.information_schema_view) {
    return data_.information_schema_view->empty() ? Value() : Value(data_.information_schema_view);
  }
  return type_constant(*data_.rules, name);
}

std::optional<Value> Relation::item(const Value& key) { return attribute(key.str()); }

bool Relation::equals(const Value& other) const {
  const Relation* relation = other.object_if<Relation>();
  return relation != nullptr && relation->data_ == data_;
}

uint64_t Relation::hash() const { return hash_bytes(data_.render()); }

RelationData blank_relation(const RelationRules& rules) {
  return {.rules = &rules, .quoted = rules.quoted, .included = {rules.has_databases, true, true}};
}

Value make_relation(RelationData data) {
  const std::string database = data.database().value_or("");
  if (!data.rules->has_databases && !database.empty() && data.schema() != database &&
      !data.information_schema_view) {
    throw Error(ErrorKind::kRuntime,
                cat("This warehouse has schemas but no databases, so a relation cannot be in '", database,
                    "'. Remove that setting."));
  }
  const size_t limit = data.rules->max_name_length;
  const std::optional<std::string>& name = data.identifier();
  if (limit != 0 && data.type && name && name->size() > limit) {
    throw Error(ErrorKind::kRuntime, cat("Relation name '", *name, "' is longer than ", limit,
                                         count_code_points(*name) > limit ? " characters" : " bytes"));
  }
  return make_object<Relation>(std::move(data));
}

const RelationData& relation_data(const Value& relation) {
  if (const Relation* found = relation.object_if<Relation>()) return found->data();
  throw Error(cat("Expected a relation, got ",
                  relation.is_undefined() ? "an undefined value" : relation.repr(), "."));
}

Value make_relation_class(RelationData blank) { return make_object<RelationClass>(std::move(blank)); }

void apply_policy(const Value& policy, std::array<bool, 3>& parts) {
  if (policy.is_missing()) return;
  for (size_t part = 0; part < kParts.size(); ++part) {
    if (const Value flag = field_of(policy, kParts[part]); !flag.is_missing()) parts[part] = flag.truthy();
  }
}

Value policy_dict(const std::array<bool, 3>& parts) { return parts_dict(parts); }

void refuse_approximate_match(const RelationData& wanted, const RelationData& found) {
  throw Error(cat("Looking for ", wanted.render(), " found only an approximate match, ", found.render(),
                  ", which differs in case. Rename or drop it, or use its exact name."));
}

std::string ephemeral_cte_name(std::string_view identifier) { return cat("__dbt__cte__", identifier); }

Value make_ephemeral_relation(RelationData model) {
  return make_relation(
      {.rules = model.rules,
       .path = {std::nullopt, std::nullopt, ephemeral_cte_name(model.identifier().value_or(""))},
       .quoted = {model.rules->quoted[0], model.rules->quoted[1], false},
       .included = model.included,
       .type = "cte",
       .limit = model.limit,
       .event_time = std::move(model.event_time)});
}

}  // namespace plait
