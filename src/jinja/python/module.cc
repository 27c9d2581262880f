#include "jinja/python/module.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/members.h"
#include "jinja/python/modules.h"

namespace plait::jinja {
namespace {

class Exporter : public Object {
 public:
  Exporter(std::string_view name, std::span<const Export> exports) : name_(name), exports_(exports) {}

  std::optional<Value> attribute(std::string_view name) override {
    const Export* found = find(name);
    if (found == nullptr) return std::nullopt;
    return found->make != nullptr ? found->make() : make_function(name, found->function);
  }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    const Export* found = find(name);
    if (found == nullptr || found->function == nullptr) return std::nullopt;
    return found->function(args);
  }

 protected:
  std::string_view name() const { return name_; }
  std::span<const Export> exports() const { return exports_; }

 private:
  const Export* find(std::string_view name) const {
    for (const Export& entry : exports_) {
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }

  std::string_view name_;
  std::span<const Export> exports_;
};

class Module final : public Exporter {
 public:
  using Exporter::Exporter;

  std::string_view type_name() const override { return "module"; }
  std::string repr() const override { return cat("<module '", name(), "'>"); }
  bool is_mapping() const override { return true; }
  std::optional<size_t> length() const override { return exports().size(); }
  std::optional<Value> item(const Value& key) override {
    return key.is_string() ? attribute(key.as_string()) : std::nullopt;
  }
  std::optional<List> iterate() override {
    List names;
    for (const Export& entry : exports()) names.emplace_back(entry.name);
    return names;
  }
  bool has_method(std::string_view name) const override {
    return name == "get" || name == "keys" || name == "values" || name == "items";
  }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (!has_method(name)) return Exporter::call_method(name, args);
    Dict all;
    for (const Export& entry : exports()) all.set(entry.name, attribute(entry.name).value_or(Value()));
    return call_member(std::move(all), name, args);
  }
};

class Class final : public Exporter {
 public:
  Class(std::string_view name, Value (*construct)(const Args&), std::span<const Export> exports,
        Value specimen)
      : Exporter(name, exports), construct_(construct), specimen_(std::move(specimen)) {}

  std::string_view type_name() const override { return "type"; }
  std::string repr() const override { return cat("<class '", name(), "'>"); }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override {
    if (construct_ == nullptr) throw Error(cat("a template cannot make a ", name()));
    return construct_(args);
  }
  bool has_method(std::string_view name) const override {
    return specimen_.is_object() && specimen_.as_object().has_method(name);
  }
  std::optional<Value> call_method(std::string_view method, const Args& args) override {
    if (!has_method(method)) return Exporter::call_method(method, args);
    std::optional<Value> result;
    if (!args.positional.empty())
      result = call_member(args.positional[0], method, {args.positional.subspan(1), args.keywords});
    if (!result) throw Error(cat(name(), ".", method, "() needs a ", name(), " as its first argument"));
    return result;
  }

 private:
  Value (*construct_)(const Args&);
  Value specimen_;
};

}  // namespace

Value make_module(std::string_view name, std::span<const Export> exports) {
  return make_object<Module>(name, exports).make_immortal();
}

Value make_class(std::string_view name, Value (*construct)(const Args& args), std::span<const Export> exports,
                 Value specimen) {
  return make_object<Class>(name, construct, exports, std::move(specimen)).make_immortal();
}

Value python_modules() {
  static const Value kModules = Value::dict({{"pytz", pytz_module()},
                                             {"datetime", datetime_module()},
                                             {"re", re_module()},
                                             {"itertools", itertools_module()}});
  return kModules.deep_copy();
}

}  // namespace plait::jinja
