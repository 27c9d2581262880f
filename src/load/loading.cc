#include "load/loading.h"

namespace plait {

Loading::Loading(const Configuration& configuration, Adapter& adapter, Messages& messages, Manifest& manifest)
    : configuration(configuration),
      adapter(adapter),
      messages(messages),
      manifest(manifest),
      configs(configuration, adapter.project_rules()),
      target(make_target(configuration.profile, adapter)) {}

void Loading::fail(std::string message, Location location) {
  errors.add(make_error(ErrorKind::kCompilation, std::move(message), std::move(location)));
}

void Loading::warn(std::string code, std::string message, Location location) {
  warnings.add(make_warning(std::move(code), std::move(message), std::move(location)));
}

void Loading::warn_of_slips(const Shape& shape, const Value& written, const YamlPlace& place) {
  // Real settings, of adapters or of dbt, that lie close to another.
  static const StringSet kKnown{"pre_hook", "post_hook", "schemas",      "data",          "type",
                                "version",  "metrics",   "auto_refresh", "target_dataset"};
  for (const auto& entry : written.entries()) {
    if (!entry.key.is_string()) continue;
    const std::string_view key = entry.key.as_string();
    if (shape.has(key) || kKnown.contains(key)) continue;
    const std::string meant = shape.likely_spelling(key);
    if (meant.empty()) continue;
    warn("LikelyMisspelling", cat("'", key, "' has no effect here. Did you mean '", meant, "'?"),
         (place / key).location());
  }
}

YamlScope Loading::scope(YamlScope::File file, std::string_view package) const {
  return {file, &configuration, &messages, target, package, &manifest};
}

jinja::ProgramRef Loading::compiled_hook(std::string_view sql) {
  const std::lock_guard lock(hooks_mutex_);
  const auto known = hooks_.find(sql);
  if (known != hooks_.end()) return known->second;
  return hooks_.emplace(sql, jinja::compile(sql, "a hook")).first->second;
}

}  // namespace plait
