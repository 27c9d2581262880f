#pragma once

#include "analysis/project_analysis.h"

namespace plait {

enum class Direction : uint8_t { kUpstream, kDownstream };

// All that one column comes from, or feeds.
struct Lineage {
  struct Step {
    size_t to = 0;  // In `points`.
    sql::LineageKind kind = sql::LineageKind::kCopy;
  };
  struct Point {
    NodeId node = 0;
    std::string column;  // Empty for the node's set of rows, through which filters act.
    sql::LineageKind kind = sql::LineageKind::kFilter;  // Of its most direct tie to the start.
    std::vector<Step> steps;
  };

  std::vector<Point> points;       // The start first, then by distance.
  std::vector<NodeId> incomplete;  // The nodes where something unknown may hide more.
};

Lineage trace_column(const ProjectAnalysis& analysis, NodeId node, std::string_view column,
                     Direction direction);

// The description of the nearest documented column that this one is a plain copy of. Empty where there is
// none, or where the branches of a union disagree.
std::string inherited_description(const Manifest& manifest, const ProjectAnalysis& analysis, NodeId node,
                                  std::string_view column);
std::string own_description(const Node& node, std::string_view column);

}  // namespace plait
