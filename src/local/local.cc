#include "local/local.h"

#include <algorithm>

#include "adapter/warehouse.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "local/adapters/adapters.h"
#include "local/store/words.h"

namespace plait::local {

bool is_local(const Configuration& configuration) { return configuration.options.flags["local"].truthy(); }

std::unique_ptr<Adapter> adapter_to_run_on(const Configuration& configuration,
                                           std::unique_ptr<Adapter> target) {
  if (!is_local(configuration)) return target;
  std::unique_ptr<Adapter> adapter = target->type() == "duckdb"
                                         ? make_duckdb_copy(configuration, *target)
                                         : make_translating_adapter(configuration, std::move(target));
  adapter->set_behavior_flags(configuration.root().settings["flags"]);
  return adapter;
}

std::string safe_file_name(std::string_view name) {
  std::string safe(name);
  std::ranges::replace_if(
      safe, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '-'; }, '_');
  return safe == name ? safe : cat(safe, '-', md5_hex(name).substr(0, 8));
}

std::string tables_folder(const Configuration& configuration) {
  const Profile& profile = configuration.profile;
  return join_path(configuration.root().root,
                   cat(".plait/local/", profile.adapter_type, '-', safe_file_name(profile.target_name)));
}

void make_ignored_folder(const std::string& folder) {
  if (const std::string path = join_path(folder, ".gitignore"); !is_file(path)) write_file(path, "*\n");
}

bool attempt_hook(Session& session, std::string_view hook, const std::function<void()>& work) {
  // Such a question never reaches DuckDB, so the transaction outlives it.
  std::optional<Error> failure;
  session.attempt([&] {
    try {
      work();
    } catch (const Error& error) {
      failure = error;
      if (!is_warehouse_question(error)) session.rollback();
    }
  });
  if (!failure) return true;
  if (!is_warehouse_question(*failure)) throw Error(*failure);
  session.warehouse().listener().inform(
      cat("Not run locally: the hook ", abridged(hook), ". ", failure->what()));
  return false;
}

Value left_out_response() { return Response{std::string(kNotRun), std::string(kNotRun)}.to_dict(); }

bool was_left_out(const Value& response) { return response["code"] == Value(kNotRun); }

}  // namespace plait::local
