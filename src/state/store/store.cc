#include "state/store/store.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "engine/sql_text.h"
#include "load/configuration.h"
#include "state/change/digest.h"
#include "value/json.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kTable = "state";
constexpr size_t kLongestStem = 40;
constexpr size_t kTokenLength = 12;
// In a store elsewhere: the rows that hold if the target has the schema that this row names.
constexpr std::string_view kIntent = "intent";

// The start of a name that needs no quotes.
std::string plain_stem(std::string_view schema) {
  std::string stem = to_lower(schema.substr(0, kLongestStem));
  for (char& c : stem) {
    if (std::isalnum(static_cast<uint8_t>(c)) == 0) c = '_';
  }
  return stem.empty() || std::isdigit(static_cast<uint8_t>(stem[0])) != 0 ? '_' + stem : stem;
}

std::string state_schema(const std::string& schema) {
  const std::string stem = plain_stem(schema);
  return cat(stem, stem == schema ? "" : '_' + md5_hex(schema).substr(0, 8), "__plait");
}

Value read_settings(const Profile& profile) {
  if (profile.folder.empty()) return {};
  const SourceRef file = read_source(join_path(profile.folder, "profiles.yml"), "profiles.yml", true);
  const Value settings = parse_yaml(file)[profile.name]["state"];
  const auto refuse = [&] {
    throw Error(ErrorKind::kRuntime,
                "A profile's `state` takes `output`, `schema` and `keep`, a number of publications.",
                locate_in_yaml(file, {profile.name, "state"}));
  };
  if (!settings.is_none() && !settings.is_dict()) refuse();
  for (const auto& [key, value] : settings.entries()) {
    const bool is_name =
        (key == "output" || key == "schema") && value.is_string() && !contains(value.str(), "{{");
    if (!is_name && !(key == "keep" && value.is_int() && value.as_int() >= 0)) refuse();
  }
  return settings;
}

std::unique_ptr<Adapter> connect_to_output(const Services& services, const std::string& output) {
  LoadOptions options = services.configuration().options;
  options.target = output;
  const Profile profile = read_profile(options, services.messages());
  return make_adapter({profile.adapter_type, profile.output, Value(), services.configuration().root().root});
}

std::string pack(const StateRows& rows) {
  List items;
  for (const auto& [key, body] : rows) items.emplace_back(Strings{key.first, key.second, body});
  return to_json(Value::list(std::move(items)));
}

StateRows unpack(std::string_view text) {
  StateRows rows;
  for (const Value items = parse_json(text); const Value& item : items.items()) {
    const Strings parts = item.strings();
    rows[{parts.at(0), parts.at(1)}] = parts.at(2);
  }
  return rows;
}

}  // namespace

struct Store::Elsewhere {
  explicit Elsewhere(std::unique_ptr<Adapter> given)
      : adapter(std::move(given)), session(*adapter, "state"), storage(make_storage(session)) {}

  std::unique_ptr<Adapter> adapter;
  Session session;
  std::unique_ptr<Storage> storage;
};

Store::Store(const Services& services, const Storage& target)
    : target_(target), scope_(services.configuration().root().name) {
  const Profile& profile = services.configuration().profile;
  const Value settings = read_settings(profile);
  const std::string& own_schema = services.adapter().default_schema();
  schema_ = settings["schema"].string_or(state_schema(own_schema));
  if (!settings["keep"].is_none()) keep_ = settings["keep"].as_int();
  const std::string output = settings["output"].string_or(profile.target_name);
  if (output != profile.target_name)
    elsewhere_ = std::make_unique<Elsewhere>(connect_to_output(services, output));
  // The settings are the profile's, so several targets may come to one table.
  if (!settings["schema"].is_none()) append(scope_, '/', own_schema);
  if (elsewhere_) append(scope_, '/', services.adapter().default_database(), '/', profile.target_name);
}

Store::~Store() = default;

const Storage& Store::holder() const { return elsewhere_ ? *elsewhere_->storage : target_; }

void Store::take_lease() {
  Session& session = target_.session();
  const Adapter& adapter = session.adapter();
  session.lock_relation(adapter.make_relation({adapter.default_database(), schema_, std::string(kTable)}));
  has_lease_ = true;
}

