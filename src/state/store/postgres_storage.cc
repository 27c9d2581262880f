// PostgreSQL moves a table between schemas for nothing, but a view stays bound to the table it was made on.
#include "engine/sql_text.h"
#include "state/store/storage.h"

namespace plait {
namespace {

// For the pg_class row `c`: `path`, `kind` and `definition`.
constexpr std::string_view kViewFacts = R"(
  join pg_namespace on pg_namespace.oid = c.relnamespace,
  lateral (select format('%I.%I', nspname, relname) as path,
    case relkind when 'm' then 'materialized view' else 'view' end as kind) as named,
  lateral (select format('create %s %s %s as %s %s;', kind, path, 'with (' || array_to_string(reloptions, ', ') || ')',
    rtrim(pg_get_viewdef(c.oid), ';'), case when not relispopulated then 'with no data' end) as definition offset 0) as defined)";

// What CREATE TABLE LIKE leaves out or renames, for the pg_class row `c` and the name `target`.
constexpr std::string_view kTableExtras = R"(
  (select string_agg(format('alter table %s add constraint %I %s;', target, conname, pg_get_constraintdef(oid)), '')
    from pg_constraint where conrelid = c.oid and contype in ('p', 'u', 'x')),
  (select string_agg(replace(made, format(' ON %s ', c.oid::regclass), format(' ON %s ', target)) || ';', '') from (
    select pg_get_indexdef(indexrelid) from pg_index where indrelid = c.oid and indisvalid
      and indexrelid not in (select conindid from pg_constraint where conrelid = c.oid and contype != 'f')
    union all select pg_get_triggerdef(oid) from pg_trigger where tgrelid = c.oid and not tgisinternal) as extra (made)),
  (select string_agg(format('alter table %s disable trigger %I;', target, tgname), '')
    from pg_trigger where tgrelid = c.oid and not tgisinternal and tgenabled = 'D'),
  (select string_agg(format('create policy %I on %s as %s for %s to %s %s %s;', policyname, target, permissive, cmd,
      (select string_agg(quote_ident(name), ', ') from unnest(roles) as name),
      'using (' || qual || ')', 'with check (' || with_check || ')'), '')
    from pg_policies where format('%I.%I', schemaname, tablename) = c.oid::regclass::text),
  case when relrowsecurity then format('alter table %s enable row level security;', target) end,
  case when relforcerowsecurity then format('alter table %s force row level security;', target) end,
  format('comment on table %s is %L;', target, obj_description(c.oid, 'pg_class')),
  case when relowner != to_regrole(quote_ident(current_user)) then format('alter table %s owner to %s;', target, relowner::regrole) end)";

constexpr std::string_view kShapes = R"(
  select key, md5(coalesce(pg_get_viewdef(c.oid), c.oid || (
    select string_agg(concat(attname, ' ', atttypid, ' ', atttypmod), ',' order by attnum)
    from pg_attribute where attrelid = c.oid and attnum > 0), '')) from )";

// Since version 15 a session adds its writes to the counters when it ends, or within ten idle seconds. So
// they are current unless one that may write is at work. Counting the sessions fixes their list, so that it
// is older than the counters.
constexpr std::string_view kWriteSigns = R"(
  select pg_stat_clear_snapshot(); select count(*) from pg_stat_activity;
  with busy as (
    select distinct usesysid from pg_stat_activity
    where datname = current_database() and usesysid is not null and pid != pg_backend_pid()
      and (state = 'idle' and state_change < clock_timestamp() - interval '20 seconds') is not true)
  select key, left(md5(concat_ws(' ', c.oid, c.relfilenode,
      (select sum(xmin::text::bigint) from pg_attribute where attrelid = c.oid and attnum > 0),
      case when relkind in ('v', 'm') then (
        select string_agg(distinct concat(rule.xmin, refobjid::regclass), ',')
        from pg_rewrite as rule left join pg_depend on (classid, objid, refclassid) = (
          'pg_rewrite'::regclass, rule.oid, 'pg_class'::regclass) where ev_class = c.oid) end,
      case when relkind != 'v' then concat_ws(' ',
        pg_stat_get_tuples_inserted(c.oid) + pg_stat_get_xact_tuples_inserted(c.oid),
        pg_stat_get_tuples_updated(c.oid) + pg_stat_get_xact_tuples_updated(c.oid),
        pg_stat_get_tuples_deleted(c.oid) + pg_stat_get_xact_tuples_deleted(c.oid),
        (select extract(epoch from stats_reset) from pg_stat_bgwriter),
        (select extract(epoch from stats_reset) from pg_stat_database where datname = current_database())) end)), 16),
    relkind = 'v' or relkind in ('r', 'm') and not relhassubclass and not pg_is_in_recovery()
      and current_setting('server_version_num')::int >= 150000 and current_setting('track_counts')::bool
      and not exists (select from busy where pg_has_role(usesysid, relowner, 'member')
        or has_table_privilege(usesysid, c.oid, 'delete') or has_any_column_privilege(usesysid, c.oid, 'insert, update'))
  from )";

