#pragma once

#include <array>

#include "adapter/quoting.h"
#include "base/clock.h"
#include "value/object.h"

namespace plait {

// The rows whose `field` is at or after `start` and before `end`.
struct EventTimeFilter {
  std::string field;
  std::optional<Instant> start;
  std::optional<Instant> end;

  bool operator==(const EventTimeFilter&) const = default;
};

class Relation;
struct RelationData;

struct RelationType {
  std::string_view name;
  std::string_view constant;  // Relation.Table
  std::string_view test;      // relation.is_table
};

struct RelationAttribute {
  std::string_view name;
  Value (*read)(const RelationData& relation);
};

// What matches() makes of a name that differs only in case.
enum class NearMatch : uint8_t { kRefused, kDiffers, kMatches };

// What differs between warehouses' relations. Instances are static.
struct RelationRules {
  std::string_view class_name;  // "DuckDBRelation"
  Quotes quotes;
  std::array<bool, 3> quoted = {true, true, true};  // Database, schema and identifier, by default.
  bool has_databases = true;
  bool renders_lower_case = false;
  NearMatch near_match = NearMatch::kRefused;
  // The two sides of an event-time comparison, with {} for the column and for the moment.
  std::string_view time_column = "{}";
  std::string_view time_literal = "'{}'";
  size_t max_name_length = 0;  // 0 for no limit.
  bool subquery_needs_alias = true;
  std::span<const std::string_view> renameable_types;
  std::span<const std::string_view> replaceable_types;
  std::span<const RelationType> own_types;
  std::span<const std::string_view> own_fields;  // Further keywords of create(), kept as attributes.
  // These come before the shared ones of the same name.
  std::span<const RelationAttribute> own_attributes;
  std::span<const Method<Relation>> own_methods;
};

struct RelationData {
  enum Part : uint8_t { kDatabase, kSchema, kIdentifier };

  const RelationRules* rules = nullptr;
  std::array<std::optional<std::string>, 3> path;
  std::array<bool, 3> quoted = {true, true, true};
  std::array<bool, 3> included = {true, true, true};
  std::optional<std::string> type;  // "table", "view", "cte", "materialized_view", "external", ...
  bool dbt_created = false;

  // These change how it prints, to a subquery; render() stays the bare name.
  std::optional<int64_t> limit;  // 0 for --empty.
  std::optional<EventTimeFilter> event_time;

  std::optional<std::string> external;  // Rendered in place of the name.
  // Set, perhaps to "", on what information_schema() gives.
  std::optional<std::string> information_schema_view;

  Value own;  // None, or a dict of the rules' own_fields, which copies share.

  const std::optional<std::string>& database() const { return path[kDatabase]; }
  const std::optional<std::string>& schema() const { return path[kSchema]; }
  const std::optional<std::string>& identifier() const { return path[kIdentifier]; }

  std::string render() const;
  std::string str() const;
  bool operator==(const RelationData&) const = default;
};

// dbt's Relation. It never changes: copy data(), edit the copy and call make_relation().
class Relation final : public WithMethods<Relation> {
 public:
  explicit Relation(RelationData data) : data_(std::move(data)) {}

  const RelationData& data() const { return data_; }

  static std::span<const Method<Relation>> methods();
  std::string_view type_name() const override;
  std::string repr() const override;
  std::string str() const override { return data_.str(); }
  bool truthy() const override { return true; }
  std::optional<Value> attribute(std::string_view name) override;
  bool is_mapping() const override { return true; }
  std::optional<Value> item(const Value& key) override;
  bool contains(const Value& needle) override { return item(needle).has_value(); }
  bool has_method(std::string_view name) const override;
  std::optional<Value> call_method(std::string_view name, const Args& args) override;
  bool equals(const Value& other) const override;
  uint64_t hash() const override;

 private:
  RelationData data_;
};

RelationData blank_relation(const RelationRules& rules);  // No name, and the warehouse's policies.
Value make_relation(RelationData data);
const RelationData& relation_data(const Value& relation);  // Throws for any other value.

// `api.Relation`. Its relations start as `blank`, which has the rules and the project's quoting.
Value make_relation_class(RelationData blank);
// Sets the parts that `policy`, a dict or a relation's policy, gives as true or false.
void apply_policy(const Value& policy, std::array<bool, 3>& parts);
Value policy_dict(const std::array<bool, 3>& parts);
// dbt's refusal to choose when `found` differs from what was `wanted` only in case.
[[noreturn]] void refuse_approximate_match(const RelationData& wanted, const RelationData& found);

std::string ephemeral_cte_name(std::string_view identifier);  // "__dbt__cte__orders"
// What ref() gives for an ephemeral model whose own relation would be `model`. Keeps its limit and filter.
Value make_ephemeral_relation(RelationData model);

}  // namespace plait
