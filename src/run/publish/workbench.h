#pragma once

#include <deque>
#include <mutex>

#include "adapter/redirect.h"
#include "run/publish/mentions.h"
#include "run/publish/site.h"

namespace plait {

Value in_schema(const Value& relation, const std::string& schema);

// A node's part in one apply.
struct Slot {
  const Node* node = nullptr;
  Place place;
  const NodeVersion* base = nullptr;  // What it has so far, or null.

  // These are the Workbench's to change.
  const NodeVersion* chosen = nullptr;
  std::string location;  // The schema in which `chosen` can be read.
  bool settled = false;
  bool writes_elsewhere = false;  // Its build changes another node's table, so it is never reused.
  bool restaged = false;          // Its published view would show other rows than this apply's.
};

// Which version each name means while one apply builds. Any number of threads may use it.
class Workbench {
 public:
  Workbench(Site& site, std::string environment);

  Site& site() const { return site_; }
  const std::string& environment() const { return environment_; }

  std::vector<Slot>& slots() { return slots_; }
  Slot* slot_of(const Node& node);  // Null for one that has no versions, such as a source.
  Slot* find(const Mention& mention);
  const std::vector<const NodeVersion*>& versions_of(const Slot& slot) const;
  std::string location_of(const Slot& slot) const;
  bool is_settled(const Slot& slot) const;

  // The hidden schema in which this apply builds what belongs in `schema`.
  std::string home_of(const std::string& schema) const { return hidden_schema(schema, token_); }
  std::string make_home(const std::string& schema) { return make_schema(home_of(schema)); }
  Strings homes() const { return {homes_.begin(), homes_.end()}; }

  // The relations that are not what the engine's catalog has under their names, each with its location.
  std::vector<Displaced> stand_ins() const;
  const std::string& published_schema(const std::string& schema) const;
  // With production's schemas for hidden ones and the environment's, in quotes too.
  std::string as_published(std::string sql) const;
  std::string as_published_definition(std::string_view sql) const;

  void reuse(Slot& slot, const NodeVersion& version, Session& session);
  void add_built(Slot& slot, NodeVersion version);
  // Gives the slot a table of this apply's own, for another node's hook to write to. False if it has no rows
  // yet.
  bool amend(Slot& slot, Session& session);
  std::deque<NodeVersion>& built() { return built_; }
  // Makes the unselected views that the node reads show what has been chosen above them.
  void settle_parents(const Node& node, const std::function<bool(const Node&)>& is_selected,
                      Session& session);

 private:
  std::optional<std::string_view> publisher_of(const NodeVersion& version) const;
  std::string published_location(const NodeVersion& version) const;
  bool reads_as_published(const NodeVersion& view, std::string_view environment);
  std::string second_home_of(const std::string& schema) const { return hidden_schema(schema, token_ + '2'); }
  std::string make_schema(std::string home);
  void stage(const Slot& slot, const NodeVersion& version, Session& session);
  void settle(Slot& slot, const NodeVersion& version, std::string location, bool restaged);
  void pose_as_table(const Slot& slot, const std::string& location, Session& session) const;

  Site& site_;
  const std::string environment_;
  const std::string token_ = random_token();
  std::vector<Slot> slots_;
  std::vector<Slot*> by_node_;
  StringMap<Slot*> by_key_;
  StringMap<std::vector<const NodeVersion*>> versions_;
  StringMap<std::string> published_schemas_;

  mutable std::mutex mutex_;
  bool has_news_ = false;  // Some name means another relation than the environment has published.
  std::deque<NodeVersion> built_;
  std::mutex homes_mutex_;
  std::set<std::string> homes_;
  std::recursive_mutex settling_;
  std::vector<bool> visited_;
};

// Makes production's names, and those of any version, mean the versions that the bench has chosen. Refuses
// to write to them.
class Redirection : public Redirect {
 public:
  explicit Redirection(Workbench& bench) : bench_(bench) {}
  Redirection(Workbench& bench, Session& session);  // For as long as it lives.
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() override;

  std::string statement(std::string_view sql) override;
  Value relation(const Value& relation) override;
  std::string code(std::string rendered) override;

 protected:
  virtual std::optional<std::string> schema_for(const Mention& mention);
  Workbench& bench() const { return bench_; }

 private:
  Workbench& bench_;
  Session* session_ = nullptr;
};

}  // namespace plait
