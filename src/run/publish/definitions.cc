#include "run/publish/definitions.h"

#include "analysis/project_analysis.h"
#include "context/sqlmesh/macro_scope.h"
#include "context/sqlmesh/render.h"
#include "state/change/description.h"
#include "state/change/sql/signing.h"

namespace plait {
namespace {

// Those in parentheses are of the session, the hooks and the macros.
Digest digest_config(const Record& record, bool with_hooks) {
  Dict settings;
  for (const auto& [name, digest] : record.json()["settings"].entries()) {
    if (!name.as_string().starts_with('(') || (with_hooks && name != "(session)")) settings.put(name, digest);
  }
  return digest_value(std::move(settings));
}

Digest own_code(const Record& record) {
  return digest_of(digest_in(record, "code"), digest_config(record, true));
}

}  // namespace

class Definitions::Parents final : public Outside {
 public:
  Parents(Definitions& definitions, const Node& reader) : definitions_(definitions), reader_(reader) {}

  Signature table(const Strings& name) override {
    const Node* table = find(name, reader_);
    // What keeps its rows through a change of code gives its readers no cause to load anew.
    const bool passes_changes_on = table != nullptr && table->is_refable() && is_sqlmesh_node(*table) &&
                                   !table->config["forward_only"].truthy();
    return passes_changes_on ? definitions_.signature(*table) : Signature::opaque(digest_of(join(name, ".")));
  }
  Digest files(std::string_view pattern) override { return digest_of(pattern); }
  std::optional<Digest> function(const Strings& /*name*/) override { return std::nullopt; }
  void explain(Mark /*mark*/, std::string /*cause*/) override {}

 private:
  const Node* find(const Strings& name, const Node& reader) const {
    for (const NodeId id : reader.parents) {
      const Node& parent = definitions_.services_.manifest().nodes[id];
      if (!parent.is_ephemeral() && fit_of_name(definitions_.services_.adapter(), name, parent) > 0)
        return &parent;
      if (const Node* above = parent.is_ephemeral() ? find(name, parent) : nullptr) return above;
    }
    return nullptr;
  }

  Definitions& definitions_;
  const Node& reader_;
};

Definitions::Definitions(const Services& services)
    : services_(services),
      records_(services.manifest().nodes.size()),
      codes_(records_.size()),
      signatures_(records_.size()) {}

void Definitions::note(const Node& node, Record record) {
  const std::lock_guard lock(mutex_);
  records_[node.id] = std::move(record);
}

bool Definitions::have_same_code(const Record& a, const Record& b) { return own_code(a) == own_code(b); }

Digest Definitions::code(const Node& node) {
  if (codes_[node.id]) return *codes_[node.id];
  Hasher hasher;
  hasher.add(own_code(records_[node.id]));
  for (const NodeId parent : node.parents) hasher.add(code(services_.manifest().nodes[parent]));
  return codes_[node.id].emplace(hasher.finish().without(UINT8_MAX));
}

const Signature& Definitions::signature(const Node& node) {
  std::optional<Signature>& known = signatures_[node.id];
  if (known) return *known;
  const Record& record = records_[node.id];
  if (record.empty()) return known.emplace(Signature::opaque({}));
  if (node.type == ResourceType::kSeed) return known.emplace(defined_in(record));
  Parents parents(*this, node);
  Signature signature =
      sign_query(record.json()["sql"].string_or(), dialect_of(services_.adapter()), parents).result;
  signature.rows = digest_of(signature.rows, digest_config(record, false));
  return known.emplace(std::move(signature));
}

std::string Definitions::code_of(const Node& node) {
  const std::lock_guard lock(mutex_);
  return code(node).text();
}

std::string Definitions::definition_of(const Node& node) {
  const std::lock_guard lock(mutex_);
  return is_sqlmesh_node(node) ? signature(node).whole().without(UINT8_MAX).text() : "";
}

}  // namespace plait
