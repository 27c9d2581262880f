#include "local/portability.h"

#include <algorithm>

#include "analysis/nodes/rendering.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "local/inference.h"
#include "sql/emit/translate.h"

namespace plait::local {
namespace {

using Status = Portability::Status;

void add(Portability& model, Status status, std::string cause, Location location) {
  model.status = std::max(model.status, status);
  if (std::ranges::find(model.obstacles, cause, &Obstacle::cause) == model.obstacles.end())
    model.obstacles.push_back({std::move(cause), std::move(location)});
}

// A message may quote the SQL, which would make one cause look like many.
std::string cause_of(const std::string& message) {
  const size_t end = message.find("` cannot be translated: ");
  if (!message.starts_with('`') || end == std::string::npos) return message;
  const size_t open =
      message.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", 1);
  const bool is_call = open > 1 && message[open] == '(';
  return cat(is_call ? to_lower(message.substr(1, open)) + ')' : "An expression", message.substr(end + 1));
}

bool is_undescribed(const sql::TableSchema& schema) {
  return schema.open ||
         !std::ranges::all_of(schema.columns, [](const auto& column) { return column.type.known(); });
}

class Assessor {
 public:
  Assessor(Scope& scope, const sql::Dialect& engine)
      : scope_(scope), engine_(engine), lacks_source_(scope.nodes.size()), asks_(scope.nodes.size()) {
    for (const std::vector<NodeId>& wave : scope.order.waves) {
      for (const NodeId id : wave) {
        const Node& node = scope.manifest.nodes[id];
        const NodeAnalysis& analysis = scope.nodes[id];
        asks_[id] = (analysis.outcome == NodeAnalysis::Outcome::kNeedsWarehouse &&
                     !contains(analysis.cause, "the columns of ")) ||
                    std::ranges::any_of(node.parents, [&](NodeId parent) {
                      return asks_[parent] && scope.nodes[parent].schema.open;
                    });
        const auto lacks = [&](NodeId input) { return static_cast<bool>(lacks_source_[input]); };
        lacks_source_[id] = node.type == ResourceType::kSource
                                ? is_undescribed(analysis.schema)
                                : std::ranges::any_of(node.parents, lacks) ||
                                      std::ranges::any_of(scope.nodes[id].reads, lacks);
      }
    }
  }

  Portability assess(const Node& node) const {
    Portability result{.model = &node};
    if (node.is_python) {
      if (&engine_ != &scope_.dialect)
        add(result, Status::kRefused, "The model is written in Python.", node.location);
      return result;
    }
    // An incremental model has one query for its first build, and another for the later ones.
    if (assess_build(node, nullptr, result) && !scope_.nodes[node.id].has_errors())
      assess_build(node, &scope_.nodes[node.id], result);
    return result;
  }

 private:
  // Returns whether the template asked about its own table.
  bool assess_build(const Node& node, const NodeAnalysis* own, Portability& result) const {
    Tables tables(scope_, node, own);
    const Rendering rendering = render_node(scope_, tables);
    const std::string& question = rendering.record.unanswered;
    if (!question.empty()) {
      if (question.starts_with("the columns of ") && asks_[node.id]) {
        add(result, Status::kNeedsWarehouse, std::string(kAskingParent), node.location);
      } else if (question.starts_with("the columns of ") && lacks_source_[node.id]) {
        add(result, Status::kNeedsSchema, std::string(kUnknownSource), node.location);
      } else {
        add(result, Status::kNeedsWarehouse, "The template queries the warehouse.", node.location);
      }
    } else if (rendering.error) {
      add(result, Status::kBroken, rendering.error->message, rendering.error->location);
    } else {
      translate(rendering, tables, result);
    }
    return rendering.record.asked_about_itself;
  }

  void translate(const Rendering& rendering, const Tables& tables, Portability& result) const {
    const Node& node = tables.node();
    bool lacks_source = lacks_source_[node.id];
    const auto find_table = [&](const Strings& name) {
      const Node* table = scope_.relations.find_table(name, node);
      const NodeAnalysis* analysis = table != nullptr ? tables.analysis_of(*table) : nullptr;
      lacks_source = lacks_source || table == nullptr;  // A table that is named without source().
      return sql::TableAnswer{.schema = analysis != nullptr ? &analysis->schema : nullptr};
    };
    for (const sql::Problem& problem :
         sql::translate(rendering.sql, {scope_.dialect, engine_, {.table = find_table}, {}, true}).problems) {
      const Location place = rendering.locate(problem.span, node);
      // A template has written out the type of a column that has none.
      const bool needs_schema =
          problem.code == sql::kNeedsSchema || contains(problem.message, "plait_unknown");
      if (needs_schema && asks_[node.id]) {
        add(result, Status::kNeedsWarehouse, std::string(kAskingParent), place);
      } else if (needs_schema && lacks_source) {
        add(result, Status::kNeedsSchema, std::string(kUnknownSource), place);
      } else if (needs_schema) {
        add(result, Status::kRefused, "The columns of a model that it reads cannot all be inferred.", place);
      } else {
        add(result, problem.code == sql::kUntranslatable ? Status::kRefused : Status::kBroken,
            cause_of(problem.message), place);
      }
    }
  }

  static constexpr std::string_view kAskingParent =
      "The template of a model that it reads queries the warehouse.";
  static constexpr std::string_view kUnknownSource = "The columns of a source are not known.";

  Scope& scope_;
  const sql::Dialect& engine_;
  std::vector<bool> lacks_source_;  // Somewhere behind it.
  std::vector<bool> asks_;          // It, or an open model that it reads, needs data to be rendered.
};

}  // namespace

std::vector<Portability> assess_portability(const Snapshot& snapshot, const std::vector<NodeId>& models,
                                            const sql::Dialect& engine) {
  const std::vector<Node>& nodes = snapshot.manifest.nodes;
  const std::unique_ptr<Scope> scope =
      infer_schemas(snapshot.configuration, snapshot.manifest, models, columns_of_files(*snapshot.services));
  const Assessor assessor(*scope, engine);
  std::vector<NodeId> ordered;
  for (const std::vector<NodeId>& wave : scope->order.waves)
    ordered.insert(ordered.end(), wave.begin(), wave.end());
  std::vector<Portability> all(nodes.size());
  parallel_for(ordered.size(), [&](size_t i) {
    throw_if_interrupted();
    const Node& node = nodes[ordered[i]];
    if (node.type == ResourceType::kModel || node.type == ResourceType::kSnapshot)
      all[node.id] = assessor.assess(node);
  });
  for (const NodeId id : ordered) {
    const auto runs = [&](NodeId parent) { return all[parent].model == nullptr || all[parent].runs; };
    all[id].runs = all[id].status == Status::kTranslates && std::ranges::all_of(nodes[id].parents, runs);
  }
  std::vector<Portability> wanted;
  wanted.reserve(models.size());
  for (const NodeId id : models) wanted.push_back(std::move(all[id]));
  return wanted;
}

}  // namespace plait::local
