#include "state/change/reads.h"

#include <algorithm>

namespace plait {
namespace {

constexpr char kTable = 't';
constexpr char kFiles = 'f';
constexpr char kFunction = 'c';
constexpr char kSeparator = '\x1f';
constexpr size_t kDeepestViews = 8;

std::string key_for(char kind, const Strings& name) { return cat(kind, join(name, {&kSeparator, 1})); }

Reads::Input from(Freshness freshness, std::string label) {
  return {.digest = freshness.digest, .label = std::move(label), .doubt = std::move(freshness.doubt)};
}

}  // namespace

Reads::Reads(Walk& walk, const Node& node, Session& session) : walk_(walk), node_(node), session_(session) {
  follows_writes_ = std::ranges::any_of(walk.inputs_of(node), [&](const Node* input) {
    const std::shared_ptr<const Settled> parent = walk.settled(*input);
    return parent && parent->follows_writes;
  });
  if (follows_writes_) own_tables_.emplace(walk.memo);
}

Signature Reads::table(const Strings& name) {
  const Input& found = input(key_for(kTable, name));
  if (!found.doubt.empty()) explain(kUnseen, cat("reads ", found.label, ", which ", found.doubt));
  if (!found.parent || !found.doubt.empty()) return Signature::opaque(found.digest);
  if (found.digest.has(kClock)) explain(kClock, cat("reads ", found.label, ", which reads the clock"));
  if (found.digest.has(kUnseen))
    explain(kUnseen, cat("reads ", found.label, ", whose data may have changed"));
  return found.parent->signature();
}

Digest Reads::files(std::string_view pattern) {
  const Input& found = input(cat(kFiles, pattern));
  if (!found.doubt.empty()) explain(kUnseen, cat("reads ", found.label, ", which ", found.doubt));
  return found.digest;
}

std::optional<Digest> Reads::function(const Strings& name) {
  if (name.size() == 1 || walk_.relations.find_function(name) == nullptr) return std::nullopt;
  const Input& found = input(key_for(kFunction, name));
  if (found.digest.has(kClock)) explain(kClock, cat("calls ", found.label, ", which reads the clock"));
  if (found.digest.has(kUnseen))
    explain(kUnseen, cat("calls ", found.label, ", whose result may have changed"));
  return found.digest;
}

void Reads::explain(Mark mark, std::string cause) {
  std::string& kept = mark == kClock ? clock_cause_ : unseen_cause_;
  if (kept.empty()) kept = std::move(cause);
}

bool Reads::are_as_listed(const Value& listed) {
  return std::ranges::all_of(listed.entries(), [this](const Dict::Entry& entry) {
    const Input& now = input(entry.key.str());
    return entry.value == Value(now.digest.text()) && (now.is_own || !now.digest.has(kNeverTheSame));
  });
}

Value Reads::list() const {
  Dict listed;
  for (const auto& [key, found] : inputs_) listed.set(key, found.digest.text());
  return listed;
}

bool Reads::is_own(const Strings& name) const {
  const Node* found = walk_.relations.find_table(name, node_);
  if (found != nullptr && found->type == ResourceType::kSource) found = walk_.relations.builder_of(*found);
  return found != nullptr && found->id == node_.id;
}

bool Reads::has_read(const Strings& name) const {
  const std::string table = to_lower(name.back());
  return std::ranges::any_of(inputs_,
                             [&](const auto& entry) { return to_lower(entry.first).ends_with(table); });
}

const Reads::Input& Reads::input(const std::string& key) {
  if (const auto known = inputs_.find(key); known != inputs_.end()) return known->second;
  const std::string_view name = std::string_view(key).substr(std::min<size_t>(key.size(), 1));
  Input found = key[0] == kFiles ? find_files(name) : find(key[0], split(name, kSeparator));
  return inputs_.emplace(key, std::move(found)).first->second;
}

Reads::Input Reads::find(char kind, const Strings& name) {
  if (kind == kTable) return find_table(name, 0);
  const Node* function = walk_.relations.find_function(name);
  return function != nullptr ? find_node(*function)
                             : from(Freshness::unknown("was not found"), join(name, "."));
}

Reads::Input Reads::find_files(std::string_view pattern) {
  const bool may_be_written = follows_writes_ && walk_.is_predicting;
  return from(
      may_be_written ? Freshness::unknown("an earlier node may write") : walk_.files.of_pattern(pattern),
      cat('\'', pattern, '\''));
}

Reads::Input Reads::find_node(const Node& node) {
  if (node.id == node_.id) return {.digest = Digest().with(kOwnRows), .label = node.name, .is_own = true};
  if (!walk_.comes_after(node_, node)) return from(Freshness::unknown("it does not ref()"), node.name);
  if (walk_.written_by_hooks[node.id]) return from(Freshness::unknown("a hook may write"), node.name);
  std::shared_ptr<const Settled> parent = walk_.settled(node);
  if (!parent || parent->record.empty()) return from(Freshness::unknown("plait did not build"), node.name);
  if (parent->is_outdated) return from(Freshness::unknown("is a view that is not selected"), node.name);
  if (!parent->doubt.empty()) return from(Freshness::unknown(parent->doubt), node.name);
  return {digest_in(parent->record, "contents"), node.name, std::move(parent)};
}

Reads::Input Reads::find_table(const Strings& name, size_t view_depth) {
  const Node* source = walk_.relations.find_table(name, node_);
  const bool is_source = source != nullptr && source->type == ResourceType::kSource;
  const Node* built = is_source ? walk_.relations.builder_of(*source) : source;
  std::string label =
      is_source ? cat(source->details["source_name"].str(), '.', source->name) : join(name, ".");
  if (built != nullptr && view_depth == 0) return find_node(*built);
  const auto has_the_name = [&](const Node& node) {
    return node.is_refable() && equals_ignoring_case(node.alias, name.back());
  };
  if (built != nullptr || (name.size() == 1 && std::ranges::any_of(walk_.manifest.nodes, has_the_name))) {
    return from(Freshness::unknown("it does not ref()"), std::move(label));
  }
  if (follows_writes_ && walk_.is_predicting) {
    return from(Freshness::unknown("an earlier node may write"), std::move(label));
  }
  const TableState state = (own_tables_ ? *own_tables_ : walk_.tables).look(session_, name, source);
  return from(state.view_query.empty() ? state.freshness : look_through(state, view_depth + 1),
              std::move(label));
}

Freshness Reads::look_through(const TableState& view, size_t view_depth) {
  Digest digest = Digest().with(kUnseen);
  if (view_depth <= kDeepestViews) {
    WholeInputs inputs;
    inputs.find_table = [&](const Strings& name) { return find_table(name, view_depth).digest; };
    inputs.find_files = [&](std::string_view pattern) { return find_files(pattern).digest; };
    const SignedStatement definition = sign_statement(view.view_query, walk_.dialect, inputs);
    digest = digest_of(definition.code, definition.reads);
  }
  return digest.has(kNeverTheSame) ? Freshness::unknown("is a view whose rows may have changed")
                                   : Freshness{digest};
}

}  // namespace plait
