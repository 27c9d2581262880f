#pragma once

#include "adapter/duckdb/profile.h"
#include "adapter/warehouse.h"
#include "engine/duckdb/database.h"

namespace plait {

class DuckAdapter : public Warehouse {
 public:
  DuckAdapter(const AdapterSettings& settings, DuckProfile profile);

  Value target() const override { return profile_.target.deep_copy(); }
  Value make_source_relation(const RelationName& name, const Value& source) const override;
  std::unique_ptr<Connection> connect() override;
  void connection_released() override;
  bool uses_transactions() const override { return !profile_.target["disable_transactions"].truthy(); }
  std::string_view tolerate_failure_sql() const override;
  std::string foreign_key_target(std::string_view relation) const override;
  void expect_python_models() override { opener_ = DuckDatabase::Opener::kPython; }
  std::optional<PythonFailure> run_python(Session& session, const PythonJob& job) override;

  const DuckProfile& profile() const { return profile_; }

 private:
  DuckDatabase& database();

  DuckProfile profile_;
  DuckDatabase::Opener opener_ = DuckDatabase::Opener::kNative;
  std::mutex database_mutex_;
  std::unique_ptr<DuckDatabase> database_;
  std::optional<Error> open_failure_;
};

std::span<const AdapterMethod> duck_methods();

}  // namespace plait
