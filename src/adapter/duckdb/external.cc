#include "adapter/duckdb/external.h"

#include <cctype>

#include "base/path.h"
#include "engine/sql_text.h"
#include "value/operations.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

std::string placeholder_value(const Value& names, std::string_view name) {
  // `{columns[id][name]}` looks inside.
  const Value* value = &names;
  for (const std::string& key : split(replace_all(name, "]", ""), '[')) {
    value = value->entries().find(key);
    if (value == nullptr)
      throw Error(cat("The source's external_location uses '", name, "', which the source does not set."));
  }
  return value->str();
}

// Python's str.format_map, without format specifications.
std::string fill_braces(std::string_view text, const Value& names) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t close = text[at] == '{' ? text.find('}', at) : std::string_view::npos;
    if (text.substr(at, 2) == "{{" || text.substr(at, 2) == "}}") {
      out += text[at++];
    } else if (close != std::string_view::npos) {
      out += placeholder_value(names, text.substr(at + 1, close - at - 1));
      at = close;
    } else {
      out += text[at];
    }
  }
  return out;
}

// Python's string.Template.
std::string fill_dollars(std::string_view text, const Value& names) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '$' || text.substr(at, 2) == "$$") {
      out += text[text[at] == '$' ? at++ : at];
      continue;
    }
    const bool braced = text.substr(at + 1, 1) == "{";
    const size_t begin = at + (braced ? 2 : 1);
    size_t end = begin;
    while (end < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_'))
      ++end;
    out += placeholder_value(names, text.substr(begin, end - begin));
    at = braced ? end : end - 1;
  }
  return out;
}

Dict lower_keys(const Value& options) {
  Dict lowered;
  for (const auto& [key, value] : options.entries()) {
    const std::string name = to_lower(key.str());
    if (lowered.contains(name))
      throw Error(cat("The option '", name, "' is given twice, in different cases."));
    lowered.set(name, value);
  }
  return lowered;
}

bool is_quoted(std::string_view text) {
  return text.size() > 1 && text.front() == '\'' && text.back() == '\'';
}

std::string unquoted(const Value& option) {
  const std::string text = option.str();
  return is_quoted(text) ? replace_all(text.substr(1, text.size() - 2), "''", "'") : text;
}

bool is_off(const Value& option) {
  return includes({"false", "0", "f", "no", "n"}, to_lower(trim(unquoted(option))));
}

Strings partition_columns(const Dict& options) {
  Strings names;
  for (std::string name : split(options["partition_by"].string_or(), ',')) {
    std::erase_if(name, [](char c) { return c == '(' || c == ')' || c == '"'; });
    if (!trim(name).empty()) names.push_back(to_lower(trim(name)));
  }
  return names;
}

void choose_format(std::string_view location, Dict& options) {
  std::string extension = to_lower(file_extension(location));
  if (extension == ".gz" || extension == ".zst") {
    if (!options.contains("compression")) options.set("compression", extension == ".gz" ? "gzip" : "zstd");
    extension = to_lower(file_extension(file_stem(location)));
  }
  if (extension.empty()) extension = options.contains("delimiter") ? ".csv" : ".parquet";
  options.set("format", extension.substr(1));
}

}  // namespace

std::optional<std::string> external_location(const Value& source) {
  const Value names = Value::dict();
  for (const char* key : {"name", "identifier", "schema", "database", "tags", "columns"})
    names.as_dict().set(key, source[key]);
  for (const Value& layer : {source["source_meta"], source["meta"], source["config"]})
    names.as_dict().update(layer.entries());
  if (!names["plugin"].is_none()) {
    throw Error(cat("plait does not support dbt-duckdb plugins, and the source '", source["name"].str(),
                    "' uses '", names["plugin"].str(), "'."));
  }
  const Value& pattern = names["external_location"];
  if (pattern.is_none()) return std::nullopt;
  const std::string formatter = names["formatter"].string_or("newstyle");
  std::string location;
  if (formatter == "newstyle") {
    location = fill_braces(pattern.str(), names);
  } else if (formatter == "oldstyle") {
    location = apply(Operator::kModulo, pattern, names).str();
  } else if (formatter == "template") {
    location = fill_dollars(pattern.str(), names);
  } else {
    throw Error(cat("A source's formatter must be newstyle, oldstyle or template, not '", formatter, "'."));
  }
  return contains(location, "(") || location.starts_with('\'') ? location : quote_string(location);
}

