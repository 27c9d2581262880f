#pragma once

#include <string>
#include <string_view>

namespace plait {

// A library that only some commands need, loaded on first use because each costs milliseconds.
// It stays loaded for the life of the process.
class SharedLibrary {
 public:
  // `remedy` ends the message when the library is missing.
  SharedLibrary(std::string name, std::string_view remedy);

  template <typename Function>
  Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(find(symbol));
  }

 private:
  void* find(const char* symbol) const;

  std::string name_;
  void* handle_;
};

}  // namespace plait
