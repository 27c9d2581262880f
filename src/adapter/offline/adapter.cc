#include "adapter/offline/adapter.h"

#include <algorithm>

#include "adapter/profile_keys.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kSecretWords[] = {"pass", "secret", "token", "private_key"};

// A profile's key whose environment variable is not set. Any use is an error, so that no name is made from
// an empty text.
class UnsetSetting final : public Object {
 public:
  explicit UnsetSetting(Diagnostic cause) : cause_(std::move(cause)) {}

  std::string_view type_name() const override { return "str"; }
  std::string repr() const override { throw Error(cause_); }
  bool truthy() const override { throw Error(cause_); }
  std::optional<Value> attribute(std::string_view /*name*/) override { throw Error(cause_); }
  bool has_method(std::string_view /*name*/) const override { throw Error(cause_); }
  std::optional<Value> call_method(std::string_view /*name*/, const Args& /*args*/) override {
    throw Error(cause_);
  }
  std::optional<Value> item(const Value& /*key*/) override { throw Error(cause_); }
  std::optional<size_t> length() const override { throw Error(cause_); }
  std::optional<List> iterate() override { throw Error(cause_); }
  bool contains(const Value& /*needle*/) override { throw Error(cause_); }
  bool equals(const Value& /*other*/) const override { throw Error(cause_); }
  uint64_t hash() const override { throw Error(cause_); }
  std::optional<Value> apply(Operator /*op*/, const Value& /*other*/, bool /*reflected*/) const override {
    throw Error(cause_);
  }
  std::optional<Value> to_data() const override { throw Error(cause_); }

 private:
  Diagnostic cause_;
};

void register_secrets(const Value& settings, const Dict& shown) {
  for (const auto& [key, value] : settings.entries()) {
    const std::string name = key.str();
    const auto is_in_name = [&](std::string_view word) { return contains(name, word); };
    if (value.is_string() && std::ranges::any_of(kSecretWords, is_in_name))
      register_password(value.as_string(), shown);
    register_secrets(value, shown);
  }
}

// Only the keys that name relations are required: the others serve a connection.
Value read_target(const OfflineWarehouse& warehouse, const Value& written) {
  const WarehouseTraits& traits = warehouse.traits;
  const Value output = traits.project.without_aliases(written);
  Value shown = parse_yaml(warehouse.target_keys);
  Dict& target = shown.as_dict();
  Dict known;
  for (auto& [key, value] : target) {
    if (const Value& given = output[key.as_string()]; !given.is_none()) value = given;
    if (value.is_string()) known.put(key, value);
  }
  register_secrets(output, known);
  target.set("schema", require_key(output, "schema", KeyType::kText));
  if (warehouse.settle_target != nullptr) warehouse.settle_target(target, output);
  if (traits.relations.has_databases) target.set("database", require_key(shown, "database", KeyType::kText));
  for (const NamePair& alias : traits.project.key_aliases) {
    if (target.contains(alias.to)) target.set(alias.from, target[alias.to]);
  }
  return shown;
}

class OfflineAdapter final : public Warehouse {
 public:
  OfflineAdapter(const OfflineWarehouse& warehouse, const Value& quoting, Value target)
      : Warehouse(warehouse.traits, quoting, target["database"].string_or(), target["schema"].str()),
        title_(warehouse.title),
        target_(std::move(target)) {}

  Value target() const override { return target_.deep_copy(); }
  bool uses_transactions() const override { return false; }
  void require_connection() const override { throw refusal(); }
  std::unique_ptr<Connection> connect() override { throw refusal(); }

 private:
  Error refusal() const {
    return {ErrorKind::kRuntime,
            cat("This needs a connection, and plait cannot connect to ", title_, " yet.")};
  }

  std::string_view title_;
  Value target_;
};

Value unless_running(const AdapterCall& call, Value stand_in) {
  if (call.session != nullptr) call.warehouse.require_connection();
  return stand_in;
}

}  // namespace

std::span<const OfflineWarehouse* const> offline_warehouses() {
  static constexpr const OfflineWarehouse* kAll[] = {&kBigQuery,  &kDatabricks, &kRedshift,
                                                     &kSnowflake, &kSpark,      &kTrino};
  return kAll;
}

std::unique_ptr<Adapter> make_offline_adapter(const OfflineWarehouse& warehouse,
                                              const AdapterSettings& settings) {
  return std::make_unique<OfflineAdapter>(warehouse, settings.quoting,
                                          read_target(warehouse, settings.output));
}

Value unset_setting(const Error& cause) { return make_object<UnsetSetting>(cause.diagnostic()); }

bool is_unset_setting(const Value& value) { return value.object_if<UnsetSetting>() != nullptr; }

Value only_in_a_run(const AdapterCall& call) { return unless_running(call, {}); }
Value only_in_a_run_or_true(const AdapterCall& call) { return unless_running(call, true); }
Value only_in_a_run_or_zero(const AdapterCall& call) { return unless_running(call, 0); }
Value only_in_a_run_or_dict(const AdapterCall& call) { return unless_running(call, Value::dict()); }

}  // namespace plait
