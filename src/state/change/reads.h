#pragma once

#include "state/change/sql/signing.h"
#include "state/change/walk.h"

namespace plait {

// Finds what one node's SQL names, and keeps a list of it.
class Reads final : public Outside {
 public:
  // One table, file or function as a whole.
  struct Input {
    Digest digest;
    std::string label;
    std::shared_ptr<const Settled> parent;  // Null for what plait does not build.
    bool is_own = false;
    std::string doubt;
  };

  Reads(Walk& walk, const Node& node, Session& session);

  Signature table(const Strings& name) override;
  Digest files(std::string_view pattern) override;
  std::optional<Digest> function(const Strings& name) override;
  void explain(Mark mark, std::string cause) override;

  // Whether all that a record lists is as it was then.
  bool are_as_listed(const Value& listed);
  void forget() { inputs_.clear(); }
  Value list() const;
  const std::map<std::string, Input>& inputs() const { return inputs_; }

  bool is_own(const Strings& name) const;
  bool has_read(const Strings& name) const;
  bool follows_writes() const { return follows_writes_; }
  const std::string& cause(Mark mark) const { return mark == kClock ? clock_cause_ : unseen_cause_; }

 private:
  const Input& input(const std::string& key);
  Input find(char kind, const Strings& name);
  Input find_table(const Strings& name, size_t view_depth);
  Input find_node(const Node& node);
  Input find_files(std::string_view pattern);
  Freshness look_through(const TableState& view, size_t view_depth);

  Walk& walk_;
  const Node& node_;
  Session& session_;
  bool follows_writes_ = false;
  std::optional<TableFreshness> own_tables_;  // The walk's answers may be from before those writes.
  std::map<std::string, Input> inputs_;
  std::string clock_cause_;
  std::string unseen_cause_;
};

}  // namespace plait
