// What has no counterpart in Python to compare with: limits, positions and the artifact writer.

#include "value/value.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/diagnostic.h"
#include "base/parallel.h"
#include "base/text.h"
#include "value/json.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

template <typename Action>
testing::AssertionResult fails_with(const Action& action, std::string_view part) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = format_diagnostic(error.diagnostic());
    return contains(message, part) ? testing::AssertionSuccess() : testing::AssertionFailure() << message;
  }
  return testing::AssertionFailure() << "no error";
}

TEST(Limits, HugeResultsAreRefused) {
  constexpr int64_t kHuge = 1'000'000'000'000;
  EXPECT_TRUE(fails_with([] { apply(Operator::kMultiply, "x", kHuge); }, "limit of 1 GiB"));
  EXPECT_TRUE(
      fails_with([] { apply(Operator::kMultiply, Value::list({1}), kHuge); }, "limit of 10000000 items"));
  EXPECT_TRUE(fails_with([] { apply(Operator::kPower, 10, kHuge); }, "limit of 200000 bits"));
  EXPECT_TRUE(fails_with([] { apply(Operator::kModulo, "%99999999999d", 1); }, "limit"));
  EXPECT_TRUE(fails_with([] { apply(Operator::kAdd, make_decimal("1e999999999"), 1); }, "limit"));
  EXPECT_TRUE(fails_with([] { parse_json(std::string(100'000, '[')); }, "limit of 500 levels"));
}

TEST(Limits, DeepNestingIsRefusedAndStillFreed) {
  Value deep;
  for (int i = 0; i < 300'000; ++i) deep = Value::list({deep});
  EXPECT_TRUE(fails_with([&] { deep.repr(); }, "nested deeper"));
  EXPECT_TRUE(fails_with([&] { deep.deep_copy(); }, "nested deeper"));
  EXPECT_TRUE(fails_with([&] { to_json(deep); }, "nested deeper"));
  EXPECT_TRUE(fails_with([&] { to_yaml(deep); }, "nested deeper"));
}

TEST(Dict, AgreesWithAMapThroughRandomChanges) {
  std::mt19937 random(1);
  Dict dict;
  std::map<std::string, int> model;
  for (int step = 0; step < 20'000; ++step) {
    const std::string key = cat("key", random() % (step % 2000 < 1000 ? 8 : 60));
    if (random() % 2 == 0) {
      dict.set(key, model[key] = step);
    } else {
      ASSERT_EQ(dict.erase(key), model.erase(key) == 1);
    }
    ASSERT_EQ(dict.size(), model.size());
    const std::string asked = cat("key", random() % 60);
    ASSERT_EQ(dict[asked].repr(), model.contains(asked) ? cat(model[asked]) : "None");
  }
}

TEST(Strings, ThreadsInternTheSameOnePastTheFixedTable) {
  constexpr size_t kNames = 20'000;
  List interned(kNames * 2);
  parallel_for(interned.size(), [&](size_t i) { interned[i] = Value::interned(cat("name", i / 2)); });
  for (size_t i = 0; i < kNames; ++i) ASSERT_TRUE(interned[2 * i].is(interned[(2 * i) + 1]));
}

TEST(JsonWriter, WritesWhatJsonLacksAsDbtDoes) {
  std::string out;
  JsonWriter(out).value(
      Value::list({make_date(0), make_decimal("1.50"), Value::undefined(), Value::dict({{"é", 1}})}));
  EXPECT_EQ(out, R"(["1970-01-01",1.5,"",{"é":1}])");
}

TEST(JsonWriter, EscapesAtEveryPosition) {
  for (char special = 0; special <= '\\'; ++special) {
    for (size_t before = 0; before < 18; ++before) {
      const Value text = cat(std::string(before, 'a'), special, "é and the rest");
      std::string out;
      JsonWriter(out).value(text);
      ASSERT_EQ(parse_json(out), text);
    }
  }
}

std::string aliases_of_aliases() {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 9; ++level) {
    append(text, "a", level, ": &a", level, " [", join(Strings(9, cat("*a", level - 1)), ", "), "]\n");
  }
  return text;
}

TEST(Yaml, MistakesNameTheirPlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"é: 1\nb: [1, 2\nc: 3\n", "a.yml:3:2"},
      {"a:\n\t- 1\n", "indent with spaces"},
      {"a: {{ var('x') }}\n", "put quotes around a value that starts with {{"},
      {"a: 1\nb: 2023-02-30\n", "a.yml:2:4"},
      {"a: *b\n", "the alias 'b' has no anchor"},
      {"a: &a [*a]\n", "inside its own anchor"},
      {"a: !env X\n", "the tag '!env' is not supported"},
      {"a: 1\n---\nb: 2\n", "only one document"},
      {aliases_of_aliases(), "limit of 2000000 nodes\n  at a.yml"},
      {std::string(5000, '['), "limit of 200 levels"},
  };
  for (const auto& each : cases) {
    EXPECT_TRUE(fails_with([&] { parse_yaml(make_source("a.yml", each.first)); }, each.second))
        << each.second;
  }
}

TEST(Yaml, MistakesInAFileOfSecretsQuoteNothing) {
  for (const std::string_view password : {"*hunter2", "!hunter2", "!!int hunter2", "'hunter2"}) {
    const auto read = [&] { parse_yaml(make_source("profiles.yml", cat("password: ", password), true)); };
    EXPECT_TRUE(fails_with(read, "profiles.yml:1:"));
    EXPECT_FALSE(fails_with(read, "hunter2"));
  }
}

TEST(Yaml, LocatesAPathOrItsNearestAncestor) {
  const SourceRef file =
      make_source("a.yml", "x: é\r\nmodels:\r\n  - name: a\r\n  - name: b\r\n    tests: [u, v]\r\n");
  EXPECT_EQ(locate_in_yaml(file, {"models", 1, "tests", 1}).describe(), "a.yml:5:16");
  EXPECT_EQ(locate_in_yaml(file, {"models", 0, "absent"}).describe(), "a.yml:3:5");
  EXPECT_EQ(locate_in_yaml(file, {"models"}).describe(), "a.yml:2:1");
}

}  // namespace
}  // namespace plait
