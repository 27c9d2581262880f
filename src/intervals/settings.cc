// Reads a timetable from a model's config.

#include <algorithm>
#include <charconv>
#include <ctime>
#include <unordered_set>

#include "base/diagnostic.h"
#include "intervals/timetable.h"
#include "value/time/calendar.h"

namespace plait {
namespace {

constexpr std::string_view kTimeRange = "incremental_by_time_range";
constexpr int64_t kMostIntervals = 100'000;  // Of a lookback or a batch, so that shifting cannot overflow.

[[noreturn]] void refuse(const Node& model, std::string_view key, std::string_view wanted) {
  throw Error(
      ErrorKind::kParsing,
      cat('\'', key, "' of ", model.name, " must be ", wanted, "; got ", model.config[key].repr(), '.'),
      model.location);
}

// "Jan 1 2022", "1 January 2022", "2022/01/31"
std::optional<Instant> read_spelled_date(std::string_view written) {
  const std::string text = replace_all(trim(written), ",", "");
  for (const char* format : {"%b %d %Y", "%d %b %Y", "%Y/%m/%d", "%Y-%m-%d"}) {
    std::tm date{};
    const char* end = strptime(text.c_str(), format, &date);
    if (end == nullptr || *end != '\0') continue;
    const int day = date.tm_mday;
    const Instant instant = timegm(&date) * kSecond;
    if (date.tm_mday == day) return instant;
  }
  return std::nullopt;
}

// "yesterday", "2 weeks ago"
std::optional<Instant> read_relative(std::string_view text, Instant now) {
  const Instant today = floor_to(Grain::kDay, now);
  const Strings words = split(to_lower(trim(text)), ' ');
  if (words == Strings{"today"}) return today;
  if (words == Strings{"yesterday"}) return today - kDay;
  uint16_t count = 0;
  if (words.size() != 3 || words[2] != "ago") return std::nullopt;
  const char* last = words[0].data() + words[0].size();
  const auto [end, error] = std::from_chars(words[0].data(), last, count);
  if (error != std::errc() || end != last) return std::nullopt;
  const std::string unit = words[1].substr(0, words[1].size() - (words[1].ends_with('s') ? 1 : 0));
  if (unit == "week") return today - (kDay * 7 * count);
  const std::optional<Grain> grain = parse_grain(unit);
  if (!grain) return std::nullopt;
  return shift_by(*grain, -int64_t{count}, *grain < Grain::kDay ? now : today);
}

struct Moment {
  Instant instant = 0;
  bool moves = false;
};

Moment read_moment(const Node& model, std::string_view key, Instant now) {
  const std::string text = model.config[key].str();
  if (const std::optional<Instant> fixed = read_instant(text)) return {*fixed};
  if (const std::optional<Instant> spelled = read_spelled_date(text)) return {*spelled};
  if (const std::optional<Instant> relative = read_relative(text, now)) return {*relative, true};
  refuse(model, key, "a time such as '2024-01-31', '2024-01-31 10:00:00' or '2 weeks ago'");
}

// Its own, or else the earliest of the nearest models upstream that have one.
std::optional<Moment> inherited_start(const Manifest& manifest, const Node& model, Instant now) {
  std::optional<Moment> earliest;
  std::unordered_set<NodeId> seen;
  for (std::vector<const Node*> pending{&model}; !pending.empty();) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (!node.config["start"].is_none()) {
      const Moment start = read_moment(node, "start", now);
      if (!earliest || start.instant < earliest->instant) earliest = start;
      continue;
    }
    for (const NodeId parent : node.parents) {
      if (seen.insert(parent).second) pending.push_back(&manifest.nodes[parent]);
    }
  }
  return earliest;
}

int64_t read_count(const Node& model, std::string_view key, int64_t fallback) {
  const Value& count = model.config[key];
  if (count.is_none()) return fallback;
  if (!count.is_int() || count.as_int() < 0 || count.as_int() > kMostIntervals)
    refuse(model, key, cat("a whole number from 0 to ", kMostIntervals));
  return count.as_int();
}

Timetable microbatch_timetable(const Node& model, Instant now) {
  const std::optional<Grain> grain = parse_grain(model.config["batch_size"].str());
  if (!grain) refuse(model, "batch_size", "hour, day, month or year");
  return {.grain = *grain,
          .cron = cron_of(model),
          .start = read_moment(model, "begin", now).instant,
          .lookback = read_count(model, "lookback", 1),
          .batch_size = 1,
          .is_microbatch = true,
          .restates_in_part = true};
}

Grain read_grain(const Node& model, const Cron& cron) {
  const std::optional<Grain> longest = cron.grain();
  if (!longest) refuse(model, "cron", "at most every five minutes");
  const Value& chosen = model.config["interval_unit"];
  if (chosen.is_none()) return *longest;
  const std::optional<Grain> grain = parse_grain(to_lower(chosen.str()));
  if (!grain)
    refuse(model, "interval_unit", "five_minute, quarter_hour, half_hour, hour, day, month or year");
  if (*grain > *longest && !model.config["allow_partials"].truthy())
    refuse(model, "interval_unit",
           "no longer than the time between the ticks of its cron, without allow_partials");
  return *grain;
}

}  // namespace