std::string as_block(std::string_view body) { return "do " + quote_string(body); }

class PostgresStorage final : public Storage {
 public:
  using Storage::sql;
  using Storage::Storage;

  std::string sql(std::string_view schema, std::string_view name) const override {
    return cat(quote_identifier(schema), '.', quote_identifier(name));
  }
  std::string schema_sql(std::string_view schema) const override { return quote_identifier(schema); }

  Listing list(const Strings& schemas) const override {
    Listing listing;
    if (schemas.empty()) return listing;
    for (const List& row : query(cat(
             "select nspname, relname, case relkind when 'v' then 'view' when 'm' then 'materialized view' "
             "else 'table' end from pg_catalog.pg_class join pg_catalog.pg_namespace as n on n.oid = "
             "relnamespace where relkind in ('r', 'p', 'v', 'm') and nspname in (",
             text_list(schemas), ')'))) {
      const Place found = place(row[0].str(), row[1].str());
      listing[found.key] = {found, row[2].str()};
    }
    return listing;
  }

  bool has_table(const Place& table) const override { return list({table.schema}).contains(table.key); }

  StringMap<WriteSign> write_signs(const std::vector<const Listed*>& relations) const override {
    StringMap<WriteSign> signs;
    if (relations.empty()) return signs;
    for (const List& row : query_in_full_names(cat(kWriteSigns, catalog_rows(relations))))
      signs[row[0].str()] = {row[1].str(), row[2].truthy()};
    return signs;
  }

  bool has_schema(std::string_view schema) const override {
    return !query("select 1 from pg_catalog.pg_namespace where nspname = " + quote_string(schema)).empty();
  }

  StringMap<std::string> view_definitions(const std::vector<Place>& views) const override {
    StringMap<std::string> definitions;
    if (views.empty()) return definitions;
    for (const List& row : query_in_full_names(cat("select nspname, relname, definition || ",
                                                   macro("plait_finishing_expression"), " from pg_class as c",
                                                   kViewFacts, " where c.oid = any(", oids(views), ')'))) {
      definitions[place(row[0].str(), row[1].str()).key] = row[2].str();
    }
    return definitions;
  }

  void copy(const Place& model, std::string_view rows, const Place& to) const override {
    const List facts =
        query_in_full_names(cat("select relkind = 'p' or relhassubclass or relispartition, relpersistence = "
                                "'u', concat(replace(",
                                macro("plait_grants_expression"),
                                ", format(' on %s to ', c.oid::regclass), format(' on %s to ', target)),",
                                kTableExtras, ") from pg_class as c, (select ", quote_string(sql(to)),
                                "::text as target) as given where c.oid = any(", oids({model}), ')'))
            .at(0);
    if (facts[0].truthy()) {
      throw Error(ErrorKind::kRuntime,
                  cat("This change needs a copy of ", sql(model),
                      ", and `apply` cannot copy a partitioned table. Use `plait build`."));
    }
    // Without row_security a policy that would hide rows from the copy is an error.
    run({cat("create ", facts[1].truthy() ? "unlogged " : "", "table ", sql(to), " (like ", sql(model),
             " including all excluding indexes)"),
         "set local row_security = off",
         cat("insert into ", sql(to), " select * from ", rows, " as plait_rows"),
         "set local row_security = on", revoke_all(to), facts[2].str(), "analyze " + sql(to)});
  }

  std::string empty_like(const Place& model, const Place& to) const override {
    return cat("create table ", sql(to), " (like ", sql(model), " including defaults including constraints)");
  }

  bool moves_by_copying() const override { return false; }

  void move(const std::vector<Move>& moves) const override {
    Strings statements;
    for (const auto& [from, to] : moves)
      statements.push_back(cat("alter table ", sql(from), " set schema ", schema_sql(to)));
    run(statements);
  }

