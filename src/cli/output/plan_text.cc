#include "cli/output/plan_text.h"

#include <algorithm>

#include "cli/output/line_diff.h"

namespace plait {
namespace {

constexpr size_t kMostDiffLines = 24;
constexpr size_t kWidestName = 40;

bool is_test(const PreviewedNode& each) { return !owns_relation(*each.node); }

std::string shown_name(const Node& node) {
  const Value& version = node.details["version"];
  return version.is_none() ? node.name : cat(node.name, ".v", version.str());
}

std::string describe_columns(const ColumnChanges& changes) {
  Strings parts;
  if (!changes.added.empty()) parts.push_back("adds " + join(changes.added, ", "));
  if (!changes.removed.empty()) parts.push_back("removes " + join(changes.removed, ", "));
  if (!changes.changed.empty() && !changes.rows) parts.push_back("changes " + join(changes.changed, ", "));
  if (changes.others && !changes.rows) parts.emplace_back("may change columns that are not named");
  if (changes.rows) parts.emplace_back("may change any row");
  return join(parts, "; ");
}

std::string describe_interval(const Window& window) {
  const auto shown = [](Instant instant) {
    const std::string text = format_instant(instant);
    return text.substr(11, 8) == "00:00:00" ? text.substr(0, 10)
                                            : cat(text.substr(0, 10), ' ', text.substr(11, 8));
  };
  return cat(shown(window.start), " to ", shown(window.end));
}

class PlanText {
 public:
  PlanText(const Preview& preview, const EventLog& log, bool whole)
      : preview_(preview), log_(log), whole_(whole) {}

  std::string write() {
    text_ = cat("Plan for ", describe_environment(preview_.environment), '\n');
    const size_t built =
        section("Build", true, [](const auto& each) { return !is_test(each) && !each.decision.reuse; });
    const size_t taken = section("Reuse", true, [](const auto& each) { return !each.reused_from.empty(); });
    const auto is_kept = [](const auto& each) {
      return !is_test(each) && each.decision.reuse && each.reused_from.empty();
    };
    const size_t kept = section("Keep", whole_, is_kept);
    section("Keep", !whole_, [&](const auto& each) { return is_kept(each) && !each.notes.empty(); });
    const size_t run =
        section("Test", whole_, [](const auto& each) { return is_test(each) && !each.decision.reuse; });
    const size_t passed = section("Passed before", whole_,
                                  [](const auto& each) { return is_test(each) && each.decision.reuse; });
    if (!preview_.left_behind.empty()) {
      append(text_, "\nNo longer in the project, and ",
             preview_.environment.empty() ? "kept until `plait env clean`" : "dropped from the environment",
             ":\n  ", join(preview_.left_behind, "\n  "), '\n');
    }
    hazards("Destructive", false);
    hazards("Refused", true);
    append(text_, '\n', built, " to build, ", taken, " to reuse, ", kept, " unchanged; ", plural(run, "test"),
           " to run, ", passed, " passed before.");
    return std::move(text_);
  }

 private:
  size_t section(std::string_view title, bool is_shown,
                 const std::function<bool(const PreviewedNode&)>& belongs) {
    std::vector<const PreviewedNode*> members;
    size_t width = 0;
    for (const PreviewedNode& each : preview_.nodes) {
      if (!belongs(each)) continue;
      members.push_back(&each);
      width = std::max(width, std::min(count_code_points(shown_name(*each.node)), kWidestName));
    }
    if (!is_shown || members.empty()) return members.size();
    append(text_, '\n', title, ":\n");
    for (const PreviewedNode* each : members) entry(*each, width);
    return members.size();
  }

  void entry(const PreviewedNode& each, size_t width) {
    const Decision& decision = each.decision;
    const std::string name = shown_name(*each.node);
    append(text_, "  ", name, std::string(width - std::min(width, count_code_points(name)) + 2, ' '),
           each.reused_from.empty() ? decision.reason : "from " + each.reused_from, '\n');
    if (const std::string columns = describe_columns(decision.columns); !columns.empty()) detail(columns);
    for (const std::string& note : each.notes) detail(note);
    for (const Window& window : each.intervals) detail("loads " + describe_interval(window));
    const Strings lines = diff_lines(decision.old_sql, decision.new_sql);
    const size_t shown = whole_ ? lines.size() : std::min(lines.size(), kMostDiffLines);
    for (const std::string& line : std::span(lines).first(shown)) {
      detail(line[0] == ' ' ? line : log_.paint(line[0] == '+' ? Color::kGreen : Color::kRed, line));
    }
    if (shown < lines.size())
      detail(cat("  ... and ", plural(lines.size() - shown, "line"), " more; --verbose shows all"));
  }

  void detail(std::string_view line) { append(text_, "      ", line, '\n'); }

  void hazards(std::string_view title, bool refused) {
    std::string lines;
    for (const PreviewedNode& each : preview_.nodes) {
      for (const Hazard& hazard : each.hazards) {
        if (hazard.refused == refused) append(lines, "  ", hazard.message, '\n');
      }
    }
    if (!lines.empty()) append(text_, '\n', log_.paint(Color::kRed, cat(title, ':')), '\n', lines);
  }

  const Preview& preview_;
  const EventLog& log_;
  bool whole_;
  std::string text_;
};

Value node_value(const PreviewedNode& each) {
  const Decision& decision = each.decision;
  Dict fields;
  fields.set("action",
             decision.reuse ? (is_test(each) ? "skip" : "reuse") : (is_test(each) ? "test" : "build"));
  fields.set("cause", cause_name(decision.cause));
  fields.set("reason", decision.reason);
  if (!each.notes.empty()) fields.set("notes", each.notes);
  if (!each.reused_from.empty()) fields.set("from", each.reused_from);
  if (const ColumnChanges& columns = decision.columns; !describe_columns(columns).empty()) {
    fields.set("columns", Value::dict({{"added", columns.added},
                                       {"removed", columns.removed},
                                       {"changed", columns.changed},
                                       {"others", columns.others},
                                       {"rows", columns.rows}}));
  }
  if (const Strings lines = diff_lines(decision.old_sql, decision.new_sql); !lines.empty()) {
    fields.set("sql_diff", join(lines, "\n"));
  }
  List intervals;
  for (const Window& window : each.intervals) {
    intervals.push_back(
        Value::dict({{"start", format_instant(window.start)}, {"end", format_instant(window.end)}}));
  }
  if (!intervals.empty()) fields.set("intervals", Value::list(std::move(intervals)));
  return fields;
}

}  // namespace

std::string plan_text(const Preview& preview, const EventLog& log, bool whole) {
  return PlanText(preview, log, whole).write();
}

Value plan_value(const Preview& preview) {
  const Value plan =
      Value::dict({{"environment", preview.environment.empty() ? Value() : preview.environment}});
  for (const std::string_view key : {"build", "reuse", "test", "skip", "destructive", "refused"}) {
    plan.as_dict().set(key, Value::list());
  }
  Dict nodes;
  for (const PreviewedNode& each : preview.nodes) {
    const std::string& id = each.node->unique_id;
    const Value fields = node_value(each);
    plan[fields["action"].as_string()].as_list().emplace_back(id);
    for (const Hazard& hazard : each.hazards) {
      plan[hazard.refused ? "refused" : "destructive"].as_list().push_back(
          Value::dict({{"node", id}, {"message", hazard.message}}));
    }
    nodes.set(id, fields);
  }
  plan.as_dict().set("left_behind", preview.left_behind);
  plan.as_dict().set("nodes", std::move(nodes));
  return plan;
}

}  // namespace plait
