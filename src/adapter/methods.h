#pragma once

#include "adapter/session.h"

// The methods of `adapter`.
namespace plait {

struct AdapterCall {
  Warehouse& warehouse;
  Session* session;  // Null while parsing, so only for a method that has a stand-in.
  const Args& args;
};

// What a method gives while parsing, in place of running.
enum class StandIn : uint8_t {
  kRunsAsUsual,
  kNone,
  kFalse,
  kEmptyText,
  kEmptyList,
  kEmptyResult,
  kPairOfNones
};

struct AdapterMethod {
  std::string_view name;
  Value (*body)(const AdapterCall& call);
  StandIn stand_in = StandIn::kRunsAsUsual;
};

// Those that every warehouse has, unless it has its own of the same name.
std::span<const AdapterMethod> statement_methods();
std::span<const AdapterMethod> catalog_methods();
std::span<const AdapterMethod> config_methods();

// As the `adapter` of a template would.
Value call_adapter(Session& session, std::string_view method, std::initializer_list<Value> arguments);

}  // namespace plait
