#include <algorithm>
#include <array>

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/plan.h"
#include "engine/sql_text.h"
#include "run/publish/environment_diff.h"
#include "value/json.h"

namespace plait {
namespace {

using DiffStatus = RelationDiff::Status;
constexpr size_t kLongestValue = 60;

std::string_view status_word(DiffStatus status) {
  constexpr std::array kWords = {"same", "changed", "added", "removed", "error"};
  return kWords.at(static_cast<size_t>(status));
}

std::string shown_value(const Value& value) {
  if (value.is_none()) return "NULL";
  if (!value.is_string()) return value.str();
  std::string text = replace_all(value.as_string(), "\n", "\\n");
  if (text.size() <= kLongestValue) return quote_string(text);
  text.resize(kLongestValue);
  return quote_string(text.substr(0, find_invalid_utf8(text))) + "...";
}

std::string shown_values(const Value& values) {
  Strings parts;
  for (const auto& [name, value] : values.entries())
    parts.push_back(cat(name.str(), '=', shown_value(value)));
  return join(parts, ", ");
}

std::string sample_line(const RowSample& sample) {
  if (sample.kind != "changed") {
    const std::string rest = shown_values(sample.kind == "added" ? sample.right : sample.left);
    return cat(sample.kind == "added" ? "+ " : "- ", shown_values(sample.key), rest.empty() ? "" : ": ",
               rest);
  }
  Strings changes;
  for (const auto& [name, value] : sample.left.entries()) {
    changes.push_back(
        cat(name.str(), ' ', shown_value(value), " -> ", shown_value(sample.right[name.str()])));
  }
  return cat("~ ", shown_values(sample.key), ": ", join(changes, ", "));
}

Strings comparison_lines(const Comparison& found) {
  Strings lines;
  if (!found.added_columns.empty()) lines.push_back("columns added: " + join(found.added_columns, ", "));
  if (!found.removed_columns.empty())
    lines.push_back("columns removed: " + join(found.removed_columns, ", "));
  for (const TypeChange& change : found.changed_types) {
    lines.push_back(cat("type of ", change.column, ": ", change.left, " -> ", change.right));
  }
  if (found.reordered) lines.emplace_back("columns are in another order");
  const std::string counts = cat("rows: ", found.left_rows, " -> ", found.right_rows, "; ", found.added_rows,
                                 " added, ", found.removed_rows, " removed");
  if (!found.key.empty()) {
    lines.push_back(cat(counts, ", ", found.changed_rows, " changed, by ", join(found.key, ", ")));
  } else if (!found.rejected_key.empty()) {
    lines.push_back(
        cat(counts, ", as whole rows: ", join(found.rejected_key, ", "), " is not a key of both"));
  } else {
    lines.push_back(cat(counts, ", as whole rows: no key is declared"));
  }
  for (const auto& [column, count] : found.changed_values)
    lines.push_back(cat(column, " differs in ", plural(count, "row")));
  for (const RowSample& sample : found.samples) lines.push_back(sample_line(sample));
  return lines;
}

std::string diff_text(const DiffRequest& request, const std::vector<RelationDiff>& diffs) {
  std::string text =
      cat("From ", describe_environment(request.left), " to ", describe_environment(request.right), '\n');
  for (const RelationDiff& diff : diffs) {
    if (diff.status == DiffStatus::kSame) continue;
    append(text, '\n', diff.place.schema, '.', diff.place.name, ": ", status_word(diff.status), '\n');
    if (diff.comparison) append(text, "  ", join(comparison_lines(*diff.comparison), "\n  "), '\n');
    if (!diff.failure.empty()) append(text, "  ", diff.failure, '\n');
  }
  const auto count = [&](DiffStatus status) {
    return std::ranges::count(diffs, status, &RelationDiff::status);
  };
  append(text, '\n', count(DiffStatus::kChanged), " changed, ", count(DiffStatus::kAdded), " added, ",
         count(DiffStatus::kRemoved), " removed, ", count(DiffStatus::kSame), " the same");
  return cat(text,
             count(DiffStatus::kFailed) > 0 ? cat(", ", count(DiffStatus::kFailed), " not compared.") : ".");
}

void add_comparison(const Comparison& found, Dict& fields) {
  List types;
  for (const TypeChange& change : found.changed_types) {
    types.push_back(Value::dict({{"name", change.column}, {"left", change.left}, {"right", change.right}}));
  }
  Dict values;
  for (const auto& [column, count] : found.changed_values) values.set(column, count);
  List samples;
  for (const RowSample& row : found.samples) {
    samples.push_back(
        Value::dict({{"kind", row.kind}, {"key", row.key}, {"left", row.left}, {"right", row.right}}));
  }
  fields.set("columns", Value::dict({{"added", found.added_columns},
                                     {"removed", found.removed_columns},
                                     {"retyped", Value::list(std::move(types))},
                                     {"reordered", found.reordered}}));
  fields.set("key", found.key);
  fields.set("rows", Value::dict({{"left", found.left_rows},
                                  {"right", found.right_rows},
                                  {"added", found.added_rows},
                                  {"removed", found.removed_rows},
                                  {"changed", found.changed_rows}}));
  fields.set("changed_values", std::move(values));
  fields.set("samples", Value::list(std::move(samples)));
}

std::string diff_json(const DiffRequest& request, const std::vector<RelationDiff>& diffs) {
  List relations;
  for (const RelationDiff& diff : diffs) {
    Dict fields;
    fields.set("node", diff.node);
    fields.set("relation", cat(diff.place.schema, '.', diff.place.name));
    fields.set("status", status_word(diff.status));
    if (diff.comparison) add_comparison(*diff.comparison, fields);
    if (!diff.failure.empty()) fields.set("error", diff.failure);
    relations.emplace_back(std::move(fields));
  }
  const auto name = [](const std::string& environment) {
    return environment.empty() ? Value() : environment;
  };
  std::string text;
  JsonWriter(text).value(Value::dict({{"left", name(request.left)},
                                      {"right", name(request.right)},
                                      {"relations", Value::list(std::move(relations))}}));
  return text;
}

}  // namespace

bool diff_tables(CommandCall& call) {
  const Flags& flags = call.flags();
  DiffRequest request{flags.text("environment"), flags.text("other_environment")};
  if (request.left.empty()) refuse_usage("diff needs an environment to compare with production, or two.");
  if (request.right.empty()) std::swap(request.left, request.right);
  for (const std::string& word : flags.words("key")) {
    for (const std::string& column : split(word, ',')) request.key.push_back(column);
  }
  std::erase(request.key, "");
  request.most_samples = flags["limit"].as_int();
  if (flags.on("select") || flags.on("exclude") || flags.on("selector"))
    request.selected = call.select(is_table);

  call.snapshot().adapter->require_connection();
  Site site(*call.snapshot().services, Site::Access::kReading);
  const std::vector<RelationDiff> diffs = diff_environments(site, request);
  print_result(call, flags.text("output") == "json" ? diff_json(request, diffs) : diff_text(request, diffs));
  return std::ranges::count(diffs, DiffStatus::kFailed, &RelationDiff::status) == 0;
}

}  // namespace plait
