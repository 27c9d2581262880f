#include "state/change/detector.h"

#include <algorithm>
#include <array>

#include "adapter/session.h"
#include "analysis/project_analysis.h"
#include "base/hash.h"
#include "sql/syntax/lexer.h"

namespace plait {

std::string_view cause_name(Cause cause) {
  constexpr std::array kNames = {"unchanged", "new",    "forced",   "code",   "config",
                                 "parent",    "source", "volatile", "unknown"};
  return kNames.at(static_cast<size_t>(cause));
}

struct ChangeDetector::Walk {
  Services& services;
  std::vector<Record> records;
};

ChangeDetector::ChangeDetector(Services& services, Mode /*mode*/)
    : walk_(new Walk{services, std::vector<Record>(services.manifest().nodes.size())}) {}

ChangeDetector::~ChangeDetector() = default;

void ChangeDetector::assume(const Node& node, Record record) { walk_->records[node.id] = std::move(record); }

Verdict ChangeDetector::decide(const Question& question) {
  const Node& node = question.node;
  std::string text = cat(node.checksum, node.config.repr());
  bool known = !node.is_python && node.type != ResourceType::kUnitTest;
  try {
    const std::string sql = NodeContext(walk_->services, node, {.session = &question.session}).render_code();
    const sql::Dialect& dialect = dialect_of(walk_->services.adapter());
    for (const sql::Token& token : sql::tokenize(sql, dialect))
      append(text, ' ', sql.substr(token.begin, token.end - token.begin));
    known = known && !sql::analyze(sql, dialect).is_volatile;
  } catch (const Error&) {
    known = false;
  }
  for (const NodeId parent : node.parents) {
    known = known && !walk_->records[parent].empty();
    text += walk_->records[parent].contents();
  }
  const std::string fingerprint = md5_hex(known && question.forced.empty() ? text : random_uuid());
  Verdict verdict{.cause = Cause::kUnknown, .reason = "its code or its inputs may have changed"};
  verdict.record =
      Record(Value::dict({{"recipe", 0}, {"fingerprint", fingerprint}, {"contents", fingerprint}}));
  const auto found = std::ranges::find(question.candidates, fingerprint, &Record::fingerprint);
  if (found != question.candidates.end()) {
    verdict.reuse = found - question.candidates.begin();
    verdict.cause = Cause::kUnchanged;
    verdict.reason = "unchanged";
  }
  assume(node, verdict.record);
  return verdict;
}

}  // namespace plait