  std::vector<Dependent> dependents(const std::vector<Place>& relations) const override {
    std::vector<Dependent> views;
    if (relations.empty()) return views;
    Strings obstacles;
    for (const List& row : query_in_full_names(cat("with recursive reader (oid, depth) as (select unnest(",
                                                   oids(relations), R"(), 0
               union select ev_class, depth + 1 from reader, lateral (
                 select (select ev_class from pg_rewrite where pg_rewrite.oid = objid and rulename = '_RETURN') from pg_depend
                 where (refclassid, refobjid, classid) = ('pg_class'::regclass, reader.oid, 'pg_rewrite'::regclass) offset 0
               ) as step where ev_class != reader.oid and depth < 1000
             ), found as (select oid, max(depth) as depth from reader group by oid)
             select depth, nspname, relname, format('drop %s %s', kind, path), definition, )",
                                                   macro("plait_finishing_expression"), R"(,
               case when not pg_has_role(relowner, 'usage') then format('%s %s, which only %s may alter', kind, path, relowner::regrole) end
             from found join pg_class as c on c.oid = found.oid and relkind in ('v', 'm'))",
                                                   kViewFacts, R"(
             union all select distinct 0, null::name, null::name, null, null, null, pg_describe_object(classid, objid, 0)
             from found join pg_depend on (refclassid, refobjid, deptype) = ('pg_class'::regclass, found.oid, 'n')
             where classid = 'pg_proc'::regclass or classid = 'pg_policy'::regclass
               and (select polrelid from pg_policy where oid = objid) not in (select oid from found)
             order by 1)"))) {
      if (!row[6].is_none()) obstacles.push_back(row[6].str());
      const Place view = place(row[1].str(), row[2].str());
      views.push_back({view, row[3].str(), cat(row[4].str(), revoke_all(view), ';', row[5].str())});
    }
    if (!obstacles.empty()) {
      throw Error(ErrorKind::kRuntime,
                  cat("These are bound to relations that would be replaced, and `apply` cannot "
                      "point them at the new ones:\n  ",
                      join(obstacles, "\n  ")));
    }
    return views;
  }

  // A reader takes its locks in any order. So that it never dies in a deadlock, this waits for long only
  // while it holds none. LOCK TABLE would lock all that a view reads, too.
  std::string shut_out_readers(const std::vector<Place>& relations) const override {
    if (relations.empty()) return {};
    return as_block(cat("declare wanted oid[] := ", oids(relations), R"(;
        slowest oid := wanted[1]; relation oid; patience text := current_setting('lock_timeout');
      begin
        while slowest is not null loop
          begin
            foreach relation in array slowest || wanted loop
              execute (select format('alter table %s owner to %s', oid::regclass, relowner::regrole)
                from pg_catalog.pg_class where oid = relation);
              perform set_config('lock_timeout', '100ms', true);
            end loop;
            slowest := null;
          exception when lock_not_available then
            if relation = slowest then raise; end if;
            slowest := relation;
          end;
        end loop;
        perform set_config('lock_timeout', patience, true);
      end)"));
  }

  std::vector<Place> readers(const Place& relation) const override {
    std::vector<Place> found;
    for (const Dependent& view : dependents({relation})) found.push_back(view.place);
    for (const ForeignKey& key : foreign_keys({relation})) found.push_back(key.table);
    return found;
  }

  std::vector<ForeignKey> foreign_keys(const std::vector<Place>& tables) const override {
    std::vector<ForeignKey> keys;
    if (tables.empty()) return keys;
    for (const List& row : query_in_full_names(cat(
             "select nspname, relname, format('alter table %s drop constraint %I', conrelid::regclass, "
             "conname), "
             "format('alter table %s add constraint %I %s', conrelid::regclass, conname, "
             "pg_get_constraintdef(k.oid)) from pg_constraint as k join pg_class as c on c.oid = conrelid "
             "join pg_namespace as n on n.oid = relnamespace where contype = 'f' and conparentid = 0 and "
             "array[conrelid, confrelid] && ",
             oids(tables)))) {
      keys.push_back({place(row[0].str(), row[1].str()), row[2].str(), row[3].str()});
    }
    return keys;
  }

  bool lock(const std::vector<Place>& tables) const override {
    if (!tables.empty()) run({cat("lock table ", join(names(tables), ", "), " in exclusive mode")});
    return true;
  }

  std::string default_grants(const Place& table) const override {
    return as_block(cat(
        "declare given record; begin for given in select item.* from pg_catalog.pg_default_acl, "
        "aclexplode(defaclacl) as item where defaclobjtype = 'r' and defaclrole = "
        "to_regrole(quote_ident(current_user)) "
        "and defaclnamespace = to_regnamespace(",
        quote_string(schema_sql(table.schema)),
        ") loop execute format('grant %s on %s to %s %s', given.privilege_type, ", quote_string(sql(table)),
        ", case given.grantee when 0 then 'public' else given.grantee::regrole::text end, "
        "case when given.is_grantable then 'with grant option' end); end loop; end"));
  }

  std::string present_grants(const Place& relation) const override {
    const Value grants = session().run_macro("plait_grants_expression", {{"with_columns", false}});
    const std::string query =
        cat("select ", grants.str(), " from pg_class as c where oid = any(", oids({relation}), ')');
    return cat(revoke_all(relation), ';', query_in_full_names(query).at(0)[0].string_or());
  }

  std::string guarded(const std::string& creation, const Place& view, bool optional) const override {
    return as_block(cat("begin execute ", quote_string(creation), "; exception when ",
                        macro("plait_misfit_conditions"), " then raise ", optional ? "notice" : "exception",
                        " '% does not fit what would be published: %', ", quote_string(sql(view)),
                        ", sqlerrm; end"));
  }

  // IS NOT DISTINCT FROM cannot be hashed. Arrays can be, and in them NULL equals NULL.
  std::string same_key(std::string_view left, std::string_view right,
                       std::string_view null_type) const override {
    if (null_type.empty()) return cat(left, " = ", right);
    return cat("array[cast(", left, " as ", null_type, ")] = array[cast(", right, " as ", null_type, ")]");
  }
  std::string row_text(std::string_view alias) const override {
    return cat("cast(row(", alias, ".*) as text)");
  }
  std::string row_address(std::string_view alias) const override {
    return cat("concat(", alias, ".tableoid, ", alias, ".ctid)");
  }
  std::string fields_of(std::string_view row) const override { return cat('(', row, ").*"); }
  std::string analyze(std::string_view table) const override { return cat("analyze ", table); }
  std::string_view type_of_function() const override { return "pg_typeof"; }

 private:
  // To follow FROM: each relation's `key`, and its pg_class row `c`.
  static std::string catalog_rows(const std::vector<const Listed*>& relations) {
    Strings keys;
    for (const Listed* relation : relations) keys.push_back(relation->place.key);
    return cat("unnest(array[", text_list(keys), "]) as key join pg_class as c on c.oid = to_regclass(key)");
  }

  StringMap<std::string> shapes(const std::vector<const Listed*>& relations) const override {
    StringMap<std::string> shapes;
    if (relations.empty()) return shapes;
    for (const List& row : query_in_full_names(cat(kShapes, catalog_rows(relations))))
      shapes[row[0].str()] = row[1].str();
    return shapes;
  }

  // Every write leaves its transaction's number on a row, or removes one.
  std::string_view rows_stamp() const override { return "concat(count(*), ':', sum(xmin::text::bigint))"; }

  std::string select_replacing(const std::vector<std::pair<std::string, std::string>>& columns,
                               std::string_view rows) const override {
    Strings items;
    for (const auto& [name, value] : columns) items.push_back(cat(quote_string(name), ", ", value));
    return cat("select changed.* from ", rows, ", jsonb_populate_record(listed, jsonb_build_object(",
               join(items, ", "), ")) as changed");
  }

  const std::string& macro(std::string_view name) const {
    std::string& text = macros_[std::string(name)];
    if (text.empty()) text = session().run_macro(name, {}).str();
    return text;
  }

  Strings names(const std::vector<Place>& places) const {
    Strings all;
    for (const Place& each : places) all.push_back(sql(each));
    return all;
  }

  std::string oids(const std::vector<Place>& places) const {
    return cat("array(select to_regclass(name)::oid from unnest(array[", text_list(names(places)),
               "]) as name where to_regclass(name) is not null)");
  }

  // Default privileges may have given a new relation what the one it stands for did not have.
  std::string revoke_all(const Place& relation) const {
    const std::string name = quote_string(sql(relation));
    return as_block(cat(
        "declare holder text; begin for holder in select distinct case grantee when 0 then 'public' else "
        "grantee::regrole::text end from pg_catalog.pg_class, aclexplode(relacl) where oid = to_regclass(",
        name, ") and grantee != relowner loop execute format('revoke all on %s from %s', ", name,
        ", holder); end loop; end"));
  }

  // The catalog leaves out any schema that is on the search path.
  std::vector<List> query_in_full_names(std::string_view select) const {
    std::vector<List> rows =
        query(cat("select set_config('plait.path', current_setting('search_path'), true); "
                  "set local search_path = pg_catalog; set local jit = off; ",
                  select));
    if (session().in_transaction())
      run({"select set_config('search_path', current_setting('plait.path'), true)"});
    return rows;
  }

  mutable StringMap<std::string> macros_;
};

}  // namespace

std::unique_ptr<Storage> make_postgres_storage(Session& session) {
  return std::make_unique<PostgresStorage>(session);
}

}  // namespace plait
