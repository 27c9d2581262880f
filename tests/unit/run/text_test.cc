#include <gtest/gtest.h>

#include "context/cte_injection.h"
#include "run/calendar.h"
#include "run/nodes/row_diff.h"
#include "run/run.h"

namespace plait {
namespace {

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST(InjectCtes, GivesTheBytesOfDbtCore) {
  const Cases cases = {
      {"\n\n  select 1\n", "\n\n  with X select 1\n"},
      {"-- c\nselect 1", "with X -- c\nselect 1"},
      {"/* c */\nwith a as (select 1) select 1", "/* c */\nwith  X, a as (select 1) select 1"},
      {"\n with\n\n a as (select 1) select 1", "\n with\n\n  X, a as (select 1) select 1"},
      {"with recursive a as (select 1) select 1", "with recursive  X, a as (select 1) select 1"},
      {"with -- c\n a as (select 1) select 1", "with  X, -- c\n a as (select 1) select 1"},
      {"with/* c */a as (select 1)", "with X, /* c */a as (select 1)"},
      {"select 1;\n\n", "with X select 1;"},
      {"(with a as (select 1) select 1)", "with X (with a as (select 1) select 1)"},
      {"with a as (select ';') select 1", "with  X, a as (select ';') select 1"},
      {"insert into a with b as (select 1) select 1", "insert into a with  X, b as (select 1) select 1"},
  };
  for (const auto& [sql, expected] : cases) EXPECT_EQ(inject_ctes(sql, " X"), expected);
}

TEST(InjectCtes, KeepsValidWhatDbtCoreBreaks) {
  const Cases cases = {
      {"select 1::timestamp with time zone", "with X select 1::timestamp with time zone"},
      {"from unnest(a) with ordinality", "with X from unnest(a) with ordinality"},
      {"with /* c */ recursive a", "with /* c */ recursive  X, a"},
      {"select 1; select 2", "with X select 1; select 2"},
  };
  for (const auto& [sql, expected] : cases) EXPECT_EQ(inject_ctes(sql, " X"), expected);
}

Instant at(const char* text) { return read_instant(text).value_or(0); }

TEST(Calendar, SplitsASpanIntoWholeGrains) {
  const std::vector<Window> expected = {{at("2023-12-01"), at("2024-01-01")},
                                        {at("2024-01-01"), at("2024-02-01")},
                                        {at("2024-02-01"), at("2024-03-01")}};
  EXPECT_EQ(split_by(Grain::kMonth, {at("2023-12-31T23:00:00"), at("2024-02-01T00:00:01")}), expected);
  EXPECT_EQ(floor_to(Grain::kDay, at("1969-12-31T12:00:00")), at("1969-12-31"));
  EXPECT_EQ(ceil_to(Grain::kYear, at("2024-01-01")), at("2024-01-01"));
  EXPECT_EQ(grain_label(Grain::kHour, at("2024-01-31T10:30:00")), "2024-01-31T10");
}

TEST(Calendar, ReadsSampleWindows) {
  const Instant now = at("2024-03-31T10:00:00");
  EXPECT_EQ(parse_sample_window("1 month", now), (Window{at("2024-02-29T10:00:00"), now}));
  EXPECT_EQ(parse_sample_window("{'start': '2024-07-01', 'end': 2024-07-08}", now),
            (Window{at("2024-07-01"), at("2024-07-08")}));
  EXPECT_THROW(parse_sample_window("3 weeks", now), Error);
}

TEST(DiffRows, IgnoresOrderButNotRepeats) {
  EXPECT_FALSE(diff_rows({"id"}, {{1}, {2}}, {{2}, {1}}));
  EXPECT_TRUE(diff_rows({"id"}, {{1}, {1}, {2}}, {{1}, {2}, {2}}));
}

TEST(DiffRows, MarksEachKindOfDifference) {
  const auto diff = diff_rows({"id", "name"}, {{1, "a"}, {2, "b"}, {3, "c"}}, {{1, "a"}, {2, {}}, {4, "d "}});
  EXPECT_TRUE(diff.value_or("").starts_with(
      "@@  | id | name\n    | 1  | a\n→   | 2  | b→null\n--- | 3  | c\n+++ | 4  | 'd '\n"));
}

}  // namespace
}  // namespace plait
