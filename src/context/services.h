#pragma once

#include <functional>
#include <memory>

#include "adapter/adapter.h"
#include "base/diagnostic.h"
#include "manifest/manifest.h"
#include "manifest/project.h"

namespace plait {

struct SharedState;

// Where templates' log(), print() and warnings go. Called from many threads.
class Messages {
 public:
  virtual ~Messages() = default;

  virtual void log(std::string_view text, bool info) = 0;
  virtual void print(std::string_view text) = 0;
  // Throws it as an Error where --warn-error asks for that.
  virtual void warn(Diagnostic warning) = 0;
};

// What all renders of one command share: the macro tables of each package, vars, `target`, `graph`.
// Made once the macros are known; the manifest's nodes may be added later, before the first render
// with `execute` true.
class Services {
 public:
  Services(const Configuration& configuration, const Manifest& manifest, Adapter& adapter,
           Messages& messages);
  ~Services();

  const Configuration& configuration() const { return configuration_; }
  const Manifest& manifest() const { return manifest_; }
  Adapter& adapter() const { return adapter_; }
  Messages& messages() const { return messages_; }

  // The unique ids that templates see as `selected_resources`. Set before the renders start.
  void set_selected_resources(Strings unique_ids);

  SharedState& shared() const { return *shared_; }  // For this layer's own use.

 private:
  const Configuration& configuration_;
  const Manifest& manifest_;
  Adapter& adapter_;
  Messages& messages_;
  std::unique_ptr<SharedState> shared_;
};

}  // namespace plait