// It also completes the caller's dict, which the other methods are then given.
Value external_write_options(Call call) {
  const Value& given = call.args.required(1, "rendered_options");
  Dict& options = given.as_dict() = lower_keys(given);
  if (!options.contains("format")) choose_format(call.args.required(0, "write_location").str(), options);
  if (options["format"].str() == "csv" && !options.contains("header")) options.set("header", 1);
  if (const std::string columns = options["partition_by"].str();
      contains(columns, ",") && !columns.starts_with('(')) {
    options.set("partition_by", cat('(', columns, ')'));
  }
  Strings parts;
  for (const auto& [key, value] : options) {
    const bool is_text = includes({"delimiter", "quote", "escape", "null"}, key.str());
    parts.push_back(cat(key.str(), ' ', is_text ? quote_string(unquoted(value)) : value.str()));
  }
  return join(parts, ", ");
}

Value external_read_location(Call call) {
  const Dict options = lower_keys(call.args.required(1, "rendered_options"));
  std::string location = call.args.required(0, "write_location").str();
  const size_t depth = partition_columns(options).size();
  const Value& per_thread = options["per_thread_output"];
  const bool split_up = per_thread.truthy() && (!is_off(per_thread) || options["file_size_bytes"].truthy() ||
                                                options["row_groups_per_file"].truthy());
  if (depth == 0 && !split_up) return location;
  for (size_t level = 0; level <= depth; ++level) location += "/*";
  const std::string format = to_lower(options["format"].string_or("parquet"));
  const std::string extension = options["file_extension"].string_or(format);
  append(location, extension.starts_with('.') ? "" : ".", extension);
  const std::string compression =
      format == "csv" || format == "json" ? to_lower(unquoted(options["compression"])) : "";
  for (const auto& [name, suffix] : {std::pair("gzip", ".gz"), std::pair("zstd", ".zst")}) {
    if (compression == name && !location.ends_with(suffix)) location += suffix;
  }
  return location;
}

Value external_csv_read_defaults(Call call) {
  const Dict written = lower_keys(call.args.required(0, "write_options"));
  const Dict read = lower_keys(call.args.required(1, "read_options"));
  Dict defaults;
  for (const Strings& spellings :
       {Strings{"delim", "delimiter", "sep"}, Strings{"dateformat", "date_format"},
        Strings{"timestampformat", "timestamp_format"}, Strings{"quote"}, Strings{"escape"}}) {
    Value value;
    bool overridden = false;
    for (const std::string& name : spellings) {
      if (value.is_none()) value = written[name];
      overridden = overridden || read.contains(name);
    }
    if (!overridden && !value.is_none())
      defaults.set(spellings.front(), replace_all(unquoted(value), "'", "''"));
  }
  return defaults;
}

Value external_csv_null_string(Call call) {
  const Dict options = lower_keys(call.args.required(0, "rendered_options"));
  const Value& text = options[options.contains("nullstr") ? "nullstr" : "null"];
  return text.is_none() || unquoted(text).empty() ? Value() : Value(unquoted(text));
}

Value external_csv_read_names(Call call) {
  const Dict options = lower_keys(call.args.required(0, "rendered_options"));
  if (!is_off(options["header"])) return {};
  const Strings partitions = partition_columns(options);
  List names = iterate(call.args.required(1, "column_names"));
  std::erase_if(names, [&](const Value& name) { return includes(partitions, to_lower(name.str())); });
  return Value::list(std::move(names));
}

}  // namespace plait
