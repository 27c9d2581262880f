#include <algorithm>

#include "sql/plan/analysis.h"
#include "sqlmesh/constants.h"
#include "sqlmesh/expander.h"
#include "sqlmesh/variables.h"

namespace plait::sqlmesh {
namespace {

// One call of a built-in macro, with its arguments matched to the parameters.
class Call {
 public:
  // A parameter of "*" takes all the arguments that have no name.
  Call(Expander& expander, const MacroCall& call, std::string_view parameters)
      : expander(expander), dialect(expander.dialect()), call_(call) {
    const Strings names = split(parameters, ' ');
    for (const Tokens given : call.arguments) {
      const bool is_named = given.size() > 2 && given[1].is(":=");
      const size_t place = named_.size();
      if (is_named && !includes(names, to_lower(given[0].text)))
        refuse(cat("has no parameter '", given[0].text, '\''));
      if (is_named) {
        named_[to_lower(given[0].text)] = given.subspan(2);
      } else if (names[0] == "*") {
        rest.push_back(given);
      } else if (place < names.size()) {
        named_[names[place]] = given;
      } else {
        refuse(cat("takes at most ", plural(names.size(), "argument")));
      }
    }
  }

  [[noreturn]] void refuse(std::string_view cause) const { throw Error(cat(call_.name, ' ', cause, '.')); }

  bool has(std::string_view name) const { return named_.contains(name); }
  Tokens written(std::string_view name) const {
    if (!has(name)) refuse(cat("needs the argument '", name, '\''));
    return named_.find(name)->second;
  }
  Fragment value(std::string_view name) const { return expander.argument(written(name)); }
  std::string sql(std::string_view name, const char* fallback = nullptr) const {
    return has(name) || fallback == nullptr ? print(value(name)) : fallback;
  }
  std::string text(std::string_view name, const char* fallback = nullptr) const {
    return has(name) || fallback == nullptr ? content_of(value(name)) : fallback;
  }
  bool flag(std::string_view name, bool fallback) const {
    return has(name) ? expander.holds(written(name)) : fallback;
  }
  Strings list(std::string_view name, std::string (*spell)(Tokens)) const {
    Strings items;
    const Fragment given = value(name);
    for (const Tokens item : items_of(given)) items.push_back(spell(item));
    return items;
  }
  // A lone list stands for its items.
  std::vector<Fragment> items(std::span<const Tokens> arguments) const {
    std::vector<Fragment> values;
    for (const Tokens given : arguments) values.push_back(expander.argument(given));
    if (values.size() != 1) return values;
    const Fragment list = std::move(values[0]);
    values.clear();
    for (const Tokens item : items_of(list)) values.emplace_back(item.begin(), item.end());
    return values;
  }
  std::vector<Fragment> items_before_function() const {
    if (rest.size() < 2) refuse("takes a list and a function");
    return items(std::span(rest).first(rest.size() - 1));
  }
  Strings rest_as_sql() const {
    Strings texts;
    for (const Tokens given : rest) texts.push_back(print(expander.argument(given)));
    if (texts.empty()) refuse("needs an argument");
    return texts;
  }
  std::optional<std::vector<TableColumn>> columns(Tokens table) const {
    const Strings name = name_parts(table, dialect);
    if (name.empty()) refuse(cat("takes the name of a table, not ", print(table)));
    return expander.surroundings().columns(name);
  }
  std::string type(sql::TypeKind kind) const { return dialect.catalog().spell(kind).value_or("TEXT"); }

  Expansion give(std::string_view sql) const { return {{generate(sql, dialect, call_.span)}}; }
  Expansion give(const Strings& items) const {
    Expansion list{.is_list = true};
    for (const std::string& item : items) list.items.push_back(generate(item, dialect, call_.span));
    return list;
  }

  Expander& expander;
  const sql::Dialect& dialect;
  std::vector<Tokens> rest;

