#include "sql/plan/analysis.h"

#include <gtest/gtest.h>

#include "base/embedded.h"
#include "base/parallel.h"
#include "sql/plan/plan.h"

namespace plait::sql {
namespace {

const Dialect& postgres() { return *find_dialect("postgres"); }

std::string respelled(std::string_view type, std::string_view dialect) {
  return find_dialect(dialect)->catalog().spell(parse_type(type, *find_dialect(dialect))).value_or("?");
}

TEST(Types, AreSpeltAsTheEngineDoes) {
  EXPECT_EQ(respelled("TIMESTAMP(3) WITH TIME ZONE", "postgres"), "timestamp(3) with time zone");
  EXPECT_EQ(respelled("varchar(5)[]", "postgres"), "character varying(5)[]");
  EXPECT_EQ(respelled("numeric", "duckdb"), "DECIMAL(18,3)");
  EXPECT_EQ(respelled("map(text, struct(a int, \"b c\" int[3]))", "duckdb"),
            "MAP(VARCHAR, STRUCT(a INTEGER, \"b c\" INTEGER[3]))");
  EXPECT_EQ(respelled("ENUM('a', 'b')", "duckdb"), "ENUM('a', 'b')");
  EXPECT_EQ(respelled("bigint", "snowflake"), "NUMBER(38,0)");
  EXPECT_EQ(respelled("", "duckdb"), "?");
}

TEST(Analysis, AsksForTablesByTheirFoldedNames) {
  const TableSchema orders{{{"id", TypeKind::kInt32}}};
  const Environment environment{.table = [&](const Strings& name) {
    return name == Strings{"shop", "Orders"} ? TableAnswer{.schema = &orders, .id = 7}
                                             : TableAnswer{.missing = true};
  }};
  const Analysis analysis =
      analyze("select a.id from SHOP.\"Orders\" a, shop.\"Orders\" b", postgres(), environment);
  EXPECT_TRUE(analysis.problems.empty());
  ASSERT_EQ(analysis.tables.size(), 1U);
  EXPECT_EQ(analysis.tables[0].id, 7U);
  EXPECT_EQ(analysis.schema().columns[0].type, Type(TypeKind::kInt32));
  EXPECT_TRUE(analyze("select 1 from shop.orders", postgres(), environment).has_errors());
}

TEST(Analysis, LetsAPrimaryKeyGroupItsTable) {
  TableSchema users{{{"id", TypeKind::kInt32}, {"name", TypeKind::kText}}};
  const Environment environment{.table = [&](const Strings&) { return TableAnswer{&users}; }};
  EXPECT_FALSE(analyze("select name from users group by id", postgres(), environment).has_errors());
  users.keyless = true;
  EXPECT_TRUE(analyze("select name from users group by id", postgres(), environment).has_errors());
}

TEST(Analysis, PrefersTheProjectsFunctions) {
  const Environment environment{.function = [](const Strings& name) {
    return name.back() == "lower" ? std::optional(FunctionSignature{2, 2, TypeKind::kDate}) : std::nullopt;
  }};
  EXPECT_EQ(analyze("select lower(1, 2)", postgres(), environment).columns[0].type, Type(TypeKind::kDate));
  EXPECT_EQ(analyze("select app.lower(1)", postgres(), environment).problems.at(0).code, "argument-count");
}

TEST(Analysis, IsTheSameOnManyThreads) {
  std::vector<Type> types(200);
  parallel_for(types.size(), [&](size_t i) {
    types[i] = analyze("select [{'a': abs(1.5)}]", *find_dialect("duckdb")).columns[0].type;
  });
  EXPECT_EQ(types,
            std::vector(types.size(), parse_type("struct(a decimal(2,1))[]", *find_dialect("duckdb"))));
}

TEST(Plan, HoldsTheFactsOfEachNode) {
  const Plan plan = make_plan("select *, a / 2 from (values (1)) as t(a)", postgres(), {});
  const Tree& tree = plan.tree;
  const NodeId select = tree.first(plan.result_query);
  const NodeId division = tree.first(tree.second(tree.child(select, NodeKind::kItems)));
  EXPECT_EQ(plan.outputs->at(select).fields.at(0).name, "a");
  EXPECT_EQ(plan.facts[division].overload->parameters,
            (std::vector<Type>{TypeKind::kInt32, TypeKind::kInt32}));
  EXPECT_EQ(plan.facts[tree.first(division)].source, tree.first(tree.child(select, NodeKind::kFrom)));
}

// A misspelt type in a signature would be read as one that is known by name only.
TEST(Catalogs, NameOnlyRealTypes) {
  for (const Dialect& dialect : dialects()) {
    std::string text;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.starts_with("dialects/")) text += file.text;
    }
    const Strings names = dialect.catalog().function_names();
    EXPECT_GT(names.size(), 150U) << dialect.name;
    for (const std::string& name : names) {
      for (const Overload& overload : dialect.catalog().function(key_of(name))->overloads) {
        std::vector<Type> types = overload.parameters;
        types.push_back(overload.result);
        for (const Type type : types) {
          EXPECT_TRUE(!type.is(TypeKind::kNamed) || contains(text, cat("'", type.name(), "'"))) << name;
        }
      }
    }
  }
}

}  // namespace
}  // namespace plait::sql
