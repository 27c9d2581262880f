#pragma once

#include "context/services.h"
#include "state/store/storage.h"

namespace plait {

// The table that holds a project's State: in the target's database, or in that of the output which the
// profile's `state` names. For one thread at a time.
class Store {
 public:
  Store(const Services& services, const Storage& target);
  ~Store();

  size_t earlier_publications() const { return keep_; }  // How many `rollback` can return to.

  // Waits for any other command that has the lease, which lasts as long as the target's session.
  void take_lease();
  State load();
  bool has_written() const { return has_written_; }

  // Runs `change` in a transaction of the target. Whenever the process dies, either that and `state`, as
  // `change` left it, have both taken effect, or neither has.
  void commit(State& state, const std::function<void()>& change);
  // For a change of the state alone. Writes nothing if it is as it was loaded.
  void save(const State& state);
  // Makes a hidden schema, and notes it first. The rest of the state stays as it is stored.
  void add_schema(State& state, const std::string& schema);

 private:
  struct Elsewhere;

  const Storage& holder() const;
  Strings statements_for(const StateRows& rows) const;
  void write(StateRows rows);
  void note_stored(StateRows rows);
  bool is_unsettled() const;  // A commit elsewhere was cut short.
  void commit_elsewhere(State& state, const std::function<void()>& change);

  const Storage& target_;
  std::unique_ptr<Elsewhere> elsewhere_;
  std::string schema_;
  std::string scope_;
  size_t keep_ = 3;
  bool exists_ = false;
  bool has_lease_ = false;
  bool has_written_ = false;
  StateRows stored_;
  std::optional<State> loaded_;  // What `stored_` means, until that changes.
};

// A name for a hidden schema that stands in for `schema`. Another token gives another name.
std::string hidden_schema(std::string_view schema, std::string_view token);
std::string random_token();

}  // namespace plait
