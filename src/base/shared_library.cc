#include "base/shared_library.h"

#include <dlfcn.h>

#include "base/diagnostic.h"
#include "base/text.h"

namespace plait {

SharedLibrary::SharedLibrary(std::string name, std::string_view remedy)
    : name_(std::move(name)), handle_(dlopen(name_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(ErrorKind::kRuntime, cat("Cannot load ", dlerror(), ". ", remedy));
}

void* SharedLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) throw Error(ErrorKind::kRuntime, cat(name_, " has no function ", symbol, "."));
  return address;
}

}  // namespace plait
