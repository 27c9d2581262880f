#include "adapter/warehouse.h"

#include <unistd.h>

#include "adapter/record.h"
#include "base/interrupt.h"

namespace plait {
namespace {

constexpr BehaviorFlag kSharedFlags[] = {
    {"require_batched_execution_for_custom_microbatch_strategy"},
    {"enable_truthy_nulls_equals_macro"},
};

class FlagSetting final : public Object {
 public:
  explicit FlagSetting(bool on) : on_(on) {}
  std::string_view type_name() const override { return "BehaviorFlagRendered"; }
  bool truthy() const override { return on_; }
  std::optional<Value> attribute(std::string_view name) override {
    return name == "no_warn" || name == "setting" ? std::optional<Value>(on_) : std::nullopt;
  }

 private:
  bool on_;
};

}  // namespace

Warehouse::Warehouse(const WarehouseTraits& traits, const Value& quoting, std::string database,
                     std::string schema)
    : traits_(traits),
      blank_(blank_relation(traits.relations)),
      database_(std::move(database)),
      schema_(std::move(schema)) {
  apply_policy(traits.project.without_aliases(quoting), blank_.quoted);
  api_ =
      Value::dict({{"Relation", make_relation_class(blank_)}, {"Column", make_column_class(traits.columns)}});
  for (const auto methods : {traits.own_methods, statement_methods(), catalog_methods(), config_methods()}) {
    for (const AdapterMethod& method : methods) methods_.emplace(method.name, &method);
  }
}

std::string Warehouse::quote(std::string_view identifier) const {
  return traits_.columns.quotes.around_column(identifier);
}

RelationData Warehouse::relation(const RelationName& name) const {
  RelationData data = blank_;
  data.path = {name.database, name.schema, name.identifier};
  apply_policy(name.quoting, data.quoted);
  return data;
}

const AdapterMethod* Warehouse::find_method(std::string_view name) const {
  const auto found = methods_.find(name);
  return found != methods_.end() ? found->second : nullptr;
}

bool Warehouse::behavior_flag(const BehaviorFlag& flag) const {
  const Value& given = flags_[flag.name];
  return given.is_none() ? flag.by_default : given.truthy();
}

Value Warehouse::behavior() const {
  Dict settings;
  for (const auto flags : {std::span<const BehaviorFlag>(kSharedFlags), traits_.behavior_flags}) {
    for (const BehaviorFlag& flag : flags)
      settings.set(flag.name, make_object<FlagSetting>(behavior_flag(flag)));
  }
  return make_record("Behavior", std::move(settings));
}

AdapterListener& Warehouse::listener() const {
  static AdapterListener deaf;
  return listener_ != nullptr ? *listener_ : deaf;
}

void Warehouse::warn_once(const std::string& message) {
  {
    const std::lock_guard lock(warned_mutex_);
    if (!warned_.insert(message).second) return;
  }
  listener().warn(make_warning("AdapterEventWarning", message));
}

std::string Warehouse::folded(const RelationData& relation, RelationData::Part part) const {
  const std::string name = relation.path[part].value_or("");
  if (traits_.folds_to_upper && !relation.quoted[part]) return to_upper(name);
  return traits_.ignores_identifier_case || !relation.quoted[part] ? to_lower(name) : name;
}

CachedSchema& Warehouse::cached_schema(const RelationData& relation) {
  return cache_.schema(to_lower(relation.database().value_or(database_)),
                       folded(relation, RelationData::kSchema));
}

void pause_before_retry(int64_t seconds) {
  for (int64_t tenth = 0; tenth < seconds * 10 && !interrupted(); ++tenth) usleep(100'000);
  throw_if_interrupted();
}

}  // namespace plait
