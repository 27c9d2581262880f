// var() and env_var().

#include <array>

#include "base/environment.h"
#include "base/secrets.h"
#include "context/names/names.h"
#include "context/shared_state.h"
#include "value/json.h"

namespace plait {
namespace {

// The dicts of vars that a render sees, the strongest first. Any may be None.
using VarLayers = std::array<const Value*, 6>;

VarLayers layers_of(const RenderContext& context) {
  static const Value kNone{};
  const Configuration& configuration = context.configuration();
  VarLayers layers{&context.subject().options.overrides["vars"],
                   &configuration.options.vars,
                   &kNone,
                   &kNone,
                   &kNone,
                   &kNone};
  if (!context.is_in(kInLoadedProject & ~kInQueryComment)) return layers;
  const std::string_view package = context.subject().package;
  layers[3] = &configuration.root().settings["vars"];
  layers[2] = &(*layers[3])[package];
  if (const Project* own = configuration.find_project(package);
      own != nullptr && own != &configuration.root()) {
    layers[5] = &own->settings["vars"];
    layers[4] = &(*layers[5])[package];
  }
  return layers;
}

const Value* find_var(const RenderContext& context, const Value& name) {
  if (!name.is_string()) return nullptr;
  for (const Value* layer : layers_of(context)) {
    if (const Value* found = layer->entries().lookup(name)) return found;
  }
  return nullptr;
}

[[noreturn]] void throw_missing(const RenderContext& context, const Value& name) {
  Strings names;
  for (const Value* layer : layers_of(context)) {
    for (const auto& entry : layer->entries()) add_once(names, entry.key.str());
  }
  // Only the names: a var's value may be a secret.
  throw Error(cat("Required var '", name.str(), "' not found in config:\nVars supplied to ",
                  context.subject_name(), " = ", to_json(names), did_you_mean(name.str(), names)));
}

Value rendered(RenderContext& context, const Value& value) {
  if (!value.is_string()) return value.deep_copy();
  if (context.is_in(kInProperties | kInDocs) || !needs_render(value.as_string())) return value;
  if (context.subject().services == nullptr)
    return context.render(*jinja::compile(value.as_string(), kInlineTemplate));
  return context.render(context.services().shared().program(value.as_string()));
}

class Var final : public WithMethods<Var> {
 public:
  static std::span<const Method<Var>> methods() {
    static constexpr Method<Var> kMethods[] = {
        {"has_var",
         [](Var&, const Args& args) {
           return Value(find_var(RenderContext::current(), args.required(0, "var_name")) != nullptr);
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "Var"; }
  bool is_callable() const override { return true; }

  Value call(const Args& args) override {
    args.allow("var", {"var_name", "default"});
    RenderContext& context = RenderContext::current();
    const Value& name = args.required(0, "var_name");
    Node* parsed = context.subject().parsed;
    const Value* found = find_var(context, name);
    if (found == nullptr) {
      if (const Value* fallback = args.find(1, "default")) return *fallback;
      if (parsed != nullptr) return {};
      throw_missing(context, name);
    }
    if (parsed != nullptr) {
      if (parsed->vars_read.is_none()) parsed->vars_read = Value::dict();
      parsed->vars_read.as_dict().put(name, *found);
    }
    return rendered(context, *found);
  }
};

// A profile's template gets a mark in the place of a secret, so that no filter can turn the secret into
// text that masking would not know.
constexpr std::string_view kSecretStart = "$$$DBT_SECRET_START$$$";
constexpr std::string_view kSecretEnd = "$$$DBT_SECRET_END$$$";

Value env_var(RenderContext& context, const Args& args) {
  args.allow("env_var", {"var", "default"});
  const std::string_view name = args.required(0, "var").as_string();
  if (const Value* given = context.subject().options.overrides["env_vars"].entries().find(name)) {
    return given->deep_copy();
  }
  const bool is_secret = name.starts_with(kSecretPrefix);
  if (is_secret && !context.is_in(kInProfile)) {
    throw Error(ErrorKind::kParsing,
                cat("Secret env vars are allowed only in profiles.yml or packages.yml. Found '", name,
                    "' referenced elsewhere."));
  }
  if (const std::optional<std::string> value = environment_variable(name);
      value && !name.starts_with("DBT_ENV_PRIVATE")) {
    return is_secret ? cat(kSecretStart, name, kSecretEnd) : *value;
  }
  Value fallback = args.optional(1, "default");
  if (fallback.is_none())
    throw Error(ErrorKind::kParsing, cat("Env var required but not provided: '", name, '\''));
  return fallback;
}

}  // namespace

std::string reveal_secrets(std::string_view text) {
  std::string revealed(text);
  if (!contains(text, kSecretStart)) return revealed;
  for (const auto& [name, value] : environment_with_prefix(kSecretPrefix)) {
    revealed = replace_all(revealed, cat(kSecretStart, name, kSecretEnd), value);
  }
  return revealed;
}

void add_variable_names(NameTable& table) {
  table.constant("var", kEverywhere, make_object<Var>());
  table.function("env_var", kEverywhere, env_var);
}

}  // namespace plait
