#pragma once

#include "run/publish/workbench.h"

namespace plait {

// Makes one new version of a slot in a hidden schema, from whatever the session is told to do to the node's
// relation. Until open(), that relation is the base version, which is only read.
//
// A table that gathers rows starts as a view of its base. The built-in strategies then write to a RowPatch
// under that view; any other write first turns the view into a copy.
class NodeBuild final : public Redirection {
 public:
  struct Options {
    bool continues = false;  // From the rows of the base.
    bool may_patch = false;
    bool is_built_in = false;  // Its materialization, whose working tables are known by their names.
    std::function<bool(const Slot&)> has_ended;  // Whether this apply will do no more to another slot.
  };

  NodeBuild(Workbench& bench, Slot& slot, Session& session, Options options);

  bool is_open() const { return !home_.empty(); }
  void forget_base() { options_.continues = options_.may_patch = false; }  // Before open().
  void open();
  const std::string& home() const { return home_; }
  // Code that was rendered before open(), to run after it.
  std::string reading_the_base(std::string_view code);
  // A relation's form, and a view's definition, are left to be read from the catalog.
  NodeVersion finish();
  // Whether its table has the same rows as the base, but for these columns.
  bool has_rows_of_base(const Strings& ignored) const;
  const std::set<NodeId>& amended() const { return amended_; }  // Other nodes whose tables it wrote to.
  std::string in_published_terms(std::string message) const;

  std::string statement(std::string_view sql) override;
  std::string code(std::string rendered) override;
  Value names() override;

 private:
  std::optional<std::string> schema_for(const Mention& mention) override;
  std::optional<Use> use_of_own(std::string_view sql);
  Place own() const { return storage_->place(home_, slot_.place.name); }
  std::string patched_so_far() const;
  void show_patch();
  void copy_whole();
  void start_patch(Strings key);
  Value patch_target(const Args& args);

  Slot& slot_;
  Session& session_;
  Options options_;
  const std::unique_ptr<Storage> storage_;
  std::string home_;
  NodeVersion version_;
  std::set<NodeId> amended_;
  bool is_view_ = false;
  std::optional<RowPatch> patch_;
};

// Of a table that a materialization makes for its own use.
bool is_working_name(std::string_view name);
// Whether the project keeps plait's own SQL for the strategies, so that the rows which they touch are known.
bool has_built_in_strategies(const Manifest& manifest);

}  // namespace plait
