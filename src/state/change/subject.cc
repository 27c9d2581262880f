#include "state/change/subject.h"

#include <algorithm>

#include "adapter/seed/seed_table.h"
#include "base/path.h"
#include "sql/plan/analysis.h"
#include "sql/syntax/tree.h"
#include "state/change/hooks.h"
#include "workspace/workspace.h"

namespace plait {
namespace {

// A unit test runs its model's code.
const Node& code_owner(const Manifest& manifest, const Node& node) {
  return node.type == ResourceType::kUnitTest && !node.parents.empty() ? manifest.nodes[node.parents[0]]
                                                                       : node;
}

}  // namespace

Subject::Subject(Walk& walk, const Question& question)
    : node(question.node), reads(walk, code_owner(walk.manifest, node), question.session), walk_(walk) {
  const Node& owner = code_owner(walk.manifest, node);
  description.holding = holding_of(node);
  description.presentation = digest_presentation(node);
  description.settings = digest_settings(node);
  Dict& settings = description.settings.as_dict();
  if (!owner.is_python) rendered = walk.renderer.render(owner, question);
  description.sql = rendered.sql;

  session_ = walk.session_settings(question.session);
  settings.set("(session)", session_.text());
  overrides_ = walk.overrides.of(node);
  if (&owner != &node) {
    // Its overrides may lead the model down other branches.
    overrides_ =
        digest_of(walk.overrides.all_macros(), owner.code.text(), digest_value(digest_settings(owner)));
    rendered.hooks = rendered.increment_hooks = {};
  }
  if (overrides_) settings.set("(macros)", overrides_->text());
  if (node.type == ResourceType::kSeed) {
    const Project& project = *walk.services.configuration().find_project(node.package_name);
    seed_file_ = walk.files
                     .of_file(join_path(project.root,
                                        node.config["sqlmesh"]["path"].string_or(node.original_file_path)))
                     .digest;
  }

  Hasher text;
  for (const std::string* part : {&rendered.sql, &rendered.increment, &rendered.header, &rendered.failure}) {
    text.add(*part);
  }
  for (const Strings* hooks : {&rendered.hooks.before, &rendered.hooks.after}) text.add(join(*hooks, ";"));
  for (const Strings* hooks : {&rendered.increment_hooks.before, &rendered.increment_hooks.after}) {
    if (!hooks->empty()) text.add(join(*hooks, ";"));
  }
  for (const auto& [name, digest] : settings) text.add(cat(name.as_string(), digest.as_string()));
  text.add(seed_file_);
  description.text = text.finish();
}

bool Subject::is_exactly(const Record& record) {
  return digest_in(record, "text") == description.text && !description.text.has(kUnseen) &&
         !digest_in(record, "fingerprint").has(kNeverTheSame) && reads.are_as_listed(record.json()["reads"]);
}

SignedQuery Subject::unseen(std::string cause) {
  reads.explain(kUnseen, std::move(cause));
  const Digest code = digest_bytes(node.code.text());
  return {Signature::opaque(code.with(kUnseen)), code};
}

SignedQuery Subject::sign_seed() {
  Value table;
  try {
    table = read_seed_of(walk_.services.configuration(), node);
  } catch (const Error&) {
    return unseen("cannot be read");
  }
  const Csv& csv = dynamic_cast<const SeedTable&>(*as_table(table).data()).csv();
  const Strings& names = as_table(table).column_names();
  const bool is_quoted = node.config["quote_columns"] != Value(false);
  Signature signature{digest_of(csv.row_count(), is_quoted)};
  for (size_t column = 0; column < names.size(); ++column) {
    Hasher cells;
    for (size_t row = 0; row < csv.row_count(); ++row) cells.add(csv.cell(row, column));
    for (const auto& [name, type] : node.config["column_types"].entries()) {
      if (equals_ignoring_case(name.str(), names[column])) cells.add(digest_of(name.str(), type.str()));
    }
    signature.columns.push_back({is_quoted ? std::string(walk_.dialect.kept_part(names[column]))
                                           : sql::fold_name(names[column], walk_.dialect),
                                 cells.finish()});
  }
  const Digest code = signature.whole();
  return {std::move(signature), code};
}

SignedQuery Subject::sign_code() {
  if (code_owner(walk_.manifest, node).is_python) return unseen("is Python, which may read anything");
  if (!rendered.failure.empty()) return unseen(rendered.failure);
  if (node.type == ResourceType::kSeed) return sign_seed();
  if (node.type != ResourceType::kFunction) return sign_query(rendered.sql, walk_.dialect, reads);
  const bool is_query = sql::parse_script(rendered.sql, walk_.dialect).problems.empty();
  SignedQuery body = sign_query(is_query ? rendered.sql : cat("select ", rendered.sql), walk_.dialect, reads);
  body.result = Signature::opaque(digest_of(body.result.whole(), digest_value(description.settings))
                                      .with(node.details["overloads"].truthy() ? kUnseen : 0));
  return body;
}

Digest Subject::sign_increment() {
  const auto count_others = [this] {
    return std::ranges::count_if(reads.inputs(), [](const auto& each) { return !each.second.is_own; });
  };
  const ptrdiff_t others = count_others();
  const SignedQuery increment = sign_query(rendered.increment, walk_.dialect, reads);
  Digest fingerprint = increment.fingerprint();
  if (rendered.increment_hooks != Hooks()) {
    const HookEffects hooks = sign_hooks("", rendered.increment_hooks, walk_.dialect, reads);
    fingerprint = digest_of(fingerprint, hooks.code, hooks.reads);
    writes_elsewhere = hooks.write_elsewhere;
  }
  increment_only_filters_ =
      count_others() == others && only_adds_tokens(rendered.sql, rendered.increment, walk_.dialect);
  return fingerprint;
}

void Subject::describe() {
  const SignedQuery query = sign_code();
  Signature signature = query.result;
  Hasher fingerprint;
  if (!rendered.increment.empty() && rendered.failure.empty()) {
    description.increment = sign_increment();
    fingerprint.mark(description.increment->marks & kNeverTheSame);
  }
  if (const Value& moment = node.config["updated_at"];
      node.type == ResourceType::kSnapshot && moment.is_string()) {
    fingerprint.mark(sign_query(cat("select ", moment.str()), walk_.dialect, reads).result.whole().marks);
  }
  const HookEffects hooks = sign_hooks(rendered.header, rendered.hooks, walk_.dialect, reads);
  if (rendered.hooks != Hooks()) {
    description.settings.as_dict().set("(hooks)", hooks.code.text());
  }
  const bool is_foreign = description.holding == Holding::kUnknown;
  if (is_foreign) {
    reads.explain(kUnseen, cat("is materialized as '", node.materialized(), "', which may do anything"));
    fingerprint.mark(kUnseen);
  }
  if (session_.has(kUnseen)) reads.explain(kUnseen, "runs in a session whose settings could not be read");
  writes_elsewhere =
      writes_elsewhere || hooks.write_elsewhere || is_foreign || node.is_python || !rendered.failure.empty();

  apply_contract(node, signature);
  signature.rows = digest_of(signature.rows, session_);
  if (hooks.shape_the_table || (overrides_ && node.type != ResourceType::kUnitTest)) {
    signature = Signature::opaque(
        digest_of(signature.whole(), hooks.code, hooks.reads, digest_value(description.settings))
            .with(kArbitrary));
  }
  description.reads = reads.list();
  if (node.type == ResourceType::kUnitTest) {
    // Its fixtures take their types from all the columns of its inputs.
    fingerprint.add(digest_value(description.reads));
  }
  const Digest result = signature.whole();
  if (result.has(kWatermark) && description.holding != Holding::kHistory) fingerprint.mark(kOwnRows);
  fingerprint.add(digest_of(query.fingerprint(), result, hooks.code, hooks.reads));
  fingerprint.add(digest_value(description.settings));
  description.fingerprint = fingerprint.finish();
  if (node.type == ResourceType::kUnitTest)
    description.fingerprint = description.fingerprint.without(kOwnRows);
  description.code = query.code;
  description.signature = std::move(signature);
}

bool Subject::matches(const Record& record) const {
  if (description.fingerprint.has(kNeverTheSame) ||
      digest_in(record, "fingerprint") != description.fingerprint) {
    return false;
  }
  if (!description.increment) return true;
  // A table that has just been built in full already has the rows that a mere filter would let through.
  if (record.json()["increment"].is_none()) return increment_only_filters_;
  return digest_in(record, "increment") == *description.increment;
}

}  // namespace plait
