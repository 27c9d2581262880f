// `config`: it records settings while a node is parsed, and answers with them when it runs.

#include "context/mapping_object.h"
#include "context/names/names.h"
#include "value/operations.h"

namespace plait {
namespace {

void respell_hook(Dict& settings, std::string_view written, std::string_view proper) {
  if (!settings.contains(written)) return;
  if (settings.contains(proper)) {
    throw Error(cat("Invalid config, has conflicting keys \"", written, "\" and \"", proper, '"'));
  }
  settings.set(proper, settings.take(written));
}

Value record_settings(Dict settings) {
  respell_hook(settings, "pre_hook", "pre-hook");
  respell_hook(settings, "post_hook", "post-hook");
  const auto* on_config = RenderContext::current().subject().on_config;
  if (on_config != nullptr && *on_config) (*on_config)(std::move(settings));
  return "";
}

class ConfigObject : public Object {
 public:
  bool is_callable() const override { return true; }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "model") return model_of(RenderContext::current());
    return std::nullopt;
  }
};

class ParseConfig final : public WithMethods<ParseConfig, ConfigObject> {
 public:
  static std::span<const Method<ParseConfig>> methods() {
    constexpr auto kEmpty = [](ParseConfig&, const Args&) { return Value(""); };
    constexpr auto kFalse = [](ParseConfig&, const Args&) { return Value(false); };
    static constexpr Method<ParseConfig> kMethods[] = {
        {"get", kEmpty},
        {"require", kEmpty},
        {"meta_get", kEmpty},
        {"meta_require", kEmpty},
        {"persist_relation_docs", kFalse},
        {"persist_column_docs", kFalse},
        {"set",
         [](ParseConfig&, const Args& args) {
           Dict settings;
           settings.put(args.required(0, "name"), args.required(1, "value"));
           return record_settings(std::move(settings));
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "ParseConfigObject"; }

  Value call(const Args& args) override {
    if (args.positional.size() == 1 && args.keywords.empty() && is_mapping_argument(args.positional[0])) {
      return record_settings(as_plain_dict(args.positional[0]).entries());
    }
    if (!args.positional.empty() || args.keywords.empty()) {
      throw Error("Invalid inline model config: config() takes keyword arguments, or one dict");
    }
    Dict settings;
    settings.reserve(args.keywords.size());
    for (const auto& [name, value] : args.keywords) settings.put(name, value);
    return record_settings(std::move(settings));
  }

 private:
  static bool is_mapping_argument(const Value& value) {
    return plait::is_mapping(value) || value.is_undefined();
  }
};

class RunConfig final : public WithMethods<RunConfig, ConfigObject> {
 public:
  explicit RunConfig(const RenderSubject& subject)
      : config_(subject.node != nullptr ? subject.node->config : Value()) {}

  static std::span<const Method<RunConfig>> methods() {
    static constexpr Method<RunConfig> kMethods[] = {
        {"get", [](RunConfig& self, const Args& args) { return get(self.setting(name_in(args)), args); }},
        {"require",
         [](RunConfig& self, const Args& args) { return require(self.setting(name_in(args)), args); }},
        {"meta_get", [](RunConfig& self, const Args& args) { return get(self.meta(name_in(args)), args); }},
        {"meta_require",
         [](RunConfig& self, const Args& args) { return require(self.meta(name_in(args)), args); }},
        {"persist_relation_docs", [](RunConfig& self, const Args&) { return self.persists("relation"); }},
        {"persist_column_docs", [](RunConfig& self, const Args&) { return self.persists("columns"); }},
        {"set", [](RunConfig&, const Args&) { return Value(""); }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "RuntimeConfigObject"; }
  Value call(const Args& /*args*/) override { return ""; }
  void set(std::string_view name, Value value) { own_.set(name, std::move(value)); }

 private:
  static std::string_view name_in(const Args& args) { return args.required(0, "name").as_string(); }

  static Value get(const Value* found, const Args& args) {
    const Value fallback = args.optional(1, "default");
    const Value validator = args.optional(2, "validator");
    Value value = found != nullptr ? *found : fallback;
    if (!validator.is_none() && !fallback.is_none()) plait::call(validator, {value});
    return value;
  }

  static Value require(const Value* found, const Args& args) {
    if (found == nullptr) {
      const RenderSubject& subject = RenderContext::current().subject();
      throw Error(cat("Model '", subject.node != nullptr ? subject.node->unique_id : subject.macro->unique_id,
                      "' does not define a required config parameter '", name_in(args), "'."));
    }
    Value value = *found;
    if (const Value validator = args.optional(1, "validator"); !validator.is_none())
      plait::call(validator, {value});
    return value;
  }

  const Value* setting(std::string_view name) {
    if (name == "pre_hook") name = "pre-hook";
    if (name == "post_hook") name = "post-hook";
    if (const Value* own = own_.find(name)) return own;
    const Value* found = config_.entries().find(name);
    if (found == nullptr || !(found->is_dict() || found->is_list())) return found;
    own_.set(name, found->deep_copy());
    return own_.find(name);
  }

  const Value* meta(std::string_view name) {
    const Value* all = setting("meta");
    return all != nullptr ? all->entries().find(name) : nullptr;
  }

  Value persists(std::string_view part) {
    const Value* docs = setting("persist_docs");
    if (docs == nullptr) return false;
    if (!docs->is_dict()) {
      throw Error(
          cat("Invalid value provided for 'persist_docs'. Expected dict but received ", docs->type_name()));
    }
    const Value* wanted = docs->entries().find(part);
    return wanted != nullptr ? *wanted : false;
  }

  Value config_;
  Dict own_;  // The copies handed out, which a template may have changed.
};

}  // namespace

void override_config(RenderContext& context, std::string_view name, Value value) {
  const Value config = context.built_in("config").value_or(Value());
  if (auto* own = config.object_if<RunConfig>()) own->set(name, std::move(value));
}

void add_config_names(NameTable& table) {
  table.property("config", kInMacros, [](RenderContext& context) {
    static const Value kParseConfig = make_object<ParseConfig>().make_immortal();
    return context.subject().parsed != nullptr ? kParseConfig : make_object<RunConfig>(context.subject());
  });
}

}  // namespace plait
