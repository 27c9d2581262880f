#include "adapter/read_only.h"

#include "base/files.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

Value read_only_duckdb(const Value& written) {
  Value output = written.deep_copy();
  Dict& keys = output.as_dict();
  for (const std::string_view key : {"database", "dbname", "retries", "keep_open"}) keys.take(key);
  for (const Value& attachment : output["attach"].items()) {
    if (attachment["options"]["read_only"].is_none()) attachment.as_dict().set("read_only", true);
  }
  const std::string path = output["path"].string_or();
  const bool is_remote = contains(path, ":") && !path.starts_with(':');
  if (!is_remote && !is_file(path)) {
    keys.set("path", ":memory:");  // Which can still describe files and compute constants.
    return output;
  }
  Dict options = output["config_options"].entries();
  options.set("access_mode", "READ_ONLY");
  keys.set("config_options", std::move(options));
  return output;
}

}  // namespace

bool is_lone_query(std::string_view sql) {
  static const Strings kStarts = {"",      "select ", "with ", "values ",   "table ",
                                  "from ", "show ",   "desc ", "describe ", "summarize "};
  const std::vector<std::string_view> statements = split_statements(sql);
  return statements.size() == 1 && includes(kStarts, leading_words(statements.front(), 1));
}

std::unique_ptr<Adapter> make_read_only_adapter(AdapterSettings settings) {
  if (settings.type == "duckdb") settings.output = read_only_duckdb(settings.output);
  return make_adapter(settings);
}

void begin_read_only(Session& session) { session.execute("begin transaction read only"); }

}  // namespace plait
