#include "cli/output/lineage_text.h"

#include <algorithm>

#include "cli/output/node_events.h"
#include "value/json.h"

namespace plait {
namespace {

using Point = Lineage::Point;

std::string_view name_of(sql::LineageKind kind) {
  constexpr std::string_view kNames[] = {"copy", "transform", "filter"};
  return kNames[static_cast<size_t>(kind)];
}

std::string label_of(const Manifest& manifest, const Point& point) {
  const std::string table = table_name(manifest.nodes[point.node]);
  return point.column.empty() ? cat("rows of ", table) : cat(table, '.', point.column);
}

// Values before filters, and the nearest first.
std::vector<const Point*> listed_columns(const Lineage& lineage) {
  std::vector<const Point*> columns;
  for (size_t i = 1; i < lineage.points.size(); ++i) {
    if (!lineage.points[i].column.empty()) columns.push_back(&lineage.points[i]);
  }
  std::ranges::stable_partition(columns,
                                [](const Point* point) { return point->kind != sql::LineageKind::kFilter; });
  return columns;
}

std::string as_json(const Manifest& manifest, const Lineage& lineage) {
  List entries;
  for (const Point* point : listed_columns(lineage)) {
    entries.push_back(Value::dict({{"node", manifest.nodes[point->node].unique_id},
                                   {"column", point->column},
                                   {"kind", name_of(point->kind)}}));
  }
  return to_json(Value::list(std::move(entries)), {.ascii_only = false});
}

std::string as_list(const Manifest& manifest, const Lineage& lineage, Direction direction) {
  const std::vector<const Point*> columns = listed_columns(lineage);
  std::string text = cat(label_of(manifest, lineage.points.front()),
                         direction == Direction::kUpstream ? " comes from" : " feeds",
                         columns.empty() ? " no other column." : ":");
  for (const Point* point : columns) {
    std::string kind(name_of(point->kind));
    kind.resize(name_of(sql::LineageKind::kTransform).size(), ' ');
    append(text, "\n  ", kind, "  ", label_of(manifest, *point));
  }
  return text;
}

std::string as_tree(const Manifest& manifest, const Lineage& lineage) {
  struct Line {
    Lineage::Step step;
    std::string indent;
    bool is_last;
  };
  std::vector<Line> pending;
  std::vector<bool> shown(lineage.points.size());
  const auto unfold = [&](size_t point, const std::string& indent) {
    shown[point] = true;
    const std::vector<Lineage::Step>& steps = lineage.points[point].steps;
    for (size_t i = steps.size(); i-- > 0;) pending.push_back({steps[i], indent, i + 1 == steps.size()});
  };
  std::string text = label_of(manifest, lineage.points.front());
  for (unfold(0, ""); !pending.empty();) {
    const Line line = std::move(pending.back());
    pending.pop_back();
    const Point& point = lineage.points[line.step.to];
    append(text, '\n', line.indent, line.is_last ? "└─ " : "├─ ", label_of(manifest, point));
    if (!point.column.empty()) append(text, " (", name_of(line.step.kind), ')');
    if (!shown[line.step.to]) {
      unfold(line.step.to, line.indent + (line.is_last ? "   " : "│  "));
    } else if (!point.steps.empty()) {
      text += ", as above";
    }
  }
  return text;
}

struct GraphSyntax {
  std::string_view start, end;
  std::string (*box)(const std::string& label);
  std::string (*arrow)(std::string_view from, std::string_view to, sql::LineageKind kind);
};

constexpr GraphSyntax kDot = {
    "digraph lineage {\n  rankdir=LR\n  node [shape=box]", "\n}",
    [](const std::string& label) {
      return cat(" [label=\"", replace_all(replace_all(label, "\\", "\\\\"), "\"", "\\\""), "\"]");
    },
    [](std::string_view from, std::string_view to, sql::LineageKind kind) {
      return cat(from, " -> ", to, " [label=", name_of(kind),
                 kind == sql::LineageKind::kFilter ? ", style=dashed]" : "]");
    }};

constexpr GraphSyntax kMermaid = {"flowchart LR", "",
                                  [](const std::string& label) {
                                    std::string box = "[\"";
                                    for (const char c : label)
                                      box += contains("\"#<>&`\n", {&c, 1}) ? cat('#', int{c}, ';') : cat(c);
                                    return box + "\"]";
                                  },
                                  [](std::string_view from, std::string_view to, sql::LineageKind kind) {
                                    return cat(from, kind == sql::LineageKind::kFilter ? " -.->|" : " -->|",
                                               name_of(kind), "| ", to);
                                  }};

// Arrows point the way that data flows.
std::string as_graph(const Manifest& manifest, const Lineage& lineage, Direction direction,
                     const GraphSyntax& syntax) {
  std::string boxes(syntax.start);
  std::string arrows;
  for (size_t i = 0; i < lineage.points.size(); ++i) {
    const Point& point = lineage.points[i];
    if (point.column.empty() && point.steps.empty()) continue;
    append(boxes, "\n  n", i, syntax.box(label_of(manifest, point)));
    for (const Lineage::Step& step : point.steps) {
      const auto [from, to] =
          direction == Direction::kUpstream ? std::pair(step.to, i) : std::pair(i, step.to);
      append(arrows, "\n  ", syntax.arrow(cat('n', from), cat('n', to), step.kind));
    }
  }
  return cat(boxes, arrows, syntax.end);
}

}  // namespace

std::string format_lineage(const Manifest& manifest, const Lineage& lineage, Direction direction,
                           std::string_view form) {
  if (form == "json") return as_json(manifest, lineage);
  if (form == "tree") return as_tree(manifest, lineage);
  if (form == "text") return as_list(manifest, lineage, direction);
  return as_graph(manifest, lineage, direction, form == "dot" ? kDot : kMermaid);
}

}  // namespace plait
