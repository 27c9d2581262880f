#include "run/publish/patches.h"

namespace plait {
namespace {

// Whether the row `plait_row` has one of the keys.
std::string has_key(const Storage& storage, const RowPatch& patch, std::string_view keys) {
  Strings conditions;
  for (size_t i = 0; i < patch.key.size(); ++i)
    conditions.push_back(
        storage.same_key(cat("plait_keys.key_", i), "plait_row." + patch.key[i], patch.null_types[i]));
  return cat("exists (select 1 from ", keys, " as plait_keys where ", join(conditions, " and "), ')');
}

// Of the rows of `rows` that are alike, as many as were appended; with `kept`, the others. Gives `columns`.
std::string appended_rows(const Storage& storage, const RowPatch& patch, std::string_view rows,
                          std::string_view columns, bool kept) {
  const std::string text = storage.row_text("plait_row");
  return cat("select ", columns, " from (select ",
             kept ? "plait_row as plait_whole" : storage.row_address("plait_row") + " as plait_address", ", ",
             text, " as plait_text, row_number() over (partition by ", text, ") as plait_rank from ", rows,
             " as plait_row) as ranked left join (select plait_text, count(*) as plait_count from (select ",
             text, " as plait_text from ", storage.sql(patch.schema, patch.after()),
             " as plait_row) as texts group by plait_text) as appended using (plait_text) where plait_rank ",
             kept ? ">" : "<=", " coalesce(plait_count, 0)");
}

}  // namespace

std::string patched_rows(const Storage& storage, const RowPatch& patch, std::string_view base) {
  if (patch.key.empty() && patch.reversed)
    return appended_rows(storage, patch, base, storage.fields_of("plait_whole"), true);
  const std::string untouched =
      patch.key.empty() ? ""
                        : " where not " + has_key(storage, patch, storage.sql(patch.schema, patch.keys()));
  return cat("select * from ", base, " as plait_row", untouched, "\nunion all select * from ",
             storage.sql(patch.schema, patch.reversed ? patch.before() : patch.after()));
}

Strings apply_patch(const Storage& storage, const RowPatch& patch, const Place& table) {
  const std::string name = storage.sql(table);
  const std::string removal = cat("delete from ", name, " as plait_row where ");
  if (patch.key.empty() && patch.reversed) {
    return {cat(removal, storage.row_address("plait_row"), " in (",
                appended_rows(storage, patch, name, "plait_address", false), ')')};
  }
  return {patch.key.empty() ? "" : removal + has_key(storage, patch, storage.sql(patch.schema, patch.keys())),
          cat("insert into ", name, " select * from ",
              storage.sql(patch.schema, patch.reversed ? patch.before() : patch.after()))};
}

std::string read_only_view(std::string_view rows) {
  return cat("select plait_row.* from ", rows, " as plait_row, (select 1) as read_only");
}

void widen_patch(const Storage& storage, RowPatch& patch, std::string_view base, std::string_view rows,
                 bool is_first) {
  const std::string keys = storage.sql(patch.schema, patch.keys());
  const std::string fresh = storage.sql(patch.schema, "plait_fresh_" + patch.tag);
  const std::string before = storage.sql(patch.schema, patch.before());
  Strings columns;
  Strings null_types;
  for (size_t i = 0; i < patch.key.size(); ++i) {
    columns.push_back(cat("plait_row.", patch.key[i], " as key_", i));
    null_types.push_back(cat("max(case when key_", i, " is null then cast(", storage.type_of_function(),
                             "(key_", i, ") as text) end)"));
  }
  // The union gives each column a type that holds the stored values as well as the new ones.
  const std::string select = cat("select ", join(columns, ", "), " from ");
  const std::string unseen = is_first ? "" : " where not " + has_key(storage, patch, keys);
  const List found = storage
                         .query(cat("create table ", fresh, " as ", select, rows, " as plait_row", unseen,
                                    " union ", select, base, " as plait_row where false;\nselect ",
                                    join(null_types, ", "), ", count(*) from ", fresh))
                         .at(0);
  patch.null_types.resize(patch.key.size());
  for (size_t i = 0; i < patch.key.size(); ++i) patch.null_types[i] = found[i].string_or(patch.null_types[i]);

  Strings statements;
  if (is_first) {
    statements = {cat("create table ", keys, " as select * from ", fresh, " where false"),
                  cat("create table ", before, " as select * from ", base, " as plait_row where false")};
  }
  if (found.back().truthy()) {
    const std::string touched = " as plait_row where " + has_key(storage, patch, fresh);
    const std::string after = storage.sql(patch.schema, patch.after());
    statements.insert(
        statements.end(),
        {storage.analyze(fresh), cat("insert into ", before, " select * from ", base, touched),
         cat("insert into ", after, " select * from ", before, touched),
         cat("insert into ", keys, " select * from ", fresh), storage.analyze(keys), storage.analyze(after)});
  }
  statements.push_back("drop table " + fresh);
  storage.run(statements);
}

}  // namespace plait
