#pragma once

#include <functional>
#include <optional>

#include "base/text.h"
#include "sql/dialect/dialect.h"
#include "state/change/signature.h"

// SQL text in, a signature of its result out. It rests on tokens and the syntax tree, never on the binder,
// and a name depends on everything that it could mean.
namespace plait {

// What lies outside the text. A name comes as its parts, without quotes and folded.
class Outside {
 public:
  virtual ~Outside() = default;

  virtual Signature table(const Strings& name) = 0;
  virtual Digest files(std::string_view pattern) = 0;
  virtual std::optional<Digest> function(const Strings& name) = 0;  // One of the project's own.
  // Hears why a digest got kClock or kUnseen: "calls now()".
  virtual void explain(Mark mark, std::string cause) = 0;
};

// For a text whose tables and files count only as wholes.
class WholeInputs final : public Outside {
 public:
  std::function<Digest(const Strings&)> find_table;
  std::function<Digest(std::string_view)> find_files;

  Signature table(const Strings& name) override { return Signature::opaque(find_table(name)); }
  Digest files(std::string_view pattern) override { return find_files(pattern); }
  std::optional<Digest> function(const Strings& /*name*/) override { return std::nullopt; }
  void explain(Mark /*mark*/, std::string /*cause*/) override {}
};

struct SignedQuery {
  Signature result;
  Digest code;      // Of its tokens.
  Digest mentions;  // Of every column that it names, even to no effect: without one it would fail.

  Digest fingerprint() const { return digest_of(code, mentions, result.whole()); }
};

SignedQuery sign_query(std::string_view text, const sql::Dialect& dialect, Outside& outside);

// One statement of a hook.
struct SignedStatement {
  Digest code;
  Digest reads;
  // The table that it writes. Empty for a query, or where `reads` is kUnseen because it may write any.
  Strings target;
};

SignedStatement sign_statement(std::string_view text, const sql::Dialect& dialect, Outside& outside);

Digest digest_tokens(std::string_view text, const sql::Dialect& dialect);
// Whether `longer` is `shorter` with tokens put in.
bool only_adds_tokens(std::string_view shorter, std::string_view longer, const sql::Dialect& dialect);
bool same_name(std::string_view a, std::string_view b, const sql::Dialect& dialect);

}  // namespace plait