 private:
  const MacroCall& call_;
  StringMap<Tokens> named_;
};

std::string each_joined(const Strings& items, std::string_view before, std::string_view after,
                        std::string_view between) {
  return cat(before, join(items, cat(after, between, before)), after);
}

Expansion each(const Call& call) {
  Expansion list{.is_list = true};
  for (Fragment& item : call.items_before_function()) {
    Fragment result = call.expander.apply(call.rest.back(), {std::move(item)});
    if (!result.empty()) list.items.push_back(std::move(result));
  }
  return list;
}

Expansion filter(const Call& call) {
  Expansion list{.is_list = true};
  for (Fragment& item : call.items_before_function()) {
    const Fragment test = call.expander.apply(call.rest.back(), {item});
    if (evaluate_constant(print(test), call.dialect).truthy()) list.items.push_back(std::move(item));
  }
  return list;
}

Expansion reduce(const Call& call) {
  std::vector<Fragment> items = call.items_before_function();
  if (items.empty()) call.refuse("has an empty list");
  for (size_t i = 1; i < items.size(); ++i)
    items[0] = call.expander.apply(call.rest.back(), {std::move(items[0]), std::move(items[i])});
  return {{std::move(items[0])}};
}

Expansion choose(const Call& call) {
  if (call.rest.size() < 2) call.refuse("takes a condition and one or two values");
  const bool holds = call.expander.holds(call.rest[0]);
  // A statement may have commas of its own.
  const Tokens first = call.rest[1];
  const bool is_statement =
      call.rest.size() > 3 ||
      (first.size() > 1 && (first[0].is("grant") || first[0].is("alter") || first[0].is("update")) &&
       call.rest.back()[0].key != first[0].key);
  if (is_statement)
    return holds ? Expansion{{call.expander.expand({first.begin(), call.rest.back().end()})}} : Expansion{};
  if (!holds && call.rest.size() == 2) return {};
  return call.expander.expand_to_list(call.rest[holds ? 1 : 2]);
}

Expansion connect(const Call& call, std::string_view connective) {
  Strings conditions;
  for (const Tokens given : call.rest) {
    for (const Fragment& item : call.expander.expand_to_list(given).items) {
      if (!item.empty() && (item.size() > 1 || !item[0].is("null"))) conditions.push_back(print(item));
    }
  }
  if (conditions.size() < 2) return call.give(conditions.empty() ? "TRUE" : conditions[0]);
  return call.give(each_joined(conditions, "(", ")", connective));
}

Expansion variable(const Call& call) {
  const Fragment name = call.value("var_name");
  if (name.size() != 1 || !name[0].is_string()) call.refuse("takes the name of a variable, in quotes");
  if (std::optional<Fragment> value = call.expander.variable(name[0].content(), name[0].source))
    return {{std::move(*value)}};
  return call.has("default") ? call.expander.expand_to_list(call.written("default")) : call.give("NULL");
}

Expansion star(const Call& call) {
  const Fragment table = call.value("relation");
  const std::optional<std::vector<TableColumn>> columns = call.columns(table);
  const std::string owner = call.sql("alias", table.back().text.c_str());
  if (!columns) return call.give(cat(owner, ".*"));
  const std::string_view key = call.has("except_") ? "except_" : "exclude";
  const Strings excluded = call.has(key) ? call.list(key, content_of) : Strings();
  const bool quotes = call.flag("quote_identifiers", true);
  Strings items;
  for (const TableColumn& column : *columns) {
    if (std::ranges::any_of(excluded,
                            [&](const std::string& name) { return equals_ignoring_case(name, column.name); }))
      continue;
    const std::string alias = cat(call.text("prefix", ""), column.name, call.text("suffix", ""));
    items.push_back(cat(owner, '.', quote_name(column.name, call.dialect), " AS ",
                        quotes ? quote_name(alias, call.dialect) : alias));
  }
  return call.give(items);
}

bool is_condition(Tokens given) {
  const bool is_name =
      std::ranges::all_of(given, [](const Lexeme& token) { return token.is_name() || token.is("."); });
  return given.size() == 1 ? given[0].is("true") || given[0].is("false") : !is_name;
}

Expansion unite(const Call& call) {
  std::vector<Fragment> tables = call.items(call.rest);
  bool takes_all = true;
  std::string kind = "all";
  if (!tables.empty() && is_condition(tables[0])) {
    takes_all = evaluate_constant(print(tables[0]), call.dialect).truthy();
    tables.erase(tables.begin());
  }
  if (!tables.empty() && tables[0].size() == 1 && tables[0][0].is_string()) {
    kind = to_lower(content_of(tables[0]));
    tables.erase(tables.begin());
  }
  if (tables.empty() || (kind != "all" && kind != "distinct"))
    call.refuse("takes 'all' or 'distinct', and then tables");
  std::optional<std::vector<TableColumn>> shared = call.columns(tables[0]);
  for (const Fragment& table : std::span(tables).subspan(1)) {
    const std::optional<std::vector<TableColumn>> others = call.columns(table);
    if (!shared || !others) continue;
    std::erase_if(*shared, [&](const TableColumn& column) {
      return std::ranges::none_of(*others, [&](const TableColumn& other) {
        return other.name == column.name && sql::parse_type(other.type, call.dialect).without_size() ==
                                                sql::parse_type(column.type, call.dialect).without_size();
      });
    });
    if (shared->empty()) call.refuse("finds no column that has one name and type in all its tables");
  }
  Strings names;
  for (const TableColumn& column : shared.value_or(std::vector<TableColumn>()))
    names.push_back(quote_name(column.name, call.dialect));
  Strings selects;
  for (const Fragment& table : std::span(tables).first(takes_all ? tables.size() : 1))
    selects.push_back(cat("SELECT ", shared ? join(names, ", ") : "*", " FROM ", print(table)));
  return call.give(join(selects, cat(" UNION ", to_upper(kind), ' ')));
}

// Equal keys need SQLMesh's own separator and stand-in for NULL.
Expansion surrogate_key(const Call& call) {
  const std::string parts = each_joined(
      call.rest_as_sql(), "COALESCE(CAST(",
      cat(" AS ", call.type(sql::TypeKind::kText), "), '_sqlmesh_surrogate_key_null_')"), ", '|', ");
  return call.give(cat(call.text("hash_function", "MD5"), "(CONCAT(", parts, "))"));
}

Expansion safe_sum(const Call& call, std::string_view sign) {
  const Strings terms = call.rest_as_sql();
  return call.give(cat("CASE WHEN ", each_joined(terms, "(", ") IS NULL", " AND "), " THEN NULL ELSE ",
                       each_joined(terms, "COALESCE(", ", 0)", sign), " END"));
}

// SQLMesh's own divisions keep their fraction on every engine.
std::string as_dividend(const Call& call, std::string_view sql) {
  const sql::Analysis half = sql::analyze("select 1 / 2", call.dialect);
  if (!half.columns.at(0).type.is_integer()) return cat('(', sql, ')');
  return cat("CAST(", sql, " AS ", call.type(sql::TypeKind::kDouble), ')');
}

Expansion haversine(const Call& call) {
  const std::string unit = call.text("unit", "mi");
  if (unit != "mi" && unit != "km") call.refuse("measures in 'mi' or 'km'");
  const auto half_angle = [&](std::string_view to, std::string_view from) {
    return cat("POWER(SIN(RADIANS(", as_dividend(call, cat('(', call.sql(to), ") - (", call.sql(from), ')')),
               " / 2)), 2)");
  };
  return call.give(cat("7922 * ASIN(SQRT(", half_angle("lat2", "lat1"), " + COS(RADIANS(", call.sql("lat1"),
                       ")) * COS(RADIANS(", call.sql("lat2"), ")) * ", half_angle("lon2", "lon1"), ")) * ",
                       unit == "mi" ? "1.0" : "1.60934"));
}

Expansion pivot(const Call& call) {
  const Strings values = call.list("values", print);
  const Strings names = call.list("values", content_of);
  Strings items;
  for (size_t i = 0; i < values.size(); ++i) {
    items.push_back(cat(call.text("agg", "SUM"), call.flag("distinct", false) ? "(DISTINCT " : "(",
                        "CASE WHEN ", call.sql("column"), ' ', call.text("cmp", "="), ' ', values[i],
                        " THEN ", call.sql("then_value", "1"), " ELSE ", call.sql("else_value", "0"),
                        " END)"));
    const std::string alias = cat(call.text("prefix", ""), names[i], call.text("suffix", ""));
    if (call.flag("alias", true))
      append(items.back(), " AS ", call.flag("quote", true) ? quote_name(alias, call.dialect) : alias);
  }
  return call.give(items);
}

Expansion deduplicate(const Call& call) {
  const std::string keys = join(call.list("partition_by", print), ", ");
  const std::string order = call.expander.fill_template(join(call.list("order_by", content_of), ", "));
  if (order.empty()) call.refuse("needs something to order by");
  if (!call.dialect.has(sql::Feature::kQualify))
    return call.give(cat("(SELECT DISTINCT ON (", keys, ") * FROM ", call.sql("relation"), " ORDER BY ", keys,
                         ", ", order, ')'));
  return call.give(cat("SELECT * FROM ", call.sql("relation"), " QUALIFY ROW_NUMBER() OVER (PARTITION BY ",
                       keys, " ORDER BY ", order, ") = 1"));
}

Expansion date_spine(const Call& call) {
  const std::string part = to_lower(call.text("datepart"));
  if (!includes({"day", "week", "month", "quarter", "year"}, part))
    call.refuse("steps by 'day', 'week', 'month', 'quarter' or 'year'");
  const std::optional<Instant> first = read_instant(call.text("start_date"));
  const std::optional<Instant> last = read_instant(call.text("end_date"));
  if (first && last && *first > *last) call.refuse("starts after it ends");
  const std::string bounds =
      cat("CAST(", call.sql("start_date"), " AS DATE), CAST(", call.sql("end_date"), " AS DATE)");
  if (call.dialect.catalog().function(sql::key_of("generate_date_array")) != nullptr)
    return call.give(cat("SELECT date_", part, " FROM UNNEST(GENERATE_DATE_ARRAY(", bounds, ", INTERVAL 1 ",
                         part, ")) AS date_", part));
  return call.give(cat("SELECT CAST(spine.moment AS DATE) AS date_", part, " FROM GENERATE_SERIES(", bounds,
                       ", INTERVAL '", part == "quarter" ? "3 month" : "1 " + part, "') AS spine(moment)"));
}

Expansion resolve_template(const Call& call) {
  const std::optional<Fragment> model = call.expander.variable("this_table", {});
  Strings parts = model ? name_parts(*model, call.dialect) : Strings();
  parts.insert(parts.begin(), 3, "");
  std::string text = call.text("template");
  for (const std::string_view name : {"@{table_name}", "@{schema_name}", "@{catalog_name}"}) {
    text = replace_all(text, name, parts.back());
    parts.pop_back();
  }
  return call.give(to_lower(call.text("mode", "literal")) == "table" ? text
                                                                     : quote_string(text, call.dialect));
}

// For the built-in audits: whether a part of the text fits a regular expression.
Expansion matches(const Call& call) {
  for (const std::string_view name : {"regexp_contains", "regexp_like", "regexp_matches"}) {
    if (call.dialect.catalog().function(sql::key_of(name)) != nullptr)
      return call.give(cat(name, '(', call.sql("text"), ", ", call.sql("pattern"), ')'));
  }
  call.refuse(cat("has no form in ", call.dialect.name));
}

struct BuiltIn {
  std::string_view name;
  std::string_view parameters;
  Expansion (*expand)(const Call& call);
};

constexpr BuiltIn kBuiltIns[] = {
    {"@each", "*", each},
    {"@filter", "*", filter},
    {"@reduce", "*", reduce},
    {"@if", "*", choose},
    {"@and", "*", [](const Call& call) { return connect(call, " AND "); }},
    {"@or", "*", [](const Call& call) { return connect(call, " OR "); }},
    {"@eval", "expression",
     [](const Call& call) {
       return call.give(to_literal(evaluate_constant(call.sql("expression"), call.dialect), call.dialect));
     }},
    {"@sql", "text into",
     [](const Call& call) { return call.give(call.expander.fill_template(call.text("text"))); }},
    {"@var", "var_name default", variable},
    {"@blueprint_var", "var_name default", variable},
    {"@star", "relation alias exclude prefix suffix quote_identifiers except_", star},
    {"@union", "*", unite},
    {"@generate_surrogate_key", "* hash_function", surrogate_key},
    {"@safe_add", "*", [](const Call& call) { return safe_sum(call, " + "); }},
    {"@safe_sub", "*", [](const Call& call) { return safe_sum(call, " - "); }},
    {"@safe_div", "numerator denominator",
     [](const Call& call) {
       return call.give(
           cat(as_dividend(call, call.sql("numerator")), " / NULLIF(", call.sql("denominator"), ", 0)"));
     }},
    {"@haversine_distance", "lat1 lon1 lat2 lon2 unit", haversine},
    {"@pivot", "column values alias agg cmp prefix suffix then_value else_value quote distinct", pivot},
    {"@deduplicate", "relation partition_by order_by", deduplicate},
    {"@date_spine", "datepart start_date end_date", date_spine},
    {"@resolve_template", "template mode", resolve_template},
    {"@plait_matches", "text pattern", matches},
};

}  // namespace

std::optional<Expansion> call_built_in(Expander& expander, const MacroCall& call) {
  const auto* macro = std::ranges::find(kBuiltIns, to_lower(call.name), &BuiltIn::name);
  if (macro == std::end(kBuiltIns)) return std::nullopt;
  return macro->expand(Call(expander, call, macro->parameters));
}

}  // namespace plait::sqlmesh
