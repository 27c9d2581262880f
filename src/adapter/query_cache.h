#pragma once

#include "adapter/interceptor.h"

namespace plait {

// The results of templates' queries, as a file each in target/query_cache/. They serve for 12 hours, and
// only the target that gave them. For any thread.
class QueryCache final : public Interceptor {
 public:
  struct Status {
    size_t fresh = 0;
    size_t expired = 0;
  };

  static std::string folder_in(std::string_view target_path);
  static Status status(std::string_view target_path);

  QueryCache(std::string_view target_path, const Adapter& adapter);

  std::optional<Executed> find(std::string_view sql) const;
  // Returns whether that changed the answer. One that holds a secret is not kept.
  bool store(std::string_view sql, const Executed& answer) const;

  Executed execute(std::string_view sql, const ExecuteOptions& options,
                   const std::function<Executed()>& send) override;

 private:
  std::string path_of(std::string_view sql) const;

  std::string folder_;
  std::string warehouse_;
};

}  // namespace plait
