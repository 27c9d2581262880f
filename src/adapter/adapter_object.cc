#include "adapter/adapter_object.h"

#include "adapter/interceptor.h"
#include "adapter/warehouse.h"

namespace plait {
namespace {

Value stand_in_value(StandIn stand_in) {
  switch (stand_in) {
    case StandIn::kFalse:
      return false;
    case StandIn::kEmptyText:
      return "";
    case StandIn::kEmptyList:
      return Value::list();
    case StandIn::kEmptyResult:
      return Value::tuple({"", empty_table()});
    case StandIn::kPairOfNones:
      return Value::tuple({Value(), Value()});
    default:
      return {};
  }
}

Value invoke(const AdapterMethod& method, const AdapterCall& call) {
  Interceptor* interceptor = call.session != nullptr ? call.session->interceptor() : nullptr;
  std::optional<Value> answer =
      interceptor != nullptr ? interceptor->call(method.name, call.args) : std::nullopt;
  return answer ? std::move(*answer) : method.body(call);
}

class AdapterObject final : public Object {
 public:
  AdapterObject(Warehouse& warehouse, Session* session) : warehouse_(warehouse), session_(session) {}

  std::string_view type_name() const override {
    return session_ != nullptr ? "RuntimeDatabaseWrapper" : "ParseDatabaseWrapper";
  }

  std::optional<Value> attribute(std::string_view name) override {
    if (name == "Relation" || name == "Column") return warehouse_.api()[name];
    if (name == "behavior") return warehouse_.behavior();
    return std::nullopt;
  }

  bool has_method(std::string_view name) const override { return warehouse_.find_method(name) != nullptr; }

  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    const AdapterMethod* method = warehouse_.find_method(name);
    if (method == nullptr) return std::nullopt;
    if (session_ == nullptr && method->stand_in != StandIn::kRunsAsUsual)
      return stand_in_value(method->stand_in);
    return invoke(*method, {warehouse_, session_, args});
  }

 private:
  Warehouse& warehouse_;
  Session* session_;
};

}  // namespace

Value make_adapter_object(Session& session) {
  return make_object<AdapterObject>(session.warehouse(), &session);
}

Value make_parse_adapter_object(Adapter& adapter) {
  return make_object<AdapterObject>(adapter.warehouse(), nullptr);
}

Value call_adapter(Session& session, std::string_view method, std::initializer_list<Value> arguments) {
  return invoke(*session.warehouse().find_method(method),
                {session.warehouse(), &session, {.positional = arguments}});
}

}  // namespace plait
