#include "local/store/words.h"

#include "adapter/quoting.h"

namespace plait::local {
namespace {

constexpr std::string_view kWarehouseQuestion = "needs-warehouse";

}  // namespace

std::string quoted_name(std::string_view name, const sql::Dialect& dialect) {
  return Quotes{.mark = dialect.has(sql::Feature::kBackquotedNames) ? '`' : '"',
                .escapes_with_backslash = dialect.has(sql::Feature::kDashedTableNames)}
      .around(name);
}

void refuse(std::string_view what) {
  throw Error(ErrorKind::kRuntime, cat("This cannot run locally: ", what, '.'));
}

void refuse_warehouse_question(std::string_view what) {
  Error error(ErrorKind::kRuntime, cat("This cannot run locally: ", what, " needs the warehouse itself."));
  error.diagnostic().code = kWarehouseQuestion;
  throw Error(error);
}

bool is_warehouse_question(const Error& error) { return error.diagnostic().code == kWarehouseQuestion; }

}  // namespace plait::local
