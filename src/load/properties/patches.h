#pragma once

#include <deque>

#include "load/properties/property_file.h"

// The entries of property files that describe a node from an SQL, Python or CSV file.
namespace plait {

struct Patch {
  struct Target {
    Draft* draft = nullptr;
    std::optional<size_t> version;  // An index into `versions`.
  };

  const Entry* entry = nullptr;
  Value properties;  // In the shape node_properties.
  std::vector<Target> targets;
  // Where the target is another package's, its tests still belong to this disabled namesake of its own.
  const Node* displaced = nullptr;
};

bool is_patch(const Entry& entry);

// Checks the entry, and moves settings from their old places into `config`.
Value read_patch_properties(Loading& loading, const Entry& entry);

// A snapshot that an entry declares with `relation`.
Draft declare_snapshot(Loading& loading, const Entry& entry);

// Finds the nodes that entries describe. From one thread only.
class PatchMatcher {
 public:
  PatchMatcher(Loading& loading, const std::vector<Draft*>& drafts);

  void match(Patch& patch);

 private:
  std::vector<Draft*> find(const Entry& entry, std::string_view name) const;
  void match_versions(Patch& patch);
  void absorb_overloads(Patch& patch);
  void claim(Patch& patch, Patch::Target target);
  void warn_of_no_node(const Entry& entry, std::string_view name) const;

  Loading& loading_;
  StringMap<std::vector<Draft*>> by_name_;
};

// Applies it, and adds the tests, semantic models and metrics that it declares to `made`.
void apply_patch(Loading& loading, const Patch& patch, std::vector<Draft>& made);

void apply_macro_patch(Loading& loading, const Entry& entry);

}  // namespace plait
