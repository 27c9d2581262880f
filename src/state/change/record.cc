#include "state/change/record.h"

#include <algorithm>

#include "base/secrets.h"
#include "state/change/description.h"

namespace plait {
namespace {

constexpr std::string_view kHoldingNames[] = {"table", "view", "history", "nothing", "unknown"};
constexpr char kSeveral = '*';

// A table keeps the one result that its build happened to give.
Signature as_stored(Signature signature, Holding holding, const Digest& build) {
  if (holding == Holding::kView) return signature;
  if (holding != Holding::kTable) return Signature::opaque(build);
  const auto fix = [&](Digest& digest) {
    if (digest.marks != 0) digest = digest_of(digest, build).without(UINT8_MAX);
  };
  fix(signature.rows);
  for (SignedColumn& column : signature.columns) fix(column.digest);
  return signature;
}

void set_findings(Dict& fields, const Description& now) {
  fields.set("text", now.text.text());
  fields.set("presentation", now.presentation.text());
  fields.set("reads", now.reads);
  if (now.increment) fields.set("increment", now.increment->text());
  if (now.holding != Holding::kNothing) fields.set("sql", mask_secrets(now.sql));
}

bool differs(const Digest& before, const Digest& now) { return before != now || now.has(kNeverTheSame); }

const SignedColumn* find_named(const Signature& signature, std::string_view name) {
  const auto found = std::ranges::find(signature.columns, name, &SignedColumn::name);
  return found == signature.columns.end() ? nullptr : &*found;
}

Digest digest_unnamed(Signature signature) {
  std::erase_if(signature.columns, [](const SignedColumn& column) { return !column.name.empty(); });
  return digest_columns(signature.columns);
}

}  // namespace

Record::Record(Value json) {
  if (json["recipe"] == Value(kRecipe)) json_ = std::move(json);
}

Record Description::to_record(const Digest& build) const {
  Dict fields;
  fields.set("recipe", kRecipe);
  fields.set("storage", kHoldingNames[static_cast<size_t>(holding)]);
  fields.set("fingerprint", fingerprint.text());
  fields.set("code", code.text());
  fields.set("settings", settings);
  set_findings(fields, *this);
  if (holding == Holding::kNothing) return Record(std::move(fields));
  List columns;
  for (const SignedColumn& column : signature.columns) {
    columns.emplace_back(column.name);
    columns.emplace_back(column.several ? cat(kSeveral, column.digest.text()) : column.digest.text());
  }
  fields.set("build", build.text());
  fields.set("contents", as_stored(signature, holding, build).whole().text());
  fields.set("rows", signature.rows.text());
  fields.set("columns", Value::list(std::move(columns)));
  return Record(std::move(fields));
}

Record refreshed(const Record& record, const Description& now) {
  Dict fields = record.json().entries();
  set_findings(fields, now);
  return Record(std::move(fields));
}

Digest digest_in(const Record& record, std::string_view key) {
  const Value& text = record.json()[key];
  return Digest::from_text(text.is_string() ? text.as_string() : "");
}

Holding holding_in(const Record& record) {
  const auto* found = std::ranges::find(kHoldingNames, record.json()["storage"].string_or());
  return found == std::end(kHoldingNames) ? Holding::kUnknown : static_cast<Holding>(found - kHoldingNames);
}

Signature defined_in(const Record& record) {
  Signature signature{digest_in(record, "rows")};
  const std::span<const Value> columns = record.json()["columns"].items();
  for (size_t i = 0; i + 1 < columns.size(); i += 2) {
    const std::string text = columns[i + 1].str();
    const bool several = text.starts_with(kSeveral);
    signature.columns.push_back(
        {columns[i].str(), Digest::from_text(std::string_view(text).substr(several ? 1 : 0)), several});
  }
  return signature;
}

Signature seen_in(const Record& record) {
  Signature signature = defined_in(record);
  const std::span<const Value> seen = record.json()["seen"].items();
  if (seen.size() != signature.columns.size() + 1)
    return as_stored(std::move(signature), holding_in(record), digest_in(record, "build"));
  signature.rows = Digest::from_text(seen.back().str());
  for (size_t i = 0; i < signature.columns.size(); ++i)
    signature.columns[i].digest = Digest::from_text(seen[i].str());
  return signature;
}

Record with_same_choices(const Record& before, const Record& after) {
  if (holding_in(before) != Holding::kTable || holding_in(after) != Holding::kTable) return {};
  const Signature old = defined_in(before);
  const Signature now = defined_in(after);
  if (differs(old.rows, now.rows) || differs(digest_unnamed(old), digest_unnamed(now))) return {};
  const Signature old_seen = seen_in(before);
  Signature seen = seen_in(after);
  bool spares = std::exchange(seen.rows, old_seen.rows) != old_seen.rows;
  StringSet names;
  Strings digests;
  for (size_t i = 0; i < now.columns.size(); ++i) {
    const SignedColumn& column = now.columns[i];
    if (!column.name.empty() && !names.insert(to_lower(column.name)).second) return {};
    const auto earlier = std::ranges::find_if(old.columns, [&](const SignedColumn& each) {
      return each.name == column.name && !differs(each.digest, column.digest);
    });
    Digest& digest = seen.columns[i].digest;
    if (earlier == old.columns.end()) {
      // No comparison shows which rows its values went with in any other version.
      digest = digest_of(digest, digest_in(after, "build"));
    } else {
      const Digest& kept = old_seen.columns[earlier - old.columns.begin()].digest;
      spares = std::exchange(digest, kept) != kept || spares;
    }
    digests.push_back(digest.text());
  }
  if (!spares) return {};
  digests.push_back(seen.rows.text());
  Dict fields = after.json().entries();
  fields.set("seen", digests);
  fields.set("contents", seen.whole().text());
  return Record(std::move(fields));
}

ColumnChanges compare_columns(const Record& before, const Record& after) {
  ColumnChanges changes;
  if (before.empty() || after.empty() || holding_in(after) == Holding::kNothing) return changes;
  const auto comparable = [](const Record& record) {
    return holding_in(record) == Holding::kTable ? seen_in(record) : defined_in(record);
  };
  const Signature old = comparable(before);
  const Signature now = comparable(after);
  const bool accumulates = holding_in(after) != Holding::kTable && holding_in(after) != Holding::kView;
  changes.rows = differs(old.rows, now.rows) || (accumulates && before.contents() != after.contents());
  changes.others = differs(digest_unnamed(old), digest_unnamed(now));
  for (const SignedColumn& column : now.columns) {
    if (column.name.empty()) continue;
    const SignedColumn* earlier = find_named(old, column.name);
    if (earlier == nullptr) add_once(old.has_fixed_places() ? changes.added : changes.changed, column.name);
    if (earlier != nullptr && differs(earlier->digest, column.digest)) add_once(changes.changed, column.name);
  }
  for (const SignedColumn& column : old.columns) {
    if (column.name.empty() || find_named(now, column.name) != nullptr) continue;
    add_once(now.has_fixed_places() ? changes.removed : changes.changed, column.name);
  }
  return changes;
}

}  // namespace plait
