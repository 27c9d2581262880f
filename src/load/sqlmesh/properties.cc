#include "load/sqlmesh/properties.h"

#include <algorithm>

#include "value/number.h"

namespace plait {
namespace {

using sqlmesh::content_of;
using sqlmesh::Fragment;
using sqlmesh::items_of;
using sqlmesh::Property;
using sqlmesh::Tokens;

struct KindRow {
  std::string_view name;
  std::string_view materialized;
  std::string_view required;
  std::string_view optional;
};

constexpr std::string_view kOfIncrementals =
    "forward_only disable_restatement on_destructive_change on_additive_change dialect";
constexpr std::string_view kOfDimensions =
    "batch_size valid_from_name valid_to_name invalidate_hard_deletes time_data_type updated_at_name";
constexpr KindRow kKinds[] = {
    {"full", "table", "", ""},
    {"view", "view", "", "materialized"},
    {"embedded", "ephemeral", "", ""},
    {"external", "", "", ""},
    {"seed", "seed", "path", "batch_size csv_settings"},
    {"incremental_by_time_range", "incremental", "time_column",
     "batch_size batch_concurrency lookback partition_by_time_column"},
    {"incremental_by_unique_key", "incremental", "unique_key",
     "batch_size batch_concurrency lookback when_matched merge_filter"},
    {"incremental_by_partition", "incremental", "", ""},
    {"incremental_unmanaged", "incremental", "", "insert_overwrite"},
    {"scd_type_2_by_time", "incremental", "unique_key", "updated_at_as_valid_from"},
    {"scd_type_2_by_column", "incremental", "unique_key columns", "execution_time_as_valid_from"},
};

// These guide SQLMesh's own tools, or a layout that neither DuckDB nor PostgreSQL has.
const Strings kWithoutEffect{"dialect",
                             "blueprints",
                             "references",
                             "ignored_rules",
                             "formatting",
                             "optimize_query",
                             "retention",
                             "clustered_by",
                             "batch_concurrency",
                             "partition_by_time_column",
                             "grants_target_layer",
                             "project"};
const Strings kTexts{"start", "end", "cron", "cron_tz", "interval_unit", "stamp"};
const Strings kFlags{"enabled",
                     "allow_partials",
                     "forward_only",
                     "disable_restatement",
                     "insert_overwrite",
                     "invalidate_hard_deletes",
                     "updated_at_as_valid_from",
                     "execution_time_as_valid_from"};
const Strings kOwn{"name",          "kind",           "description", "owner",   "tags",
                   "grain",         "grains",         "audits",      "columns", "column_descriptions",
                   "depends_on",    "partitioned_by", "grants",      "gateway", "enabled",
                   "allow_partials"};

// A model gives its time column's format as its dialect does: YYYY-MM-DD, yyyy-MM-dd or %Y-%m-%d.
std::string as_strftime(const std::string& format) {
  static constexpr std::pair<std::string_view, std::string_view> kParts[] = {
      {"YYYY", "%Y"}, {"yyyy", "%Y"}, {"HH24", "%H"}, {"hh24", "%H"}, {"HH", "%H"}, {"MI", "%M"},
      {"mi", "%M"},   {"MM", "%m"},   {"DD", "%d"},   {"dd", "%d"},   {"SS", "%S"}, {"ss", "%S"}};
  if (contains(format, "%")) return format;
  const bool is_javas = contains(format, "MM") && contains(format, "mm");
  std::string out;
  for (std::string_view rest = format; !rest.empty();) {
    const auto* part =
        std::ranges::find_if(kParts, [&](const auto& each) { return rest.starts_with(each.first); });
    const bool is_mm = rest.starts_with("mm");
    out += is_mm ? (is_javas ? "%M" : "%m") : part != std::end(kParts) ? part->second : rest.substr(0, 1);
    rest.remove_prefix(is_mm ? 2 : part != std::end(kParts) ? part->first.size() : 1);
  }
  return out;
}

class Reader {
 public:
  Reader(sqlmesh::Expander& expander, std::string_view gateway)
      : expander_(expander), dialect_(expander.dialect()), gateway_(gateway) {}

