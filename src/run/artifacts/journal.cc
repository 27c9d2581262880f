#include "run/artifacts/journal.h"

#include "base/path.h"
#include "run/artifacts/run_results.h"

namespace plait {
namespace {

constexpr std::string_view kJournalFile = "run_journal.jsonl";
constexpr int kJournalVersion = 1;

std::string start_journal(const Invocation& run) {
  std::string line;
  JsonWriter writer(line);
  writer.begin_dict();
  writer.field("version", kJournalVersion);
  writer.field("args", run.target.masked(run.configuration.options.flags));
  writer.key("selected");
  writer.begin_list();
  for (const NodeId id : run.request.selected) {
    if (!run.manifest.nodes[id].is_ephemeral()) writer.text(run.manifest.nodes[id].unique_id);
  }
  writer.end_list();
  writer.end_dict();
  std::string path = run.target.path_of(kJournalFile);
  replace_file(path, line + '\n');
  return path;
}

Value read_journal(const std::string& path) {
  Strings lines = split(read_file(path), '\n');
  lines.pop_back();  // Empty, or cut short by the kill.
  const Value head = lines.empty() ? Value() : parse_json(lines.front());
  if (head["version"] != kJournalVersion) {
    throw Error(ErrorKind::kRuntime, cat(path, " is not a journal that this version of plait can read."));
  }
  Dict by_id;
  for (const Value& id : head["selected"].items()) {
    by_id.put(id, Value::dict({{"unique_id", id}, {"status", status_name(Status::kSkipped)}}));
  }
  for (size_t i = 1; i < lines.size(); ++i) {
    const Value result = parse_json(lines[i]);
    by_id.put(result["unique_id"], result);
  }
  List results;
  for (const Dict::Entry& entry : by_id) results.push_back(entry.value);
  return Value::dict({{"args", head["args"]}, {"results", Value::list(std::move(results))}});
}

}  // namespace

Journal::Journal(const Invocation& run) : file_(start_journal(run), OutputFile::Mode::kAppend) {}

void Journal::add(const NodeResult& result) {
  std::string line;
  JsonWriter writer(line);
  writer.begin_dict();
  writer.text_field("unique_id", result.unique_id);
  writer.text_field("status", status_name(result.status));
  describe_batches(result.batches, writer);
  writer.end_dict();
  file_.write(line + '\n');
}

void Journal::discard(const TargetFolder& target) { remove_tree(target.path_of(kJournalFile)); }

void set_real_results_aside(const TargetFolder& target) {
  try {
    const Value last = read_last_results(target.path_of("."));
    if (last.is_none() || last["args"]["local"].truthy()) return;
  } catch (const Error&) {
    return;  // Nothing could be retried from them.
  }
  const std::string folder = target.path_of("before_local");
  remove_tree(folder);
  for (const std::string_view file : {kJournalFile, kRunResultsFile}) {
    if (is_file(target.path_of(file))) replace_file(join_path(folder, file), read_file(target.path_of(file)));
  }
}

Value read_last_results(const std::string& target_folder) {
  if (const std::string path = join_path(target_folder, kJournalFile); is_file(path))
    return read_journal(path);
  const std::string path = join_path(target_folder, kRunResultsFile);
  return is_file(path) ? parse_json(read_source(path, path)) : Value();
}

}  // namespace plait
