#include "state/change/awaited.h"

#include <algorithm>

#include "state/change/sql/signing.h"

namespace plait {
namespace {

// The parent's table as given, and all else as it is.
class OneParent final : public Outside {
 public:
  OneParent(const Node& parent, Signature signature) : parent_(parent), signature_(std::move(signature)) {}

  Signature table(const Strings& name) override {
    return equals_ignoring_case(name.back(), parent_.alias) ? signature_ : Signature::opaque({});
  }
  Digest files(std::string_view /*pattern*/) override { return {}; }
  std::optional<Digest> function(const Strings& /*name*/) override { return std::nullopt; }
  void explain(Mark /*mark*/, std::string /*cause*/) override {}

 private:
  const Node& parent_;
  Signature signature_;
};

bool changes_the_answer(const Walk& walk, const Node& node, const Settled& parent, std::string_view query) {
  if (!contains(to_lower(query), to_lower(node.alias))) return false;
  if (parent.replaced.empty() || !parent.doubt.empty()) return true;
  OneParent before(node, seen_in(parent.replaced));
  OneParent after(node, parent.signature());
  const Digest answer = sign_query(query, walk.dialect, after).fingerprint();
  return answer.has(kNeverTheSame) || answer != sign_query(query, walk.dialect, before).fingerprint();
}

// A template that tells columns apart by their types is found out only by `apply`.
bool changes_column_names(const Settled& parent) {
  return parent.replaced.empty() || parent.changes.others ||
         !std::ranges::equal(defined_in(parent.replaced).columns, defined_in(parent.record).columns, {},
                             &SignedColumn::name, &SignedColumn::name);
}

}  // namespace

const Node* find_awaited(Walk& walk, const Node& node, const Rendered& rendered) {
  if (!rendered.asked_for_columns && rendered.queries.empty()) return nullptr;
  for (const Node* input : walk.inputs_of(node)) {
    const std::shared_ptr<const Settled> parent = walk.settled(*input);
    if (!parent || !parent->is_to_be_built) continue;
    const auto is_outdated = [&](const std::string& query) {
      return changes_the_answer(walk, *input, *parent, query);
    };
    if ((rendered.asked_for_columns && changes_column_names(*parent)) ||
        std::ranges::any_of(rendered.queries, is_outdated))
      return input;
  }
  return nullptr;
}

}  // namespace plait
