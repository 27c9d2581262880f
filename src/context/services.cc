#include "context/services.h"

#include "adapter/adapter_object.h"
#include "context/parse_render.h"
#include "context/shared_state.h"

namespace plait {

Value make_target(const Profile& profile, const Adapter& adapter) {
  Value target = adapter.target().deep_copy();
  Dict& entries = target.as_dict();
  entries.set("type", adapter.type());
  entries.set("threads", profile.threads);
  entries.set("name", profile.target_name);
  entries.set("target_name", profile.target_name);
  entries.set("profile_name", profile.name);
  return target;
}

namespace {

// Every render copies `target`; with interned strings, threads do not fight over their reference counts.
Value with_interned_strings(const Value& dict) {
  Dict entries;
  for (const auto& [key, value] : dict.entries()) {
    entries.put(Value::interned(key.str()), value.is_string() ? Value::interned(value.as_string()) : value);
  }
  return entries;
}

}  // namespace

SharedState::SharedState(const Services& services)
    : macros(services.configuration(), services.manifest().macros, services.adapter().type_names()),
      target(with_interned_strings(make_target(services.configuration().profile, services.adapter()))),
      parse_adapter(make_parse_adapter_object(services.adapter())) {}

const jinja::Program& SharedState::program(std::string_view text) {
  return *programs.get(text, [&] { return jinja::compile(text, kInlineTemplate); });
}

Services::Services(const Configuration& configuration, const Manifest& manifest, Adapter& adapter,
                   Messages& messages)
    : configuration_(configuration),
      manifest_(manifest),
      adapter_(adapter),
      messages_(messages),
      shared_(std::make_unique<SharedState>(*this)) {}

Services::~Services() = default;

void Services::set_selected_resources(Strings unique_ids) { shared_->selected_resources = unique_ids; }

}  // namespace plait
