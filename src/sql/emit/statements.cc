#include <algorithm>

#include "sql/emit/collations.h"
#include "sql/emit/own_offsets.h"
#include "sql/emit/table_options.h"

// Scripts, and the statements other than queries.
namespace plait::sql {
namespace {

std::string without(std::string words, std::initializer_list<std::string_view> unwanted) {
  words = cat(' ', words, ' ');
  for (const std::string_view word : unwanted) words = replace_all(words, cat(' ', word, ' '), " ");
  return std::string(trim(words));
}

// What stands between the commas of a list of columns. One in MAP<K, V> does not count.
std::vector<std::string_view> column_entries(const Tree& tree, NodeId names, const Dialect& dialect) {
  const std::string_view text = tree.text(names);
  const std::vector<Token> tokens = tokenize(text, dialect);
  const auto is_in_type = [&](uint32_t at) {
    for (const NodeId name : tree.children(names)) {
      const Span type = tree[tree.first(name)].span;
      if (type.begin <= at && at < type.end) return true;
    }
    return false;
  };
  std::vector<std::string_view> entries;
  size_t first = 1;
  for (size_t i = first; i <= tokens[0].to_closer; i += tokens[i].to_closer + 1) {
    const bool is_comma = tokens[i].key == ","_w && !is_in_type(tree[names].span.begin + tokens[i].begin);
    if (!is_comma && i < tokens[0].to_closer) continue;
    if (i > first)
      entries.push_back(text.substr(tokens[first].begin, tokens[i - 1].end - tokens[first].begin));
    first = i + 1;
  }
  return entries;
}

}  // namespace

std::vector<Emitter::Written> Emitter::script() {
  std::vector<Written> all;
  uint32_t end = 0;
  for (const NodeId node : tree_.children(tree_.root)) {
    // A function is written out where it is called.
    if (tree_[node].is(kCreate) && facts(node).role == Role::kPlain) continue;
    Written& written = all.emplace_back();
    const std::string before = comments_.take_between(end, tree_[node].span.begin);
    lost_.is_storing = !tree_[node].is(kQuery);
    const size_t offsets = lost_.offsets.size();
    const std::string text = trace(node, statement(node, written.statement));
    const auto is_zoned = [](const TranslatedColumn& column) {
      return column.type.is(TypeKind::kTimestampTz) && column.stored_type.size != kPrecisionWithOffset;
    };
    const bool is_own_table =
        made_tables_.contains(tree_[tree_.last(tree_.first(tree_.child(node, kTable)))].key);
    if (lost_.is_storing && lost_.offsets.size() > offsets &&
        (tree_[node].is(kCreate) ? std::ranges::any_of(written.statement.columns, is_zoned) : !is_own_table))
      refuse(node, "Storing a TIMESTAMP_TZ that has an offset",
             "DuckDB would not keep it; cast the value to TIMESTAMP_NTZ or TIMESTAMP_LTZ");
    // Comments that found no better place go first.
    const uint32_t last = tree_[node].next == kNoNode ? UINT32_MAX : tree_[node].span.end;
    written.statement.sql = lay_out(cat(before, comments_.take_between(end, last), text), written.traces);
    end = tree_[node].span.end;
  }
  return all;
}

std::string Emitter::statement(NodeId node, TranslatedStatement& result) {
  if (tree_[node].has(kPartial)) return refuse_text(node).text;
  switch (tree_[node].kind) {
    case kQuery:
      return result_query(node, result);
    case kCreate:
      return create(node, result);
    case kDrop:
      return drop(node);
    case kCommand:
      return command(node);
    case kInsert:
    case kUpdate:
    case kDelete:
    case kMerge: {
      const NodeId with = tree_.child(node, kWith);
      const std::string ctes = with != kNoNode ? with_clause(with) : "";
      if (const NodeId returned = tree_.child(node, kItems)) refuse(returned, "RETURNING");
      Block block{.qualifies = true};
      block_ = &block;
      const std::string text = tree_[node].is(kInsert) ? insert(node) : modification(node);
      block_ = nullptr;
      return ctes + text;
    }
    default:
      return refuse_text(node).text;
  }
}

void Emitter::describe(const Query& query, TranslatedStatement& result) const {
  result.open = query.is_open();
  for (const Item& item : query.items) {
    Type type = item.value.type;
    if (type == Type(TypeKind::kTimestampTz, kPrecisionWithOffset)) type = type.without_size();
    if (is_carrier(item.value)) {
      result.columns.push_back({item.name, type, {TypeKind::kTimestampTz, kPrecisionWithOffset}});
      continue;
    }
    const bool is_loose = storage_of(type.without_size(), step_).is_loose && type.is(TypeKind::kDecimal);
    result.columns.push_back(
        {item.name, type, is_loose && item.value.held.is(TypeKind::kDecimal) ? item.value.held : type});
  }
}

std::string Emitter::result_query(NodeId node, TranslatedStatement& result) {
  Query written = query(node, {.is_result = true});
  result.is_query = true;
  if (step_.from.has(Feature::kNullIsInteger)) {
    // A NULL sorts and groups alike whatever its type.
    const bool decides = std::exchange(written.items_decide_rows, false);
    change_items(written, [&](Sql value, size_t) {
      return value.type.is(TypeKind::kNull) ? convert(std::move(value), TypeKind::kInt64, node, true) : value;
    });
    written.items_decide_rows = decides;
  }
  for (Item& item : written.items) item.value = without_collation(std::move(item.value));
  describe(written, result);
  if (step_.rules.rules(":result"_w) != nullptr) {
    // Sort keys name the items, so these change in place.
    const bool decides = std::exchange(written.items_decide_rows, false);
    change_items(written, [&](Sql value, size_t) { return keyed(std::move(value), ":result", node); });
    written.items_decide_rows = decides;
  }
  return print(written);
}

std::string Emitter::column_definitions(NodeId names, TranslatedStatement& result) {
  Strings lines;
  std::vector<std::string_view> entries = column_entries(tree_, names, step_.from);
  // Where keys are not enforced, they mean nothing.
  const bool keeps_keys = source_has("enforces_keys"_w);
  std::erase_if(entries, [&](std::string_view entry) {
    const Strings words = split(plain_words(entry, step_.from), ' ');
    const std::string& kind = words[words[0] == "CONSTRAINT" && words.size() > 2 ? 2 : 0];
    return !keeps_keys && includes({"PRIMARY", "FOREIGN", "UNIQUE"}, kind);
  });
  if (entries.size() != tree_.count(names)) return refuse(names, "A table constraint").text;
  for (const NodeId name : tree_.children(names)) {
    const NodeId declared = tree_.first(name);
    Type type = declared != kNoNode ? resolve_type(tree_, declared, step_.from) : Type();
    if (!type.wholly_known()) {
      refuse(name, cat("The type of ", tree_.text(name)));
      continue;
    }
    const std::string_view entry = entries[std::min(lines.size(), entries.size() - 1)];
    const char* end = tree_.source.data() + tree_[declared].span.end;
    std::string written = end <= entry.end() ? std::string(end, entry.end()) : "";
    const bool is_for_duckdb = step_.shared != nullptr;
    const std::string fallback = is_for_duckdb ? take_literal_option(written, "default", step_.from) : "";
    const std::string collation =
        source_has("collations"_w) ? take_literal_option(written, "collate", step_.from) : "";
    const std::string rest = meaningful_words(written, step_.from);
    std::string options = keeps_keys ? without(rest, {}) : contains(rest, "NOT NULL") ? "NOT NULL" : "";
    if (!fallback.empty()) {
      const bool is_text = fallback.find_first_of("'\"$") != std::string::npos;
      const std::optional<std::string> text = is_text ? string_value(fallback, step_) : std::nullopt;
      const Sql value = text      ? string_literal(*text)
                        : is_text ? refuse(name, "This DEFAULT")
                                  : default_argument(fallback);
      append(options, options.empty() ? "" : " ", "DEFAULT (", convert(value, type, name, true).text, ')');
    }
    if (!collation.empty()) type = collated_type(string_contents(collation), false);
    if (!type.known()) refuse(name, cat("The collation ", collation));
    const std::string kept = without(rest, {"NOT NULL", "NULL", "PRIMARY KEY", "UNIQUE"});
    if (!kept.empty() || contains(to_lower(tree_.text(declared)), "serial"))
      refuse(name, cat("The column option ", kept.empty() ? "SERIAL" : kept));
    result.columns.push_back({spelled_name(tree_, name, step_.from), type, type});
    lines.push_back(cat(identifier(result.columns.back().name, step_), ' ',
                        spell_target(storage_of(type, step_).type, type, declared),
                        options.empty() ? "" : " ", options));
  }
  return indented_in_parentheses(join(lines, cat(',', kLine)));
}

std::string Emitter::create(NodeId node, TranslatedStatement& result) {
  const NodeId path = tree_.first(node);
  const NodeId names = tree_.child(node, kNames);
  const NodeId body = tree_.child(node, kQuery);
  const auto words_between = [&](uint32_t begin, uint32_t end) {
    return meaningful_words(tree_.source.substr(begin, end - begin), step_.from);
  };
  // These say how a table is stored, and nothing of what it holds.
  const std::string head = without(words_between(tree_[node].span.begin, tree_[path].span.begin),
                                   {"TRANSIENT", "UNLOGGED", "SECURE", "LOCAL"});
  const NodeId model = tree_.child(node, kTable);
  const uint32_t after_names = tree_[model != kNoNode ? model : names != kNoNode ? names : path].span.end;
  std::string options =
      cat(words_between(after_names, body != kNoNode ? tree_[body].span.begin : tree_[node].span.end), ' ',
          body != kNoNode ? words_between(tree_[body].span.end, tree_[node].span.end) : "");
  if (step_.from.has(Feature::kListedSignatures) &&
      (options.starts_with("PARTITION BY ") || options.starts_with("CLUSTER BY ") ||
       options.starts_with("OPTIONS ")))
    options.clear();
  if (!without(head, {"CREATE", "OR REPLACE", "TEMP", "TEMPORARY", "TABLE", "VIEW", "IF NOT EXISTS"})
           .empty() ||
      without(options, {"AS", "USING DELTA", "USING ICEBERG", "USING PARQUET"}).find_first_not_of("() ") !=
          std::string::npos ||
      (body == kNoNode && names == kNoNode && model == kNoNode)) {
    return refuse_text(node).text;
  }
  std::string text = cat(head, ' ', stored_name(path, nullptr), ' ');
  if (model != kNoNode) {
    const auto made = made_tables_.find(tree_[tree_.last(tree_.first(model))].key);
    if (made == made_tables_.end() || constrained_tables_.contains(made->first))
      return refuse_text(node, "the defaults and constraints of its columns would be lost").text;
    result.columns = made->second;
    append(text, "AS SELECT * FROM ", stored_name(tree_.first(model), nullptr),
           tree_[model].key == "like"_w ? " LIMIT 0" : "");
  } else if (body != kNoNode) {
    TranslatedStatement declared;
    if (tree_.first(tree_.first(names)) != kNoNode &&
        contains(column_definitions(names, declared), "NOT NULL"))
      refuse(names, "NOT NULL beside a query");
    Query written = query(body, {.names = names, .keeps_offsets = declared.columns.empty()});
    // A table has no type for a bare NULL.
    change_items(written, [&](Sql value, size_t index) {
      if (index < declared.columns.size())
        return as_stored(assigned(std::move(value), typed("", declared.columns[index].type), node), node);
      const std::vector<Field>& fields = relation_of(body).fields;
      const bool is_text = step_.from.has(Feature::kNullIsText) && index < fields.size();
      return value.type.is(TypeKind::kNull)
                 ? convert(std::move(value),
                           is_text ? source_type_of(TypeKind::kText, step_) : builtin_type("int", step_.from),
                           node, true)
                 : value;
    });
    describe(written, result);
    if (!declared.columns.empty()) result.columns = declared.columns;
    append(text, "AS", kLine, print(written));
  } else {
    text += column_definitions(names, result);
    if (contains(text, " NOT NULL") || contains(text, " DEFAULT ("))
      constrained_tables_.insert(tree_[tree_.last(path)].key);
  }
  if (table_name_ &&
      std::ranges::any_of(result.columns, [](const auto& each) { return is_collated(each.type); }))
    refuse(node, "Storing a string that has a collation");
  made_tables_[tree_[tree_.last(path)].key] = result.columns;
  return text;
}

std::string Emitter::drop(NodeId node) {
  const NodeId path = tree_.first(node);
  if (path == kNoNode || tree_[path].next != kNoNode) return refuse_text(node).text;
  const std::string head = plain_words(
      tree_.source.substr(tree_[node].span.begin, tree_[path].span.begin - tree_[node].span.begin),
      step_.from);
  const std::string rest = plain_words(
      tree_.source.substr(tree_[path].span.end, tree_[node].span.end - tree_[path].span.end), step_.from);
  if (contains(head, "MATERIALIZED") || !without(rest, {"CASCADE", "RESTRICT"}).empty())
    return refuse_text(node).text;
  return cat(head, ' ', stored_name(path, nullptr),
             contains(rest, "CASCADE") && target_has("cascade"_w) ? " CASCADE" : "");
}

const Sql* Emitter::target_column(NodeId table, NodeId name) {
  const std::vector<Field>& fields = relation_of(table).fields;
  const auto index =
      static_cast<size_t>(std::ranges::find(fields, tree_[name].key, &Field::key) - fields.begin());
  return index < tables_[table].columns.size() ? &tables_[table].columns[index] : nullptr;
}

Sql Emitter::assigned(Sql value, const Sql& column, NodeId node) {
  value = without_collation(std::move(value));
  if (!column.type.known()) return value;
  if (is_collated(column)) return assigned(std::move(value), without_collation(column), node);
  if (is_carrier(column)) return carried(*this, value, node);
  if (column.type.is_string() && column.type.has_size()) {
    if (std::optional<Sql> checked =
            try_apply({node, ":assign"_w, {value, typed("", column.type)}, column.type}))
      return *std::move(checked);
  }
  const bool is_explicit =
      !column.type.is_string() && value.constant != Constant::kNull && value.type.known();
  return convert(std::move(value), column.type, node, is_explicit);
}

std::string Emitter::insert(NodeId node) {
  const NodeId target = tree_.child(node, kTable);
  const NodeId body = tree_.child(node, kQuery);
  const std::string head = plain_words(
      tree_.source.substr(tree_[node].span.begin, tree_[target].span.begin - tree_[node].span.begin),
      step_.from);
  if (body == kNoNode || tree_[node].has(kByName) ||
      !(head.ends_with("INSERT INTO") || head.ends_with("INSERT") || head.ends_with("INSERT INTO TABLE")))
    return refuse_text(node).text;
  named_table(target);
  Fragments columns = tables_[target].columns;
  Strings labels;
  if (const NodeId names = tree_.child(node, kNames)) {
    columns.clear();
    for (const NodeId name : tree_.children(names)) {
      const Sql* column = target_column(target, name);
      columns.push_back(column != nullptr ? *column : Sql{.value = written_identifier(tree_, name, step_)});
    }
  }
  block_ = nullptr;
  const bool is_values = tree_[tree_.first(body)].is(kValues) && tree_.count(body) == 1;
  Query rows = is_values ? values(tree_.first(body), {}, &columns) : query(body, {.is_result = true});
  if (!is_values && !rows.is_open()) {
    change_items(rows, [&](Sql value, size_t index) {
      return index < columns.size() ? assigned(std::move(value), columns[index], body) : value;
    });
  }
  if (!rows.is_open() && rows.items.size() < columns.size()) columns.resize(rows.items.size());
  for (const Sql& column : columns) labels.push_back(column.value);
  return cat("INSERT INTO ", stored_name(tree_.first(target), &relation_of(target)),
             labels.empty() ? "" : cat(" (", join(labels, ", "), ')'), kLine,
             is_values ? rows.whole : print(rows));
}

// For SET * and INSERT *: the value of each of the target's columns, from its namesake in the source.
Fragments Emitter::merged_by_name(NodeId star, NodeId target) {
  if (!source_has("merges_by_name"_w) || block_->tables.size() != 2) return {refuse_text(star)};
  if (block_->is_open) return {needs_schema(star, "This *")};
  const NodeId source = block_->tables[1];
  const std::vector<Field>& given = relation_of(source).fields;
  Fragments values;
  for (const Field& field : relation_of(target).fields) {
    const auto found = std::ranges::find(given, field.key, &Field::key);
    if (found == given.end())
      return {refuse(star, "This *", cat("the source has no column '", field.name, "'"))};
    values.push_back(assigned(value_at({source, static_cast<uint32_t>(found - given.begin())}, star),
                              tables_[target].columns[values.size()], star));
  }
  return values;
}

std::string Emitter::assignments(NodeId parent, NodeId target) {
  Strings texts;
  for (const NodeId node : tree_.children(parent)) {
    for (const Sql& value : tree_[node].is(kStar) ? merged_by_name(node, target) : Fragments()) {
      if (!value.is_refused())
        texts.push_back(cat(tables_[target].columns[texts.size()].value, " = ", value.text));
    }
    if (!tree_[node].is(kAssignment)) continue;
    if (!tree_[tree_.first(node)].is(kColumn)) refuse_text(node);
    const NodeId name = tree_.last(tree_.first(node));
    const Sql* column = target_column(target, name);
    const Sql* outer = target_column(target, tree_.first(tree_.first(node)));
    const bool is_field = outer != nullptr && outer != column && outer->type.is(TypeKind::kStruct);
    if (is_field || (column == nullptr && !tables_[target].is_open)) refuse_text(node);
    Sql value = expression(tree_.second(node));
    texts.push_back(column != nullptr
                        ? cat(column->value, " = ", assigned(std::move(value), *column, node).text)
                        : cat(written_identifier(tree_, name, step_), " = ", value.text));
  }
  return cat("SET ", join(texts, ", "));
}

std::string Emitter::merge_action(NodeId node, NodeId target) {
  const Node& syntax = tree_[node];
  if (syntax.has(kPartial) && !target_has("merge_by_source"_w)) refuse_text(node);
  std::string text = cat(kLine, syntax.has(kNegated) ? "WHEN NOT MATCHED" : "WHEN MATCHED",
                         syntax.has(kPartial) ? " BY SOURCE" : "");
  if (const NodeId only = tree_.child(node, kWhere))
    append(text, " AND ", condition(tree_.first(only), Clause::kWhere).within(Binding::kArithmetic));
  if (syntax.key == "delete"_w) return text + " THEN DELETE";
  if (syntax.key == "update"_w) return cat(text, " THEN UPDATE ", assignments(node, target));
  const NodeId row = tree_.child(node, kRow);
  const NodeId star = tree_.child(node, kStar);
  Fragments values = expressions(tree_.first(row));
  // INSERT ROW takes the source's columns by place.
  if (row == kNoNode && block_->tables.size() == 2 && !block_->is_open &&
      to_lower(tree_.text(node)).ends_with("row")) {
    for (const Field& field : relation_of(block_->tables[1]).fields)
      values.push_back(value_at(field.place, node));
  }
  if (values.empty() && star == kNoNode) return refuse_text(node).text;
  NodeId name = tree_.first(tree_.child(node, kNames));
  const Fragments& all = tables_[target].columns;
  Strings labels;
  Strings texts;
  for (const Sql& value : star != kNoNode ? merged_by_name(star, target) : Fragments())
    texts.push_back(value.text);
  for (const Sql& value : values) {
    const Sql* column = name != kNoNode             ? target_column(target, name)
                        : texts.size() < all.size() ? &all[texts.size()]
                                                    : nullptr;
    if (name != kNoNode)
      labels.push_back(column != nullptr ? column->value : written_identifier(tree_, name, step_));
    texts.push_back(column != nullptr ? assigned(value, *column, node).text : value.text);
    name = tree_[name].next;
  }
  return cat(text, " THEN INSERT ", labels.empty() ? "" : cat('(', join(labels, ", "), ") "), "VALUES (",
             join(texts, ", "), ')');
}

std::string Emitter::modification(NodeId node) {
  const NodeId tables = tree_.first(tree_.child(node, kFrom));
  const bool has_others = tree_[tables].is(kJoin);
  const NodeId target = has_others ? tree_.first(tables) : tables;
  const std::string changed = from_table(target);
  const std::string others = has_others ? from_table(tree_.first(tree_.second(tables))) : "";
  if (tree_[node].is(kMerge)) {
    std::string text = cat("MERGE INTO ", changed, kLine, "USING ", others, kLine, "ON ",
                           condition(tree_.first(tree_.child(node, kOn)), Clause::kWhere).text);
    for (const NodeId action : tree_.children(node)) {
      if (tree_[action].is(kMergeAction)) text += merge_action(action, target);
    }
    return text;
  }
  const bool is_update = tree_[node].is(kUpdate);
  if (has_others && !target_has("joined_updates"_w)) refuse(tables, "An UPDATE or DELETE with a join");
  std::string text =
      is_update ? cat("UPDATE ", changed, kLine, assignments(node, target)) : cat("DELETE FROM ", changed);
  if (has_others) append(text, kLine, is_update ? "FROM " : "USING ", others);
  const NodeId where = tree_.child(node, kWhere);
  return cat(text, kLine, "WHERE ",
             where != kNoNode ? condition(tree_.first(where), Clause::kWhere).text : "TRUE");
}

}  // namespace plait::sql
