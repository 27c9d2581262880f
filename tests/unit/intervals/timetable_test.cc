#include "intervals/timetable.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "base/diagnostic.h"

namespace plait {
namespace {

Instant at(const char* text) { return read_instant(text).value(); }

Timetable daily(int64_t lookback = 0) {
  return {.cron = Cron("@daily"), .start = at("2024-01-01"), .lookback = lookback, .restates_in_part = true};
}

TEST(RangeSet, AgreesWithASetOfPoints) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    RangeSet set;
    std::bitset<41> points;
    for (int step = 0; step < 12; ++step) {
      const Window window{static_cast<Instant>(random() % 40), static_cast<Instant>(random() % 40)};
      const bool adds = random() % 2 == 0;
      adds ? set.add(window) : set.remove(window);
      for (Instant i = window.start; i < window.end; ++i) points[i] = adds;
    }
    std::vector<Window> runs;
    for (Instant i = 0; i < 40; ++i) {
      if (points[i] && (i == 0 || !points[i - 1])) runs.push_back({i, i});
      if (points[i]) ++runs.back().end;
    }
    ASSERT_EQ(set.ranges(), runs);
    ASSERT_EQ(RangeSet::from_value(set.to_value()), set);
  }
}

TEST(Cron, FindsTheLatestTick) {
  const Instant now = at("2024-03-13 10:07:00");  // A Wednesday.
  EXPECT_EQ(Cron("*/5 * * * *").latest(now), at("2024-03-13 10:05:00"));
  EXPECT_EQ(Cron("30 22 * * mon-fri").latest(now), at("2024-03-12 22:30:00"));
  EXPECT_EQ(Cron("@weekly").latest(now), at("2024-03-10"));
  EXPECT_EQ(Cron("0 0 L * *").latest(now), at("2024-02-29"));
  EXPECT_EQ(Cron("0 0 12 * 5").latest(now), at("2024-03-12"));
  EXPECT_EQ(Cron("@daily", "America/Los_Angeles").latest(now), at("2024-03-13 07:00:00"));
  for (const char* wrong : {"", "* * *", "61 * * * *", "0 0 30 2 *", "*/0 * * * *", "@often"})
    EXPECT_THROW(Cron{wrong}, Error) << wrong;
}

TEST(Cron, KnowsItsGrain) {
  EXPECT_EQ(Cron("*/10 * * * *").grain(), Grain::kFiveMinutes);
  EXPECT_EQ(Cron("0 */6 * * *").grain(), Grain::kHour);
  EXPECT_EQ(Cron("@weekly").grain(), Grain::kDay);
  EXPECT_EQ(Cron("@monthly").grain(), Grain::kMonth);
  EXPECT_EQ(Cron("@yearly").grain(), Grain::kYear);
  EXPECT_EQ(Cron("* * * * *").grain(), std::nullopt);
}

TEST(Timetable, ReadsASpelledStart) {
  const auto start_of = [](const char* text) {
    const Node model{.config = Value::dict({{"start", text}})};
    return timetable_of(Manifest(), model, at("2024-01-15 10:00:00")).start;
  };
  for (const char* text : {"Jan 1 2024", "January 1, 2024", "1 Jan 2024", "2024/01/01", "2 weeks ago"})
    EXPECT_EQ(start_of(text), at("2024-01-01")) << text;
  EXPECT_THROW(start_of("Feb 30 2024"), Error);
}

TEST(Timetable, FillsGapsWithTheirLookback) {
  RangeSet ledger({at("2024-01-01"), at("2024-01-20")});
  EXPECT_TRUE(missing_ranges(daily(2), ledger, at("2024-01-20 23:59:00")).empty());
  ledger.remove({at("2024-01-02"), at("2024-01-04")});
  EXPECT_EQ(describe_ranges(daily(), missing_ranges(daily(2), ledger, at("2024-01-21 01:00:00"))),
            "6 days: 2024-01-01 to 2024-01-04, 2024-01-18 to 2024-01-21");
}

TEST(Timetable, KeepsTenYearsOfFiveMinutesAsOneRange) {
  const Timetable timetable{.grain = Grain::kFiveMinutes, .start = at("2014-01-01")};
  const RangeSet missing = missing_ranges(timetable, {}, at("2024-01-01 00:04:00"));
  EXPECT_EQ(missing.ranges().size(), 1U);
  EXPECT_EQ(count_intervals(timetable, missing), 3652 * 288);
}

TEST(Timetable, LoadsAPartialIntervalAgainFromItsStart) {
  Timetable timetable = daily();
  timetable.cron = Cron("@hourly");
  timetable.allows_partials = true;
  const RangeSet ledger = with_loaded(timetable, {}, whole_history(timetable, at("2024-01-02 05:30:00")));
  EXPECT_TRUE(missing_ranges(timetable, ledger, at("2024-01-02 05:45:00")).empty());
  EXPECT_EQ(missing_ranges(timetable, ledger, at("2024-01-02 06:00:00")),
            RangeSet({at("2024-01-02"), at("2024-01-02 06:00:00")}));
}

TEST(Timetable, RestatesWhatFollowsForAModelThatReadsItself) {
  Timetable timetable = daily();
  const Instant now = at("2024-01-10");
  const RangeSet ledger = whole_history(timetable, now);
  const Window wanted{at("2024-01-03 12:00:00"), at("2024-01-04 01:00:00")};
  EXPECT_EQ(restated_ranges(timetable, ledger, wanted, now), RangeSet({at("2024-01-03"), at("2024-01-05")}));
  timetable.reads_own_past = true;
  EXPECT_EQ(restated_ranges(timetable, ledger, wanted, now), RangeSet({at("2024-01-03"), now}));
}

}  // namespace
}  // namespace plait
