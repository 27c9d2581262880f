#include "manifest/selection/select.h"

#include <algorithm>
#include <iterator>

#include "manifest/selection/patterns.h"

namespace plait {
namespace {

using Form = SelectionSpec::Form;
using NodeSet = std::vector<NodeId>;  // Sorted, so that a small set costs little in a large project.

// Orchestrators name thousands of nodes one by one. Past this many, an index is cheaper than scans.
constexpr size_t kScansBeforeIndexing = 4;

void make_set_of(NodeSet& ids) {
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

void add_all(NodeSet& ids, const NodeSet& more) { ids.insert(ids.end(), more.begin(), more.end()); }

NodeSet united(const NodeSet& a, const NodeSet& b) {
  NodeSet both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

NodeSet combine(Form form, std::vector<NodeSet> sets) {
  if (sets.empty()) return {};
  NodeSet result = std::move(sets.front());
  for (const NodeSet& other : std::span(sets).subspan(1)) {
    if (form == Form::kUnion) {
      add_all(result, other);
      continue;
    }
    std::erase_if(result, [&](NodeId id) {
      return std::ranges::binary_search(other, id) == (form == Form::kDifference);
    });
  }
  make_set_of(result);
  return result;
}

class Selection {
 public:
  Selection(const SelectionScope& scope, const SelectionRequest& request)
      : scope_(scope), request_(request), nodes_(scope.manifest.nodes), visited_(nodes_.size()) {}

  NodeSet wanted_of(const SelectionSpec& spec) {
    NodeSet ids = evaluate(spec).chosen;
    std::erase_if(ids, [&](NodeId id) { return !request_.wanted(nodes_[id]); });
    return ids;
  }

  NodeSet wanted_of_selector(const std::string& name) {
    if (includes(open_selectors_, name)) {
      throw Error(
          ErrorKind::kRuntime,
          cat("Selectors refer to each other in a circle: ", join(open_selectors_, " -> "), " -> ", name));
    }
    if (const auto known = selectors_.find(name); known != selectors_.end()) return known->second;
    open_selectors_.push_back(name);
    NodeSet ids =
        wanted_of(parse_definition(scope_.manifest.selectors[name]["definition"], request_.indirect));
    open_selectors_.pop_back();
    return selectors_[name] = std::move(ids);
  }

  [[noreturn]] void refuse_selector(std::string_view name) const {
    Strings names;
    for (const auto& entry : scope_.manifest.selectors.entries()) names.push_back(entry.key.str());
    throw Error(ErrorKind::kRuntime,
                cat("Could not find selector named ", name, " in selectors.yml.", did_you_mean(name, names)));
  }

 private:
  struct Found {
    NodeSet chosen;
    NodeSet waiting;  // Tests that a wider selection may yet bring in.
  };

  Found evaluate(const SelectionSpec& spec) {
    if (spec.form == Form::kCriterion) return evaluate_criterion(spec);
    std::vector<NodeSet> chosen;
    std::vector<NodeSet> reachable;
    for (const SelectionSpec& part : spec.parts) {
      Found found = evaluate(part);
      reachable.push_back(united(found.chosen, found.waiting));
      chosen.push_back(std::move(found.chosen));
    }
    Found found{combine(spec.form, std::move(chosen)), combine(spec.form, std::move(reachable))};
    if (spec.indirect == Indirect::kCautious || spec.indirect == Indirect::kBuildable) {
      admit_covered_tests(found, spec.indirect, false);
    }
    if (found.chosen.empty() && !spec.expected.empty()) warn_of_no_match(spec);
    return found;
  }

  Found evaluate_criterion(const SelectionSpec& spec) {
    const Criterion& criterion = spec.criterion;
    const bool is_selector = criterion.method == "selector";
    const NodeSet matched = is_selector ? match_selectors(criterion.value.str()) : match(criterion);
    Found found{united(walk(matched, &Node::parents, criterion.parents_depth),
                       walk(matched, &Node::children, criterion.children_depth))};
    if (criterion.childrens_parents) {
      found.chosen =
          walk(walk(matched, &Node::children, Criterion::kAnyDepth), &Node::parents, Criterion::kAnyDepth);
    }
    if (is_selector || spec.indirect == Indirect::kEmpty) return found;

    found.waiting = walk(found.chosen, &Node::children, 1);
    std::erase_if(found.waiting, [&](NodeId id) {
      return nodes_[id].type != ResourceType::kTest && nodes_[id].type != ResourceType::kUnitTest;
    });
    if (spec.indirect == Indirect::kEager) return {united(found.chosen, found.waiting)};
    admit_covered_tests(found, spec.indirect, spec.indirect == Indirect::kBuildable);
    return found;
  }

  void admit_covered_tests(Found& found, Indirect indirect, bool sources_are_covered) {
    const NodeSet covered =
        walk(found.chosen, &Node::parents, indirect == Indirect::kBuildable ? Criterion::kAnyDepth : 0);
    const auto is_covered = [&](NodeId id) {
      return std::ranges::binary_search(covered, id) ||
             (sources_are_covered && nodes_[id].type == ResourceType::kSource);
    };
    for (const NodeId id : found.waiting) {
      if (std::ranges::all_of(nodes_[id].parents, is_covered)) found.chosen.push_back(id);
    }
    make_set_of(found.chosen);
  }

  // `start` and what lies within `depth` steps of it.
  NodeSet walk(const NodeSet& start, std::vector<NodeId> Node::* edges, size_t depth) {
    NodeSet seen = start;
    if (depth == 0) return seen;
    ++walks_;
    for (const NodeId id : start) visited_[id] = walks_;
    for (size_t next = 0; depth > 0 && next < seen.size(); --depth) {
      for (const size_t layer_end = seen.size(); next < layer_end; ++next) {
        for (const NodeId neighbour : nodes_[seen[next]].*edges) {
          if (std::exchange(visited_[neighbour], walks_) != walks_ && nodes_[neighbour].enabled())
            seen.push_back(neighbour);
        }
      }
    }
    make_set_of(seen);
    return seen;
  }

  NodeSet match(const Criterion& criterion) {
    const NodeTest test = make_node_test(scope_, criterion);
    const std::string text = criterion.value.str();
    NodeSet ids;
    const auto consider = [&](const Node& node) {
      if (node.type != ResourceType::kGroup && test(node) && node.enabled()) ids.push_back(node.id);
    };
    if (criterion.method == "fqn" && !has_wildcard(text) && ++name_scans_ > kScansBeforeIndexing) {
      for (const NodeId id : candidates_for_name(text)) consider(nodes_[id]);
    } else {
      for (const Node& node : nodes_) consider(node);
    }
    return ids;
  }

  // A name without wildcards ends with a word of the fqn, or with NAME_vN.
  const NodeSet& candidates_for_name(const std::string& name) {
    if (by_word_.empty()) {
      for (const Node& node : nodes_) {
        Strings words = split(join(node.fqn, "."), '.');
        if (node.fqn.size() > 2 && !node.details["version"].is_none()) {
          words.push_back(split(cat(node.name, "_", node.fqn.back()), '.').back());
        }
        for (const std::string& word : words) {
          NodeSet& ids = by_word_[word];
          if (ids.empty() || ids.back() != node.id) ids.push_back(node.id);
        }
      }
    }
    return by_word_[split(name, '.').back()];
  }

  NodeSet match_selectors(const std::string& pattern) {
    std::vector<NodeSet> sets;
    for (const auto& entry : scope_.manifest.selectors.entries()) {
      if (matches_pattern(entry.key.str(), pattern)) sets.push_back(wanted_of_selector(entry.key.str()));
    }
    if (sets.empty()) refuse_selector(pattern);
    return combine(Form::kUnion, std::move(sets));
  }

  void warn_of_no_match(const SelectionSpec& spec) {
    std::string hint;
    const Criterion& first = spec.parts.front().criterion;
    if (spec.parts.size() == 1 && first.method == "fqn" && ++hints_ <= kScansBeforeIndexing) {
      Strings names;
      for (const Node& node : nodes_) {
        if (node.is_refable()) names.push_back(node.name);
      }
      hint = did_you_mean(first.value.str(), names);
    }
    scope_.warn(make_warning("NoNodesForSelectionCriteria",
                             cat("The selection criterion '", spec.expected,
                                 "' does not match any enabled nodes", hint.empty() ? "" : ".", hint)));
  }

  const SelectionScope& scope_;
  const SelectionRequest& request_;
  const std::vector<Node>& nodes_;
  std::vector<uint32_t> visited_;  // The number of the walk that last saw each node.
  uint32_t walks_ = 0;
  size_t name_scans_ = 0;
  size_t hints_ = 0;
  StringMap<NodeSet> by_word_;
  StringMap<NodeSet> selectors_;
  Strings open_selectors_;
};

}  // namespace

std::string default_selector(const Manifest& manifest) {
  for (const auto& [name, selector] : manifest.selectors.entries()) {
    if (selector["default"].truthy()) return name.str();
  }
  return {};
}

std::vector<NodeId> select_nodes(const SelectionScope& scope, const SelectionRequest& request) {
  Selection selection(scope, request);
  if (request.selector.empty()) {
    return selection.wanted_of(parse_selection(request.select, request.exclude, request.indirect));
  }
  if (scope.manifest.selectors[request.selector].is_none()) selection.refuse_selector(request.selector);
  return selection.wanted_of_selector(request.selector);
}

}  // namespace plait
