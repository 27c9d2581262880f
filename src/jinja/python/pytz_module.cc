#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "jinja/python/module.h"
#include "value/operations.h"
#include "value/set.h"
#include "value/time/zone.h"

namespace plait::jinja {
namespace {

// A table of the system's time zone database, without its comments.
std::vector<Strings> read_table(std::string_view name, char separator) {
  const std::string path = join_path(environment_variable("TZDIR").value_or("/usr/share/zoneinfo"), name);
  if (!is_file(path)) throw Error(cat("time zones need the system's tzdata package: ", path, " is missing"));
  std::vector<Strings> rows;
  for (const std::string& line : split(read_file(path), '\n')) {
    Strings row = split(line, separator);
    if (row.size() > 1 && !line.starts_with('#')) rows.push_back(std::move(row));
  }
  return rows;
}

Strings all_names() {
  Strings names;
  for (const Strings& row : read_table("tzdata.zi", ' ')) {
    if (row[0] == "Z" && row[1] != "Factory") names.push_back(row[1]);
    if (row[0] == "L") names.push_back(row.back());
  }
  std::ranges::sort(names);
  return names;
}

// Each country's zones, and the best known of the older names.
Strings common_names() {
  Strings names = split(
      "GMT UTC US/Alaska US/Arizona US/Central US/Eastern US/Hawaii US/Mountain US/Pacific Canada/Atlantic "
      "Canada/Central Canada/Eastern Canada/Mountain Canada/Newfoundland Canada/Pacific",
      ' ');
  for (const Strings& row : read_table("zone.tab", '\t')) names.push_back(row.at(2));
  std::ranges::sort(names);
  return names;
}

Value country_timezones() {
  Dict zones;
  for (const Strings& row : read_table("zone.tab", '\t')) {
    if (!zones.contains(row[0])) zones.set(row[0], Value::list());
    zones[row[0]].as_list().emplace_back(row.at(2));
  }
  return zones;
}

Value country_names() {
  Dict names;
  for (const Strings& row : read_table("iso3166.tab", '\t')) names.set(row[0], row[1]);
  return names;
}

Value timezone(const Args& args) {
  args.allow("timezone", {"zone"});
  const std::string_view name = args.required(0, "zone").as_string();
  if (const std::optional<Value> zone = find_pytz_zone(name)) return *zone;
  const Strings known = all_names();
  const auto found =
      std::ranges::find_if(known, [&](const std::string& each) { return equals_ignoring_case(each, name); });
  if (found == known.end()) throw Error(cat("unknown time zone '", name, "'.", did_you_mean(name, known)));
  if (const std::optional<Value> zone = find_pytz_zone(*found)) return *zone;
  throw Error(cat("the time zone '", name, "' needs the system's tzdata-legacy package"));
}

constexpr auto kExports = std::to_array<Export>({
    {"timezone", timezone},
    {"FixedOffset", [](const Args& args) { return make_pytz_offset(args.required(0, "offset").as_int()); }},
    {.name = "utc", .make = pytz_utc},
    {.name = "country_timezones", .make = country_timezones},
    {.name = "country_names", .make = country_names},
    {.name = "all_timezones", .make = [] { return Value(all_names()); }},
    {.name = "all_timezones_set", .make = [] { return make_set(iterate(all_names())); }},
    {.name = "common_timezones", .make = [] { return Value(common_names()); }},
    {.name = "common_timezones_set", .make = [] { return make_set(iterate(common_names())); }},
});

}  // namespace

Value pytz_module() { return make_module("pytz", kExports); }

}  // namespace plait::jinja
