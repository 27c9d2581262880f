#include "run/publish/node_build.h"

#include <algorithm>

#include "adapter/relation.h"
#include "context/node_context.h"
#include "engine/sql_text.h"
#include "run/publish/patches.h"

namespace plait {
namespace {

bool is_column_name(std::string_view part) {
  const bool is_quoted = part.size() > 2 && part.front() == '"' && part.find('"', 1) == part.size() - 1;
  return is_quoted || (!part.empty() && std::ranges::all_of(part, is_word_character));
}

bool defines_routine(std::string_view statement) {
  const std::string words = replace_all(leading_words(statement, 4), "or replace ", "");
  return words.starts_with("create function ") || words.starts_with("create macro ") ||
         words.starts_with("create aggregate ");
}

}  // namespace

bool is_working_name(std::string_view name) {
  return contains(name, "__dbt_") || contains(name, "__plait") || name.starts_with("plait_");
}

NodeBuild::NodeBuild(Workbench& bench, Slot& slot, Session& session, Options options)
    : Redirection(bench, session),
      slot_(slot),
      session_(session),
      options_(options),
      storage_(make_storage(session)),
      version_{.id = random_token(),
               .node = slot.node->unique_id,
               .place = slot.place,
               .accumulates = accumulates(*slot.node)} {}

void NodeBuild::open() {
  if (is_open() || !owns_relation(*slot_.node)) return;
  session_.commit();  // A transaction that began earlier would not see the schema.
  version_.home = home_ = bench().make_home(slot_.place.schema);
  if (!options_.continues) return;
  version_.origin = slot_.base->id;
  if (options_.may_patch) {
    show_patch();
  } else {
    copy_whole();
  }
  RelationData table = relation_data(relation(relation_of(bench().site().services, *slot_.node)));
  table.type = "table";
  session_.cache_added(make_relation(std::move(table)));
}

std::string NodeBuild::reading_the_base(std::string_view code) {
  if (options_.continues || slot_.base == nullptr) return std::string(code);
  return rename_schemas(code, session_.adapter(), [&](const Mention& mention) -> std::optional<std::string> {
    if (bench().find(mention) != &slot_) return std::nullopt;
    if (!version_.accumulates) version_.origin = slot_.base->id;
    return quote_identifier(bench().location_of(slot_)) + "/* as published */";
  });
}

std::string NodeBuild::patched_so_far() const {
  const std::string base = bench().site().rows_of(*slot_.base);
  return patch_ ? patched_rows(*storage_, *patch_, base) : cat("select * from ", base, " as plait_row");
}

void NodeBuild::show_patch() {
  // On PostgreSQL a plain view would pass writes on to the published table.
  storage_->run(
      {is_view_ ? "drop view " + storage_->sql(own()) : "",
       cat("create view ", storage_->sql(own()), " as ", read_only_view(cat('(', patched_so_far(), ')')))});
  is_view_ = true;
}

void NodeBuild::copy_whole() {
  const Site& site = bench().site();
  if (is_view_) storage_->run({"drop view " + storage_->sql(own())});
  copy_rows(site, *storage_, site.state.root_of(*slot_.base), cat('(', patched_so_far(), ')'), version_);
  is_view_ = false;
  patch_.reset();
}

void NodeBuild::start_patch(Strings key) {
  const Site& site = bench().site();
  patch_ = {.base = slot_.base->id, .schema = home_, .tag = version_.id, .key = std::move(key)};
  storage_->run({storage_->empty_like(site.table_of(site.state.root_of(*slot_.base)),
                                      storage_->place(home_, patch_->after()))});
}

Value NodeBuild::patch_target(const Args& args) {
  const Value& table = args.required(0, "table");
  if (!is_view_) return table;
  const Value given = args.optional(2, "key");
  const Strings key = given.strings();
  if (given.is_none() || !std::ranges::all_of(key, is_column_name) || (patch_ && patch_->key != key)) {
    copy_whole();
    return table;
  }
  const bool is_first = !patch_;
  if (is_first) start_patch(key);
  if (!key.empty()) {
    const std::string base = bench().site().rows_of(*slot_.base);
    std::string rows = args.required(1, "batch").str();
    if (const Value where = args.optional(3, "stored_where"); !where.is_none()) {
      const std::string select = cat("select ", join(key, ", "), " from ");
      rows = cat('(', select, rows, " union all ", select, base, " as plait_row where ", where.str(), ')');
    }
    widen_patch(*storage_, *patch_, base, rows, is_first);
  }
  show_patch();
  RelationData target = relation_data(table);
  target.path[RelationData::kIdentifier] = patch_->after();
  return make_relation(std::move(target));
}

NodeVersion NodeBuild::finish() {
  if (is_view_) {
    if (!patch_) start_patch({});
    if (!patch_->key.empty()) {
      // A key that its column rounded is no longer the one that the batch had.
      const Strings null_types = patch_->null_types;
      widen_patch(*storage_, *patch_, bench().site().rows_of(*slot_.base),
                  storage_->sql(home_, patch_->after()), false);
      if (null_types != patch_->null_types) show_patch();
    }
    session_.commit();
    version_.form = Form::kPatch;
    version_.patch = *patch_;
  }
  const std::string grants = storage_->default_grants(slot_.place);
  const bool is_new_table = is_open() && !options_.continues && slot_.node->is_refable() &&
                            !slot_.node->materialized().ends_with("view");
  if (is_new_table && !grants.empty()) version_.finishing.insert(version_.finishing.begin(), grants);
  return version_;
}

bool NodeBuild::has_rows_of_base(const Strings& ignored) const {
  if (slot_.base == nullptr || !slot_.base->has_rows()) return false;
  bool is_same = false;
  session_.attempt([&] {
    const std::string table = storage_->sql(own());
    std::string columns = "1 as plait_one";
    for (const std::string& name : storage_->columns_of(table)) {
      const auto is_named = [&](const std::string& other) {
        return session_.adapter().ignores_identifier_case() ? equals_ignoring_case(name, other)
                                                            : name == other;
      };
      if (std::ranges::none_of(ignored, is_named)) append(columns, ", plait_side.", quote_identifier(name));
    }
    const auto side = [&](std::string_view rows, int weight) {
      return cat("select md5(", storage_->row_text("plait_row"), ") as hash, ", weight,
                 " as weight from (select ", columns, " from ", rows, " as plait_side) as plait_row");
    };
    is_same = storage_
                  ->query(cat("select 1 from (", side(table, 1), " union all ",
                              side(bench().site().rows_of(*slot_.base), -1),
                              ") as sides group by hash having sum(weight) != 0 limit 1"))
                  .empty();
  });
  return is_same;
}

std::string NodeBuild::in_published_terms(std::string message) const {
  if (patch_) message = replace_all(message, patch_->after(), slot_.place.name);
  return bench().as_published(std::move(message));
}

std::optional<Use> NodeBuild::use_of_own(std::string_view sql) {
  std::optional<Use> use;
  for (const Mention& mention : find_mentions(sql, session_.adapter())) {
    if (bench().find(mention) == &slot_ && (!use || use == Use::kRead)) use = mention.use;
  }
  return use;
}

std::string NodeBuild::statement(std::string_view sql) {
  const bool is_routine =
      slot_.node->type == ResourceType::kFunction || slot_.node->materialized() == "table_function";
  if (is_open() && !is_view_ && !is_routine) return Redirection::statement(sql);
  if (!use_of_own(sql)) return Redirection::statement(sql);
  Strings statements;
  for (const std::string_view one : split_statements(sql)) {
    const Use use = use_of_own(one).value_or(Use::kRead);
    if (use != Use::kRead) open();
    if (use == Use::kWrite && is_view_) copy_whole();
    const bool waits = use == Use::kDecorate && is_view_;
    if (waits) version_.finishing.push_back(bench().as_published_definition(one));
    if (is_routine && defines_routine(one)) {
      version_.form = Form::kRoutine;
      append(version_.definition, bench().as_published_definition(one), "\n;\n");
    }
    statements.push_back(waits ? "select 1" : Redirection::statement(one));
  }
  return join(statements, "\n;");
}

std::optional<std::string> NodeBuild::schema_for(const Mention& mention) {
  Slot* named = bench().find(mention);
  if (named == &slot_) return is_open() ? home_ : bench().location_of(slot_);
  if (named != nullptr && mention.use == Use::kWrite && options_.has_ended(*named) &&
      bench().amend(*named, session_)) {
    slot_.writes_elsewhere = true;
    amended_.insert(named->node->id);
    return bench().location_of(*named);
  }
  if (named != nullptr) return Redirection::schema_for(mention);
  // `{{ this.schema }}.audit_log` means a table of the schema that the node is published in.
  const std::string& schema = bench().published_schema(mention.schema);
  if (schema == mention.schema || mention.names_an_index || is_working_name(mention.name))
    return std::nullopt;
  const bool is_published = bench().site().listing.contains(storage_->place(schema, mention.name).key);
  return options_.is_built_in || is_published ? std::optional(schema) : std::nullopt;
}

std::string NodeBuild::code(std::string rendered) {
  return slot_.node->is_python ? rendered : Redirection::code(std::move(rendered));
}

Value NodeBuild::names() {
  if (!is_view_) return {};
  return Value::dict({{"plait_open_patch", make_function("plait_open_patch", [this](const Args& args) {
                         return patch_target(args);
                       })}});
}

bool has_built_in_strategies(const Manifest& manifest) {
  constexpr std::string_view kEndings[] = {"get_incremental_default_sql",
                                           "get_incremental_append_sql",
                                           "get_incremental_delete_insert_sql",
                                           "get_incremental_merge_sql",
                                           "get_merge_sql",
                                           "get_delete_insert_merge_sql",
                                           "get_incremental_microbatch_sql",
                                           "get_insert_into_sql",
                                           "get_merge_unique_key_match",
                                           "snapshot_merge_sql"};
  return std::ranges::none_of(manifest.macros.all, [&](const MacroNode& macro) {
    return !macro.built_in && std::ranges::any_of(kEndings, [&](std::string_view ending) {
      return macro.name.ends_with(ending);
    });
  });
}

}  // namespace plait