  ModelProperties read(const std::vector<Property>& written) {
    config().set("materialized", "view");
    for (const Property& property : written) {
      if (includes(kWithoutEffect, property.name)) continue;
      if (property.name == "audits") {
        for (const Tokens call : items_of(property.value))
          model_.audits.push_back(sqlmesh::read_audit_call(call, property.location.file));
      } else if (property.name == "kind") {
        read_kind(property);
      } else {
        const Fragment value = expander_.argument(property.value);
        if (!value.empty() && !(value.size() == 1 && value[0].is("null")))
          read_property({property.name, value, property.location});
      }
    }
    complete_kind();
    return std::move(model_);
  }

 private:
  Dict& config() { return model_.config; }

  std::string column_name(const Property& property, Tokens name) const {
    if (name.size() != 1 || (!name[0].is_name() && !name[0].is_string())) property.fail("must name a column");
    return name[0].is_string() ? name[0].content() : sqlmesh::stored_name(name[0], dialect_);
  }

  // Columns in quotes, and expressions as they are.
  Strings expressions(const Property& property) const {
    Strings items;
    for (const Tokens item : items_of(property.value)) {
      const bool is_column = item.size() == 1 && !item[0].is("*");
      items.push_back(is_column ? sqlmesh::quote_name(column_name(property, item), dialect_)
                                : sqlmesh::print_plainly(item));
    }
    if (items.empty()) property.fail("is empty");
    return items;
  }

  Strings table_name(const Property& property, Tokens name) const {
    const bool is_text = name.size() == 1 && name[0].is_string();
    Strings parts = is_text ? sqlmesh::name_parts(sqlmesh::generate(name[0].content(), dialect_), dialect_)
                            : sqlmesh::name_parts(name, dialect_);
    if (parts.empty() || parts.size() > 3 || includes(parts, ""))
      property.fail("must be a name such as schema.table");
    return parts;
  }

  static Strings texts(Tokens list) {
    Strings items;
    for (const Tokens item : items_of(list)) items.push_back(content_of(item));
    return items;
  }

  bool read_simple(const Property& property) {
    const std::string& name = property.name;
    if (includes(kTexts, name) || name == "on_destructive_change" || name == "on_additive_change") {
      if (property.value.size() != 1) property.fail("takes one value. Is a comma missing after it?");
      if (!config().contains(name)) config().set(name, content_of(property.value));
    } else if (includes(kFlags, name)) {
      config().set(name, read_flag(property));
    } else {
      return false;
    }
    return true;
  }

  void read_property(const Property& property) {
    const std::string& name = property.name;
    const bool is_policy = name == "on_destructive_change" || name == "on_additive_change";
    if (!includes(kOwn, name) && !includes(kTexts, name) && !is_policy) {
      throw Error(ErrorKind::kParsing,
                  cat("plait does not support the model property '", name, "'.", did_you_mean(name, kOwn)),
                  property.location);
    }
    if (read_simple(property)) return;
    if (name == "name") {
      model_.name = table_name(property, property.value);
      model_.name_location = property.location;
    } else if (name == "description") {
      model_.description = content_of(property.value);
    } else if (name == "owner") {
      config().set("meta", Value::dict({{"owner", content_of(property.value)}}));
    } else if (name == "tags") {
      config().set("tags", texts(property.value));
    } else if (name == "grain" || name == "grains") {
      model_.grain = texts(name == "grain" || items_of(property.value).empty() ? property.value
                                                                               : items_of(property.value)[0]);
    } else if (name == "partitioned_by") {
      partitions_ = expressions(property);
    } else if (name == "gateway") {
      if (!equals_ignoring_case(content_of(property.value), gateway_))
        property.fail(
            cat("names another gateway than '", gateway_, "', and plait runs a SQLMesh project on one"));
    } else {
      read_list(property);
    }
  }

