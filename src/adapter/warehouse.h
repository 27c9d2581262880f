#pragma once

#include "adapter/column.h"
#include "adapter/connection_pool.h"
#include "adapter/methods.h"
#include "adapter/relation.h"
#include "adapter/relation_cache.h"
#include "adapter/seed/load.h"

namespace plait {

struct BehaviorFlag {
  std::string_view name;
  bool by_default = false;
};

struct ConstraintRules {
  std::span<const std::string_view> unsupported;  // Types that are left out of a table's definition.
  std::string_view key_suffix;                    // After a primary or foreign key.
};

// What is data about a warehouse. Instances are static.
struct WarehouseTraits {
  std::string_view type;
  bool ignores_identifier_case = false;
  ProjectRules project;
  RelationRules relations;
  ColumnRules columns;
  LoadRules loading;
  ConstraintRules constraints;
  std::span<const BehaviorFlag> behavior_flags;
  std::span<const AdapterMethod> own_methods;
  bool folds_to_upper = false;  // Names without quotes. Only the relation cache asks.
};

// What all adapters share. Each warehouse's folder has a subclass.
class Warehouse : public Adapter {
 public:
  Warehouse(const WarehouseTraits& traits, const Value& quoting, std::string database, std::string schema);

  std::string_view type() const final { return traits_.type; }
  const ProjectRules& project_rules() const final { return traits_.project; }
  const std::string& default_database() const final { return database_; }
  const std::string& default_schema() const final { return schema_; }
  bool ignores_identifier_case() const final { return traits_.ignores_identifier_case; }
  std::string quote(std::string_view identifier) const final;
  Value default_quoting() const final { return policy_dict(traits_.relations.quoted); }
  Value quoting() const final { return policy_dict(blank_.quoted); }
  Value make_relation(const RelationName& name) const final { return plait::make_relation(relation(name)); }
  std::string render_relation(const RelationName& name) const final { return relation(name).render(); }
  Value make_source_relation(const RelationName& name, const Value& /*source*/) const override {
    return make_relation(name);
  }
  Value api() const final { return api_; }
  void set_listener(AdapterListener* listener) final { listener_ = listener; }
  void set_behavior_flags(const Value& flags) final { flags_ = flags; }
  void cancel_all() final { pool_.cancel_all(); }
  Warehouse& warehouse() final { return *this; }

  virtual std::unique_ptr<Connection> connect() = 0;
  virtual void connection_released() {}
  virtual bool uses_transactions() const = 0;
  virtual void lock_relation(Session& /*session*/, const RelationData& /*relation*/) {}
  // A cached relation, or None if it turns out to be gone.
  virtual Value confirm_cached(Session& /*session*/, Value relation) { return relation; }
  // The statement that lets an open transaction outlive the next failed lookup, where one is needed.
  virtual std::string_view tolerate_failure_sql() const { return {}; }
  virtual std::string foreign_key_target(std::string_view relation) const { return std::string(relation); }

  const WarehouseTraits& traits() const { return traits_; }
  RelationData relation(const RelationName& name) const;
  const AdapterMethod* find_method(std::string_view name) const;
  Value behavior() const;
  bool behavior_flag(const BehaviorFlag& flag) const;
  AdapterListener& listener() const;
  void warn_once(const std::string& message);

  ConnectionPool& pool() { return pool_; }
  NamedLocks& locks() { return locks_; }
  CachedSchema& cached_schema(const RelationData& relation);
  void forget_relations() { cache_.clear(); }
  // The part's name as the engine compares it.
  std::string folded(const RelationData& relation, RelationData::Part part) const;

 private:
  const WarehouseTraits& traits_;
  RelationData blank_;
  std::string database_;
  std::string schema_;
  Value api_;
  Value flags_;
  StringMap<const AdapterMethod*> methods_;
  AdapterListener* listener_ = nullptr;
  std::mutex warned_mutex_;
  StringSet warned_;
  ConnectionPool pool_;
  NamedLocks locks_;
  RelationCache cache_;
};

// Sleeps, but not past Ctrl-C.
void pause_before_retry(int64_t seconds);

}  // namespace plait
