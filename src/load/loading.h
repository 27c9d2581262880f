#pragma once

#include <array>
#include <mutex>

#include "context/parse_render.h"
#include "load/nodes/config_layers.h"

namespace plait {

// What the stages of one load share. Every member may be used from many threads.
struct Loading {
  Loading(const Configuration& configuration, Adapter& adapter, Messages& messages, Manifest& manifest);

  const Configuration& configuration;
  Adapter& adapter;
  Messages& messages;
  Manifest& manifest;
  Services* services = nullptr;  // Once the macros are known.
  const ConfigLayers configs;
  const Value target;
  Diagnostics errors;
  Diagnostics warnings;

  // A mistake loses one task and no more. `locate` gives the place for an error that has none.
  bool attempt(const auto& task, const auto& locate) {
    try {
      task();
      return true;
    } catch (Error& error) {
      if (error.diagnostic().kind == ErrorKind::kInterrupted) throw;
      if (!error.diagnostic().location) error.diagnostic().location = locate();
      errors.add(std::move(error.diagnostic()));
      return false;
    }
  }

  void fail(std::string message, Location location);
  void warn(std::string code, std::string message, Location location);
  // Warns of each key that `shape` lacks and nearly has. dbt passes over them in silence.
  void warn_of_slips(const Shape& shape, const Value& written, const YamlPlace& place);

  YamlScope scope(YamlScope::File file, std::string_view package) const;

  // A hook that dbt_project.yml gives to thousands of nodes is compiled once.
  jinja::ProgramRef compiled_hook(std::string_view sql);

 private:
  std::mutex hooks_mutex_;
  StringMap<jinja::ProgramRef> hooks_;
};

}  // namespace plait
