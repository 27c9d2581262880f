#include "analysis/scope.h"

namespace plait {
namespace {

// Templates have said what they had to say while they were parsed, and will again when they run.
class Silence final : public Messages {
 public:
  void log(std::string_view /*text*/, bool /*info*/) override {}
  void print(std::string_view /*text*/) override {}
  void warn(Diagnostic /*warning*/) override {}
};

Messages& silence() {
  static Silence messages;
  return messages;
}

// The SQL to check is the SQL that a run would send.
Configuration as_for_a_run(Configuration configuration) {
  Dict flags = configuration.options.flags.entries();
  if (flags["which"] != Value("build")) flags.set("which", "run");
  configuration.options.flags = std::move(flags);
  return configuration;
}

AdapterSettings settings_of(const Configuration& configuration) {
  const Profile& profile = configuration.profile;
  const Project& root = configuration.root();
  return {profile.adapter_type, profile.output, root.settings["quoting"], root.root, profile.threads};
}

std::unique_ptr<Adapter> adapter_for(const Configuration& configuration) {
  std::unique_ptr<Adapter> adapter = make_adapter(settings_of(configuration));
  adapter->set_behavior_flags(configuration.root().settings["flags"]);
  return adapter;
}

}  // namespace

Scope::Scope(const Configuration& loaded, const Manifest& manifest, const std::vector<NodeId>& wanted,
             const AnalysisOptions& options)
    : manifest(manifest),
      configuration(as_for_a_run(loaded)),
      adapter(adapter_for(configuration)),
      dialect(dialect_of(*adapter)),
      services(configuration, manifest, *adapter, silence()),
      relations(manifest, adapter->default_database()),
      order(manifest, relations, wanted),
      hooks(manifest),
      reader(services, settings_of(configuration), options),
      sources(services, dialect, reader),
      places(configuration),
      nodes(manifest.nodes.size()) {
  Strings selected;
  for (const Node& node : manifest.nodes) {
    if (node.is_refable()) selected.push_back(node.unique_id);
  }
  services.set_selected_resources(std::move(selected));
}

}  // namespace plait
