#include <algorithm>

#include "adapter/warehouse.h"
#include "engine/sql_text.h"
#include "run/publish/workbench.h"

namespace plait {
namespace {

// There the text of a name must lead to the table itself.
bool asks_the_catalog(std::string_view sql) {
  const std::string text = to_lower(sql);
  constexpr std::string_view kSigns[] = {"information_schema", "pg_catalog", "pg_class",    "pg_tables",
                                         "regclass",           "duckdb_",    "query_table", "pragma_"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(text, sign); });
}

// A search of the catalog by production's names must find what they now mean. One that has been given a
// hidden name needs no help, and a view must not keep today's answer.
std::string show_displaced(const Workbench& bench, std::string sql) {
  const std::string lower = to_lower(sql);
  if (!contains(lower, "information_schema")) return sql;
  const Adapter& adapter = bench.site().services.adapter();
  const std::string texts = rename_schemas(sql, adapter, [](const Mention& /*mention*/) { return "_"; });
  if (bench.as_published(texts) != texts) return sql;
  std::vector<Displaced> displaced = bench.stand_ins();
  // Most ask about one table, and should not pay for all the others.
  if (contains(lower, "table_name = '") && !contains(lower, "like") && !contains(lower, " or ")) {
    std::erase_if(displaced, [&](const Displaced& each) {
      return !contains(lower, quote_string(to_lower(each.place.name)));
    });
  }
  return replace_tables(sql, adapter, [&](const Mention& mention) -> std::optional<std::string> {
    const std::string name = to_lower(mention.name);
    const bool lists =
        equals_ignoring_case(mention.schema, "information_schema") && (name == "tables" || name == "columns");
    if (!lists || mention.in_view) return std::nullopt;
    return bench.site().storage->catalog_with(name, displaced);
  });
}

}  // namespace

Redirection::Redirection(Workbench& bench, Session& session) : bench_(bench), session_(&session) {
  session.set_redirect(this);
}

Redirection::~Redirection() {
  if (session_ != nullptr) session_->set_redirect(nullptr);
}

std::optional<std::string> Redirection::schema_for(const Mention& mention) {
  const Slot* slot = bench_.find(mention);
  if (slot == nullptr) return std::nullopt;
  if (mention.use == Use::kWrite || (mention.use == Use::kDecorate && !bench_.environment().empty())) {
    throw Error(ErrorKind::kRuntime,
                cat("This statement would change ", bench_.site().storage->sql(slot->place),
                    ", which belongs to '", slot->node->name,
                    "'. Under `apply` a hook may write only to its own node's table, or to one that has been "
                    "built before it. Add a ref() to it."));
  }
  return bench_.location_of(*slot);
}

std::string Redirection::statement(std::string_view sql) {
  const Adapter& adapter = bench_.site().services.adapter();
  std::string renamed = rename_schemas(sql, adapter, [&](const Mention& mention) {
    const std::optional<std::string> schema = schema_for(mention);
    return schema && schema != mention.schema ? std::optional(quote_identifier(*schema)) : std::nullopt;
  });
  return show_displaced(bench_, std::move(renamed));
}

Value Redirection::relation(const Value& relation) {
  const Relation* given = relation.object_if<Relation>();
  if (given == nullptr) return relation;
  const RelationData& data = given->data();
  const Warehouse& warehouse = bench_.site().session.warehouse();
  const bool is_here =
      !data.database() || equals_ignoring_case(*data.database(), warehouse.default_database());
  if (!data.schema() || !data.identifier() || data.external || !is_here) return relation;
  const Mention mention{warehouse.folded(data, RelationData::kSchema),
                        warehouse.folded(data, RelationData::kIdentifier)};
  const std::optional<std::string> schema = schema_for(mention);
  const bool stays = !schema || schema == mention.schema || schema == data.schema();
  return stays ? relation : in_schema(relation, *schema);
}

std::string Redirection::code(std::string rendered) {
  return asks_the_catalog(rendered) ? rendered : bench_.as_published(std::move(rendered));
}

}  // namespace plait