Instant execution_time_of(const Configuration& configuration) {
  return read_instant(configuration.options.flags["execution_time"]).value_or(configuration.started_at);
}

bool loads_by_interval(const Manifest& manifest, const Node& node) {
  if (node.type != ResourceType::kModel || node.materialized() != "incremental") return false;
  const Value& strategy = node.config["incremental_strategy"];
  if (strategy == "microbatch" || node.config["sqlmesh"].is_dict()) return true;
  // A dbt model may name this one too, unless the project gives the name a meaning of its own.
  return strategy == kTimeRange &&
         std::ranges::none_of(manifest.package_order, [&](const std::string& package) {
           return manifest.macros.find(package, cat("get_incremental_", kTimeRange, "_sql")) != nullptr;
         });
}

std::optional<Cron> cron_of(const Node& node) {
  if (node.config["cron"].is_none()) return std::nullopt;
  return Cron(node.config["cron"].str(), node.config["cron_tz"].string_or());
}

bool is_due(const Node& node, Instant built_at, Instant now) {
  const std::optional<Cron> cron = cron_of(node);
  return !cron || cron->latest(now) > built_at;
}

Timetable timetable_of(const Manifest& manifest, const Node& model, Instant now) {
  const Value& config = model.config;
  if (config["incremental_strategy"] == "microbatch") return microbatch_timetable(model, now);
  if (config["incremental_strategy"] == kTimeRange && !config["time_column"].is_string())
    refuse(model, "time_column", cat("the name of a column, for ", kTimeRange));
  const bool is_dbt_model = !config["sqlmesh"].is_dict();
  const Cron cron(config["cron"].string_or("@daily"), config["cron_tz"].string_or());
  Timetable timetable{.grain = read_grain(model, cron),
                      .cron = cron,
                      .lookback = read_count(model, "lookback", 0),
                      .batch_size = read_count(model, "batch_size", 0),
                      .allows_partials = config["allow_partials"].truthy(),
                      .reads_own_past = config["sqlmesh"]["reads_itself"].truthy(),
                      .restates_in_part = config["incremental_strategy"] == kTimeRange,
                      .may_be_restated = !config["disable_restatement"].truthy(),
                      .keeps_rows_on_change = is_dbt_model || config["forward_only"].truthy()};
  if (const std::optional<Moment> start = inherited_start(manifest, model, now)) {
    timetable.start = start->instant;
    timetable.start_moves = start->moves;
  } else if (!is_dbt_model) {
    timetable.start = cron.latest(cron.latest(now) - 1);
    timetable.start_moves = true;
  }
  if (!config["end"].is_none()) {
    const bool is_date = !contains(config["end"].str(), ":") && !contains(config["end"].str(), "ago");
    timetable.end = read_moment(model, "end", now).instant + (is_date ? kDay : 0);
  }
  return timetable;
}

}  // namespace plait
