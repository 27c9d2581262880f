#include "local/portability.h"

#include <algorithm>
#include <map>

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "sql/emit/translate.h"
#include "value/json.h"

namespace plait {
namespace {

using local::Obstacle;
using local::Portability;

struct StatusName {
  std::string_view key;
  std::string_view text;
};

// In the order of Portability::Status.
constexpr StatusName kStatuses[] = {
    {"translates", "translate"},
    {"needs_schema", "are stopped only by the unknown columns of a source"},
    {"needs_warehouse", "have a template that queries the warehouse"},
    {"refused", "use something that has no faithful translation"},
    {"broken", "have a mistake"},
};

struct Cause {
  std::string text;
  size_t models = 0;
  Location example;
};

std::vector<Cause> most_frequent_first(const std::vector<Portability>& models) {
  std::map<std::string, Cause> by_text;
  for (const Portability& model : models) {
    for (const Obstacle& obstacle : model.obstacles)
      ++by_text.try_emplace(obstacle.cause, Cause{obstacle.cause, 0, obstacle.location}).first->second.models;
  }
  std::vector<Cause> causes;
  causes.reserve(by_text.size());
  for (auto& [text, cause] : by_text) causes.push_back(std::move(cause));
  std::ranges::stable_sort(causes, std::greater(), &Cause::models);
  return causes;
}

size_t count_with(const std::vector<Portability>& models, size_t status) {
  return std::ranges::count(models, static_cast<Portability::Status>(status), &Portability::status);
}

Value obstacle_value(const Obstacle& obstacle) {
  const Position at = obstacle.location ? obstacle.location.position() : Position();
  return Value::dict({{"cause", obstacle.cause},
                      {"file", obstacle.location ? Value(obstacle.location.file->path) : Value()},
                      {"line", std::max(at.line, 1U)},
                      {"column", std::max(at.column, 1U)}});
}

std::string json_report(const std::vector<Portability>& models, const sql::Dialect& engine) {
  Dict report;
  report.set("to", engine.name);
  report.set("models", models.size());
  report.set("runs", std::ranges::count(models, true, &Portability::runs));
  for (size_t i = 0; i < std::size(kStatuses); ++i) report.set(kStatuses[i].key, count_with(models, i));
  List causes;
  for (const Cause& cause : most_frequent_first(models))
    causes.push_back(Value::dict({{"cause", cause.text}, {"models", cause.models}}));
  report.set("causes", Value::list(std::move(causes)));
  List nodes;
  for (const Portability& model : models) {
    List obstacles;
    for (const Obstacle& obstacle : model.obstacles) obstacles.push_back(obstacle_value(obstacle));
    nodes.push_back(Value::dict({{"node", model.model->unique_id},
                                 {"status", kStatuses[static_cast<size_t>(model.status)].key},
                                 {"runs", model.runs},
                                 {"obstacles", Value::list(std::move(obstacles))}}));
  }
  report.set("nodes", Value::list(std::move(nodes)));
  return to_json(std::move(report), {.ascii_only = false});
}

std::string text_report(const std::vector<Portability>& models, const sql::Dialect& engine) {
  const auto column = [](size_t count) {
    const std::string number = cat(count);
    return cat('\n', std::string(7 - std::min<size_t>(number.size(), 7), ' '), number, "  ");
  };
  std::string text =
      cat(std::ranges::count(models, true, &Portability::runs), " of ", plural(models.size(), "model"),
          " can run on ", engine.name, ", with all that they read. Taken one by one:");
  for (size_t i = 0; i < std::size(kStatuses); ++i) {
    if (const size_t count = count_with(models, i); count > 0) append(text, column(count), kStatuses[i].text);
  }
  const std::vector<Cause> causes = most_frequent_first(models);
  if (!causes.empty()) text += "\n\nWhat stops them, with the number of models and one place:";
  for (const Cause& cause : causes) {
    append(text, column(cause.models), cause.text.substr(0, cause.text.find('\n')));
    if (cause.example) append(text, " (", cause.example.describe(), ')');
  }
  return text;
}

}  // namespace

bool report_portability(CommandCall& call) {
  const sql::Dialect& engine = *sql::find_dialect(call.flags().text("to"));
  if (!sql::is_translation_target(engine)) refuse_usage(cat("plait cannot translate to ", engine.name, '.'));
  const std::vector<NodeId> selected =
      call.select([](const Node& node) { return node.type == ResourceType::kModel; });
  call.log().set_status("Translating the SQL");
  const std::vector<Portability> models = local::assess_portability(call.snapshot(), selected, engine);
  call.log().set_status("");
  print_result(call, call.flags().text("output") == "json" ? json_report(models, engine)
                                                           : text_report(models, engine));
  return true;
}

}  // namespace plait