  void read_list(const Property& property) {
    Dict grants;
    for (const Tokens item : items_of(property.value)) {
      if (property.name == "depends_on") {
        model_.depends_on.emplace_back(table_name(property, item), property.location);
      } else if (property.name == "columns") {
        if (item.size() < 2) property.fail("needs a name and a type for each column");
        model_.columns.set(column_name(property, item.first(1)), sqlmesh::print_plainly(item.subspan(1)));
      } else if (item.size() < 3 || !item[1].is("=")) {
        property.fail("takes pairs such as name = 'text'");
      } else if (property.name == "grants") {
        grants.set(to_lower(item[0].content()), texts(item.subspan(2)));
      } else {
        model_.column_descriptions.set(column_name(property, item.first(1)), content_of(item.subspan(2)));
      }
    }
    if (property.name == "grants") config().set("grants", std::move(grants));
  }

  void read_kind(const Property& property) {
    const Fragment chosen = property.value[0].is_macro() ? expander_.argument(property.value) : Fragment();
    const Tokens value = property.value[0].is_macro() ? chosen : property.value;
    if (value.empty()) return;
    if (value.size() > 1 && !sqlmesh::is_bracketed(value.subspan(1)))
      property.fail("takes one kind. Is a comma missing after it?");
    model_.kind = to_lower(value[0].content());
    if (model_.kind == "scd_type_2") model_.kind += "_by_time";
    kind_location_ = property.location;
    const auto* kind = std::ranges::find(kKinds, model_.kind, &KindRow::name);
    if (kind == std::end(kKinds))
      throw Error(ErrorKind::kParsing, cat("plait does not support the kind ", to_upper(model_.kind), '.'),
                  property.location);
    config().set("materialized", kind->materialized);
    const std::vector<Property> settings = sqlmesh::read_properties(value.subspan(1), property.location.file);
    const Strings known = split(cat(kind->required, ' ', kind->optional, ' ',
                                    kind->materialized == "incremental" ? kOfIncrementals : "", ' ',
                                    model_.kind.starts_with("scd") ? kOfDimensions : ""),
                                ' ');
    for (const std::string& name : split(kind->required, ' ')) {
      if (!name.empty() && std::ranges::count(settings, name, &Property::name) == 0)
        property.fail(cat(to_upper(model_.kind), " needs '", name, '\''));
    }
    for (const Property& setting : settings) {
      if (!includes(known, setting.name)) {
        throw Error(ErrorKind::kParsing,
                    cat("plait does not support '", setting.name, "' for the kind ", to_upper(model_.kind),
                        '.', did_you_mean(setting.name, known)),
                    setting.location);
      }
      if (setting.name == "when_matched" || setting.name == "merge_filter") {
        const bool is_listed = setting.name == "when_matched" && sqlmesh::is_bracketed(setting.value);
        config().set(setting.name,
                     sqlmesh::print_plainly(is_listed ? setting.value.subspan(1, setting.value.size() - 2)
                                                      : setting.value));
      } else if (!includes(kWithoutEffect, setting.name)) {
        const Fragment expanded = expander_.argument(setting.value);
        config().take(setting.name);
        if (!expanded.empty()) read_kind_setting({setting.name, expanded, setting.location});
      }
    }
  }

  void read_kind_setting(const Property& setting) {
    const std::string& name = setting.name;
    if (read_simple(setting)) return;
    if (name == "batch_size" || name == "lookback") {
      const std::optional<Value> count = parse_integer(content_of(setting.value));
      if (!count) setting.fail("must be a whole number");
      if (model_.kind != "seed") config().set(name, *count);
    } else if (name == "time_column") {
      const std::vector<Tokens> parts = items_of(setting.value);
      config().set(name, column_name(setting, parts.empty() ? Tokens() : parts[0]));
      if (parts.size() > 1) config().set("time_column_format", as_strftime(content_of(parts[1])));
    } else if (name == "unique_key" || name == "columns") {
      config().set(name == "columns" ? "check_cols" : name, expressions(setting));
    } else if (name == "materialized") {
      if (read_flag(setting)) config().set(name, "materialized_view");
    } else if (name == "path") {
      model_.seed_path = content_of(setting.value);
      model_.seed_location = setting.location;
    } else if (name == "csv_settings") {
      read_csv_settings(setting);
    } else {
      config().set(
          name, name == "time_data_type" ? content_of(setting.value) : column_name(setting, setting.value));
    }
  }

