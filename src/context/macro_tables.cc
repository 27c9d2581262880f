#include "context/macro_tables.h"

#include <ranges>

#include "context/mapping_object.h"
#include "context/render_context.h"

namespace plait {
namespace {

class PackageNamespace final : public MappingObject {
 public:
  explicit PackageNamespace(const Dict& macros) : macros_(macros) {}

  std::string_view type_name() const override { return "MacroNamespace"; }
  std::optional<size_t> length() const override { return macros_.size(); }
  std::optional<List> iterate() override { return keys_of(macros_); }
  std::optional<Value> item(const Value& key) override {
    const Value* macro = key.is_string() ? macros_.lookup(key) : nullptr;
    if (macro == nullptr) return std::nullopt;
    return RenderContext::current().in_effect(*macro);
  }

 private:
  const Dict& macros_;
};

}  // namespace

MacroTables::MacroTables(const Configuration& configuration, const MacroIndex& index, Strings adapter_types)
    : index_(index),
      root_(configuration.root().name),
      prefixes_(std::move(adapter_types)),
      built_ins_prefer_overrides_(configuration.behavior("builtin_macros_prefer_overrides")) {
  prefixes_.emplace_back("default");
  for (std::string& prefix : prefixes_) prefix += "__";
  macros_.reserve(index.all.size());
  for (const MacroNode& macro : index.all) {
    macros_.emplace_back(macro.name, macro.code, macro.id);
    packages_[macro.package_name].macros.set(macro.name, value(macro.id));
  }
  for (const std::string& name : std::views::reverse(index.built_in_packages)) {
    built_in_.macros.update(packages_[name].macros);
  }
  visible_.macros.update(built_in_.macros);
  add_namespaces();
  if (const Package* root = find_namespace(root_)) visible_.macros.update(root->macros);

  for (auto& [name, package] : packages_) index_implementations(package);
  index_implementations(built_in_);
  index_implementations(visible_);
  add_search_orders(configuration);
}

MacroTables::~MacroTables() = default;

void MacroTables::index_implementations(Package& package) const {
  for (const std::string& prefix : std::views::reverse(prefixes_)) {
    for (const auto& [key, macro] : package.macros) {
      const std::string_view name = key.as_string();
      if (name.starts_with(prefix)) package.implementations.set(name.substr(prefix.size()), macro);
    }
  }
}

void MacroTables::add_namespaces() {
  const auto add = [&](std::string_view name, const Package& package) {
    namespaces_.push_back(std::make_unique<PackageNamespace>(package.macros));
    namespaces_.back()->immortal = true;
    visible_.macros.set(name, Value(namespaces_.back().get()));
  };
  add("dbt", built_in_);
  for (const auto& [name, package] : packages_) {
    if (!includes(index_.built_in_packages, name)) add(name, package);
  }
}

void MacroTables::add_search_orders(const Configuration& configuration) {
  for (const std::string& name : index_.built_in_packages) search_orders_[name].names = {root_, name};
  for (const Project& project : configuration.projects) {
    search_orders_[project.name].names = {root_, project.name};
  }
  for (const Value& entry : std::views::reverse(configuration.root().settings["dispatch"].items())) {
    Strings order = entry["search_order"].strings();
    if (!order.empty()) search_orders_[entry["macro_namespace"].string_or()].names = std::move(order);
  }
  for (auto& [name, order] : search_orders_) {
    for (const std::string& package_name : order.names) {
      if (const Package* package = find_namespace(package_name)) order.packages.push_back(package);
    }
  }
}

const MacroTables::Package* MacroTables::find_namespace(std::string_view name) const {
  if (name == "dbt") return &built_in_;
  const auto found = packages_.find(name);
  return found == packages_.end() || includes(index_.built_in_packages, name) ? nullptr : &found->second;
}

const MacroNode* MacroTables::node_of(const Value* macro) const {
  if (macro == nullptr || !macro->is_object()) return nullptr;
  const std::optional<uint32_t> id = jinja::macro_id(macro->as_object());
  return id && *id < index_.all.size() ? &index_.all[*id] : nullptr;
}

const MacroTables::Package* MacroTables::own_macros(std::string_view package) const {
  if (package == root_ || (built_ins_prefer_overrides_ && includes(index_.built_in_packages, package))) {
    return nullptr;
  }
  const auto found = packages_.find(package);
  return found == packages_.end() ? nullptr : &found->second;
}

const Value* MacroTables::find(const Value& name, const Package* own) const {
  const Value* found = own != nullptr ? own->macros.lookup(name) : nullptr;
  return found != nullptr ? found : visible_.macros.lookup(name);
}

List MacroTables::names(const Package* own) const {
  Dict all = visible_.macros;
  if (own != nullptr) all.update(own->macros);
  return keys_of(all);
}

const Value* MacroTables::dispatch(const Value& name, const Value& macro_namespace,
                                   const Package* own) const {
  const auto order =
      macro_namespace.is_string() ? search_orders_.find(macro_namespace.as_string()) : search_orders_.end();
  if (order != search_orders_.end()) {
    for (const Package* package : order->second.packages) {
      if (const Value* found = package->implementations.lookup(name)) return found;
    }
    return nullptr;
  }
  if (own == nullptr || own->implementations.lookup(name) == nullptr) {
    return visible_.implementations.lookup(name);
  }
  // Without a namespace the prefix counts for more than the package.
  for (const std::string& prefix : prefixes_) {
    if (const Value* found = find(cat(prefix, name.as_string()), own)) return found;
  }
  return nullptr;
}

Strings MacroTables::dispatch_candidates(std::string_view name, const Value& macro_namespace) const {
  const auto order = search_orders_.find(macro_namespace.string_or());
  Strings candidates;
  for (const std::string& package : order == search_orders_.end() ? Strings{""} : order->second.names) {
    for (const std::string& prefix : prefixes_) {
      candidates.push_back(cat('\'', package, package.empty() ? "" : ".", prefix, name, '\''));
    }
  }
  return candidates;
}

}  // namespace plait
