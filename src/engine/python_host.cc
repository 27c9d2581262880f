#include "engine/python_host.h"

#include "base/diagnostic.h"
#include "value/json.h"

namespace plait {
namespace {

std::atomic<PythonHost> python_host = nullptr;

}  // namespace

void set_python_host(PythonHost host) { python_host = host; }

Value ask_python(const Value& request) {
  const PythonHost host = python_host;
  if (host == nullptr) {
    throw Error(ErrorKind::kRuntime, "Python models need the `plait` command of the Python package.");
  }
  std::string answer = R"({"error": "Python gave no answer."})";
  host(
      to_json(request).c_str(),
      [](void* receiver, const char* text) { *static_cast<std::string*>(receiver) = text; }, &answer);
  return parse_json(answer);
}

}  // namespace plait