  void read_csv_settings(const Property& settings) {
    for (const Property& setting : sqlmesh::read_properties(settings.value, settings.location.file)) {
      const std::string text = content_of(setting.value);
      if (setting.name == "delimiter") {
        config().set("delimiter", text);
      } else if (setting.name == "keep_default_na" || setting.name == "skipinitialspace") {
        config().set(setting.name, read_flag(setting));
      } else if (setting.name == "na_values" && !contains(text, "=")) {
        config().set(setting.name, texts(setting.value));
      } else if (!includes({"quotechar \"", "doublequote true", "encoding utf-8", "encoding utf8",
                            "lineterminator \\n"},
                           to_lower(cat(setting.name, ' ', text)))) {
        setting.fail(cat("of ", text, " is a CSV setting that plait does not support"));
      }
    }
  }

  void set_default(std::string_view key, Value value) {
    if (!config().contains(key)) config().set(key, std::move(value));
  }

  std::string take_policy(std::string_view key, std::string_view fallback) {
    std::string policy = to_lower(config().take(key).string_or(fallback));
    if (!includes({"error", "warn", "allow", "ignore"}, policy))
      throw Error(ErrorKind::kParsing, cat('\'', key, "' must be error, warn, allow or ignore."),
                  kind_location_);
    return policy;
  }

  void complete_kind() {
    const std::string destructive = take_policy("on_destructive_change", "error");
    const std::string additive = take_policy("on_additive_change", "allow");
    if (config()["materialized"] != "incremental") return;
    const std::string& kind = model_.kind;
    config().set("incremental_strategy", kind);
    config().set("on_destructive_change", destructive);
    config().set("on_schema_change", additive == "error"    ? "fail"
                                     : additive == "ignore" ? "ignore"
                                     : destructive == "warn" || destructive == "allow"
                                         ? "sync_all_columns"
                                         : "append_new_columns");
    set_default("lookback", 0);
    const bool is_dimension = kind.starts_with("scd");
    set_default("forward_only",
                is_dimension || kind == "incremental_by_partition" || kind == "incremental_unmanaged");
    set_default("disable_restatement", is_dimension || kind == "incremental_unmanaged");
    if (kind == "incremental_by_partition" || config().take("insert_overwrite").truthy()) {
      if (partitions_.empty())
        throw Error(ErrorKind::kParsing, cat(to_upper(kind), " needs 'partitioned_by'."), kind_location_);
      config().set("partition_key", partitions_);
    }
    if (!is_dimension) return;
    const auto column = [&](std::string_view name) {
      return sqlmesh::stored_name(sqlmesh::generate(name, dialect_)[0], dialect_);
    };
    set_default("valid_from_name", column("valid_from"));
    set_default("valid_to_name", column("valid_to"));
    set_default("time_data_type", "TIMESTAMP");
    if (kind == "scd_type_2_by_time") set_default("updated_at_name", column("updated_at"));
  }

  sqlmesh::Expander& expander_;
  const sql::Dialect& dialect_;
  std::string_view gateway_;
  ModelProperties model_;
  Strings partitions_;
  Location kind_location_;
};

}  // namespace

bool read_flag(const Property& property) {
  const std::string text = to_lower(content_of(property.value));
  if (text != "true" && text != "false") property.fail("must be true or false");
  return text == "true";
}

ModelProperties read_model_properties(const std::vector<Property>& written, sqlmesh::Expander& expander,
                                      std::string_view gateway) {
  return Reader(expander, gateway).read(written);
}

}  // namespace plait
