// Signs one chain of models a line from standard input, and answers each with a line.
// A case has `dialect` and `models`, a list of [name, sql]. Any other table is a source that never changes.

#include <iostream>

#include "state/change/description.h"
#include "state/change/sql/signing.h"
#include "value/json.h"

namespace plait {
namespace {

class Chain final : public Outside {
 public:
  Signature table(const Strings& name) override {
    const auto found = records.find(name.back());
    return found != records.end() ? seen_in(found->second) : Signature::opaque(digest_of(name.back()));
  }
  Digest files(std::string_view pattern) override { return digest_of(pattern); }
  std::optional<Digest> function(const Strings& /*name*/) override { return std::nullopt; }
  void explain(Mark /*mark*/, std::string /*cause*/) override {}

  StringMap<Record> records;
};

Value sign_chain(const Value& request, StringMap<Record>& built) {
  const sql::Dialect& dialect = *sql::find_dialect(request["dialect"].as_string());
  Chain chain;
  List answers;
  for (const Value& model : request["models"].items()) {
    const SignedQuery query = sign_query(model.items()[1].as_string(), dialect, chain);
    const Description description{.fingerprint = query.fingerprint(), .signature = query.result};
    const auto [version, is_new] = built.emplace(cat(model.items()[0].str(), description.fingerprint.text()),
                                                 description.to_record(unique_digest()));
    const bool is_reused = !is_new && !description.fingerprint.has(kNeverTheSame);
    if (!is_reused) version->second = description.to_record(unique_digest());
    chain.records[model.items()[0].str()] = version->second;

    const Signature seen = seen_in(version->second);
    List columns;
    for (const SignedColumn& column : seen.columns) {
      if (column.answers_to_any_name()) continue;
      const std::string reader = cat("select \"", column.name, "\" from w.", model.items()[0].str());
      const Digest digest = sign_query(reader, dialect, chain).result.columns[0].digest;
      columns.push_back(Value::list({column.name, digest.text()}));
    }
    answers.push_back(Value::dict({{"reused", is_reused},
                                   {"arbitrary", description.fingerprint.has(kArbitrary)},
                                   {"rows", seen.rows.text()},
                                   {"columns", Value::list(columns)}}));
  }
  return Value::list(std::move(answers));
}

}  // namespace
}  // namespace plait

// A case with `edited` may reuse the versions of the last one without it.
int main() {
  plait::StringMap<plait::Record> original;
  for (std::string line; std::getline(std::cin, line);) {
    const plait::Value request = plait::parse_json(line);
    if (!request["edited"].truthy()) original.clear();
    plait::StringMap<plait::Record> copy = original;
    const plait::Value answer = plait::sign_chain(request, request["edited"].truthy() ? copy : original);
    std::cout << plait::to_json(answer) << '\n' << std::flush;
  }
}
