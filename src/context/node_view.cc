#include "context/node_view.h"

#include "adapter/adapter.h"
#include "context/mapping_object.h"
#include "jinja/python/members.h"
#include "jinja/python/text_enum.h"

namespace plait {
namespace {

// The fields that scans of the graph and the naming macros read for every node.
std::optional<Value> direct_field(const Node& node, std::string_view name) {
  if (name == "name") return node.name;
  if (name == "resource_type") return resource_type_name(node.type);
  if (name == "unique_id") return node.unique_id;
  if (name == "package_name") return node.package_name;
  return std::nullopt;
}

bool is_dict_method(std::string_view name) {
  for (const std::string_view method :
       {"get", "items", "keys", "values", "update", "copy", "pop", "popitem", "setdefault", "clear"}) {
    if (name == method) return true;
  }
  return false;
}

// The `config` of a node that is an object, not a dict: a setting that it lacks is None.
class ConfigObject final : public Object {
 public:
  explicit ConfigObject(Value settings) : settings_(std::move(settings)) {}

  std::string_view type_name() const override { return "NodeConfig"; }
  std::string repr() const override { return settings_.repr(); }
  std::optional<Value> item(const Value& key) override {
    const std::string name = key.str();
    return settings_[name == "pre_hook" || name == "post_hook" ? replace_all(name, "_", "-") : name];
  }
  bool is_mapping() const override { return true; }
  std::optional<size_t> length() const override { return settings_.entries().size(); }
  std::optional<List> iterate() override { return keys_of(settings_.entries()); }
  bool contains(const Value& key) override { return settings_.entries().lookup(key) != nullptr; }
  std::optional<Value> to_data() const override { return settings_; }

  bool has_method(std::string_view name) const override {
    return is_dict_method(name) || name == "to_dict" || name == "meta_get";
  }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (name == "to_dict") return settings_.deep_copy();
    if (name == "meta_get") return jinja::call_member(settings_["meta"], "get", args);
    return jinja::call_member(settings_, name, args);
  }

 private:
  Value settings_;
};

}  // namespace

const Value& NodeView::whole() const {
  was_read_ = true;
  if (whole_.is_dict()) return whole_;
  whole_ = node_to_value(manifest_, *node_, compiled_, shape());
  translate_types(whole_["columns"]);
  Dict& entries = whole_.as_dict();
  if (role_ == Role::kModel && entries.contains("compiled_code")) {
    entries.set("compiled_sql", entries["compiled_code"]);
  }
  entries.update(fields_);
  return whole_;
}

void NodeView::set(std::string_view name, Value value) {
  (whole_.is_dict() ? whole_.as_dict() : fields_).set(name, std::move(value));
}

std::optional<Value> NodeView::field(std::string_view name) {
  was_read_ = true;
  if (const Value* known = (whole_.is_dict() ? whole_.as_dict() : fields_).find(name)) return *known;
  if (whole_.is_dict()) return std::nullopt;
  if (std::optional<Value> direct = direct_field(*node_, name)) return direct;
  if (name == "version" && !node_->details.entries().contains(name)) return std::nullopt;
  if (name == "compiled_sql" && role_ == Role::kModel) return field("compiled_code");
  std::optional<Value> made = node_field(manifest_, *node_, compiled_, shape(), name);
  if (!made) return std::nullopt;
  if (name == "columns") translate_types(*made);
  if (made->is_dict() || made->is_list()) fields_.set(name, *made);
  return made;
}

void NodeView::translate_types(const Value& columns) const {
  if (adapter_ == nullptr || node_->type == ResourceType::kSeed || node_->type > ResourceType::kFunction ||
      node_->config["contract"]["alias_types"] == Value(false)) {
    return;
  }
  for (const auto& [name, column] : columns.entries()) {
    Value* type = column.as_dict().find("data_type");
    if (type == nullptr || !type->is_string()) continue;
    const Value api = adapter_->api();
    *type = jinja::call_member(api["Column"], "translate_type", {{type, 1}, {}}).value_or(*type);
  }
}

std::optional<Value> NodeView::attribute(std::string_view name) {
  if (role_ != Role::kObject) return std::nullopt;
  was_read_ = true;
  if (name == "config") return make_object<ConfigObject>(field(name).value_or(Value::dict()));
  if (name == "resource_type") {
    const bool is_unit_test = node_->type == ResourceType::kUnitTest;
    return jinja::text_enum(resource_type_name(node_->type), is_unit_test ? "Unit" : "");
  }
  if (name == "is_relational") return node_->is_refable() || !node_->relation_name.empty();
  if (name == "is_refable") return node_->is_refable();
  if (name == "file_id") return cat(node_->package_name, "://", node_->original_file_path);
  if (name == "should_store_failures")
    return node_->type == ResourceType::kTest && !node_->relation_name.empty();
  if (name == "test_node_type" && node_->type == ResourceType::kTest) {
    return node_->is_generic_test() ? "generic" : "singular";
  }
  if (name == "identifier") return node_->alias;
  if (name == "search_name") {
    const Value& version = node_->details["version"];
    if (node_->type == ResourceType::kSource)
      return cat(node_->details["source_name"].str(), ".", node_->name);
    return version.is_none() ? node_->name : cat(node_->name, ".v", version.str());
  }
  if (name == "is_ephemeral") return node_->is_ephemeral();
  if (name == "is_versioned") return !node_->details["version"].is_none();
  if (name == "is_latest_version") return !node_->details["version"].is_none() && node_->is_latest_version();
  return std::nullopt;
}

bool NodeView::has_method(std::string_view name) const {
  return is_dict_method(name) ||
         (role_ == Role::kObject && (name == "to_dict" || name == "get_materialization"));
}

std::optional<Value> NodeView::call_method(std::string_view name, const Args& args) {
  if (!has_method(name)) return std::nullopt;
  if (name == "to_dict") return whole().deep_copy();
  if (name == "get_materialization") return node_->materialized();
  if (name != "get") return jinja::call_member(whole(), name, args);
  std::optional<Value> found = item(args.required(0, "key"));
  return found ? std::move(*found) : args.optional(1, "default");
}

std::optional<Value> NodeView::item(const Value& key) {
  return key.is_string() ? field(key.as_string()) : std::nullopt;
}

std::optional<List> NodeView::iterate() { return keys_of(whole().entries()); }

bool NodeView::equals(const Value& other) const {
  const NodeView* view = other.object_if<NodeView>();
  if (view == nullptr) return other.is_dict() && whole() == other;
  return view == this || (view->node_ == node_ && whole() == view->whole());
}

Value make_node_object(const Manifest& manifest, const Node& node, const CompiledNode* compiled) {
  return make_object<NodeView>(manifest, node, compiled, NodeView::Role::kObject);
}

}  // namespace plait
