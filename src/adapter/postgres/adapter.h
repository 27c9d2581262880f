#pragma once

#include <atomic>

#include "adapter/postgres/profile.h"
#include "adapter/warehouse.h"

namespace plait {

class PostgresAdapter final : public Warehouse {
 public:
  PostgresAdapter(const AdapterSettings& settings, PostgresProfile profile);
  ~PostgresAdapter() override { pool().close_idle(); }

  Value target() const override { return profile_.target.deep_copy(); }
  std::unique_ptr<Connection> connect() override;
  bool uses_transactions() const override;
  void lock_relation(Session& session, const RelationData& relation) override;
  Value confirm_cached(Session& session, Value relation) override;

 private:
  void update_cache(const RelationData& relation, const Value& type);

  PostgresProfile profile_;
  std::atomic<bool> cascaded_ = false;  // A DROP has taken other objects with it, perhaps cached views.
};

}  // namespace plait