State Store::load() {
  stored_.clear();
  loaded_.reset();
  exists_ = holder().has_table(holder().place(schema_, std::string(kTable)));
  if (!exists_) return {};
  for (const List& row : holder().query(cat("select kind, name, body from ", holder().sql(schema_, kTable),
                                            " where scope = ", quote_string(scope_)))) {
    stored_[{row[0].str(), row[1].str()}] = row[2].str();
  }
  for (const auto& [key, body] : stored_) {
    if (key.first == kIntent && target_.has_schema(key.second)) return from_rows(unpack(body));
  }
  return is_unsettled() || !has_lease_ ? from_rows(stored_) : loaded_.emplace(from_rows(stored_));
}

Strings Store::statements_for(const StateRows& rows) const {
  Strings stale;
  Strings fresh;
  for (const auto& [key, body] : stored_) {
    const auto found = rows.find(key);
    if (found == rows.end() || found->second != body)
      stale.push_back(quote_string(cat(key.first, ' ', key.second)));
  }
  for (const auto& [key, body] : rows) {
    const auto found = stored_.find(key);
    if (found != stored_.end() && found->second == body) continue;
    fresh.push_back(cat('(', quote_string(scope_), ", ", quote_string(key.first), ", ",
                        quote_string(key.second), ", ", quote_string(body), ')'));
  }
  const std::string table = holder().sql(schema_, kTable);
  Strings statements;
  if (!exists_) {
    if (!holder().has_schema(schema_)) statements.push_back("create schema " + holder().schema_sql(schema_));
    statements.push_back(
        cat("create table if not exists ", table, " (scope text, kind text, name text, body text)"));
  }
  if (!stale.empty()) {
    statements.push_back(cat("delete from ", table, " where scope = ", quote_string(scope_),
                             " and kind || ' ' || name in (", join(stale, ", "), ')'));
  }
  if (!fresh.empty()) statements.push_back(cat("insert into ", table, " values\n", join(fresh, ",\n")));
  return statements;
}

void Store::write(StateRows rows) {
  if (rows == stored_) return;
  const Strings statements = statements_for(rows);
  holder().transact([&] { holder().run(statements); });
  note_stored(std::move(rows));
}

void Store::note_stored(StateRows rows) {
  exists_ = has_written_ = true;
  stored_ = std::move(rows);
  loaded_.reset();
}

bool Store::is_unsettled() const {
  return std::ranges::any_of(stored_, [](const auto& row) { return row.first.first == kIntent; });
}

void Store::save(const State& state) {
  if (loaded_ != state) write(to_rows(state));
}

void Store::add_schema(State& state, const std::string& schema) {
  StateRows rows = is_unsettled() ? to_rows(state) : stored_;
  rows.merge(to_rows({.schemas = {schema}}));
  write(std::move(rows));
  state.schemas.insert(schema);
  target_.run({"create schema " + target_.schema_sql(schema)});
}

void Store::commit(State& state, const std::function<void()>& change) {
  if (elsewhere_) return commit_elsewhere(state, change);
  StateRows rows;
  target_.transact([&] {
    change();
    rows = to_rows(state);
    target_.run(statements_for(rows));
  });
  note_stored(std::move(rows));
}

// Two databases have no common transaction, so an empty schema in the target tells whether it committed.
void Store::commit_elsewhere(State& state, const std::function<void()>& change) {
  write(to_rows(load()));
  const std::string witness = hidden_schema("commit", random_token());
  target_.transact([&] {
    change();
    state.schemas.insert(witness);
    target_.run({"create schema " + target_.schema_sql(witness)});
    StateRows rows = stored_;
    rows[{std::string(kIntent), witness}] = pack(to_rows(state));
    write(std::move(rows));
  });
  save(state);
}

std::string hidden_schema(std::string_view schema, std::string_view token) {
  // Without the schema's own name, which a search for tables by pattern would match.
  return "plait__" + md5_hex(cat(schema, token)).substr(0, kTokenLength);
}

std::string random_token() { return unique_digest().text().substr(0, kTokenLength); }

}  // namespace plait
