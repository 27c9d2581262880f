#include <algorithm>

#include "sql/emit/collations.h"
#include "sql/emit/own_offsets.h"
#include "sql/emit/table_options.h"

// Tables and joins.
namespace plait::sql {
namespace {

bool keeps_right_rows(Key join) { return join == "right"_w || join == "full"_w; }

}  // namespace

Emitter::Table& Emitter::add_table(NodeId node, std::string natural_alias) {
  if (const NodeId name = tree_.child(tree_.child(node, kAlias), kName))
    natural_alias = written_identifier(tree_, name, step_);
  const auto is_taken = [&](Key key) {
    for (const Block* block = block_; block != nullptr; block = block->parent) {
      if (std::ranges::find(block->aliases, key) != block->aliases.end()) return true;
    }
    return false;
  };
  std::string alias = natural_alias;
  const bool is_quoted = alias.ends_with('"') || alias.ends_with('`');
  for (size_t number = 2; alias.empty() || is_taken(key_of(alias)); ++number)
    alias = natural_alias.empty() || is_quoted ? cat("_t", number - 1) : cat(natural_alias, '_', number);
  block_->aliases.push_back(key_of(alias));
  block_->tables.push_back(node);
  const bool is_open = relation_of(node).open();
  block_->is_open = block_->is_open || is_open;
  return tables_[node] = {block_, std::move(alias), {}, {}, is_open};
}

void Emitter::add_columns(Table& table, const std::vector<Item>& items) {
  for (const Item& item : items) {
    table.columns.push_back({.type = item.value.type,
                             .held = item.value.held,
                             .holds = static_cast<uint8_t>(item.value.holds & kHoldsRefusal),
                             .value = item.label});
  }
}

std::string Emitter::from_table(NodeId node) {
  const Node& syntax = tree_[node];
  if (syntax.is(kJoin)) return joins(node);
  if (syntax.has(kPartial)) refuse_text(node);
  if (const NodeId sample = tree_.child(node, kSample); sample != kNoNode && sample != sampled_)
    return sampled_table(node, sample);
  if (syntax.is(kTable)) return trace(node, named_table(node));
  if (syntax.is(kTableFunction)) return trace(node, table_function(node));
  if (syntax.is(kPivot) || syntax.is(kUnpivot)) return trace(node, pivoted_table(node));
  if (syntax.is(kMatch)) return matched_table(node);
  const NodeKind inner = tree_[syntax.first].kind;
  if (syntax.is(kDerivedTable) && inner == kQuery) return trace(node, derived_table(node));
  if (syntax.is(kDerivedTable) && inner >= kTable && inner <= kUnpivot &&
      tree_.child(node, kAlias) == kNoNode) {
    block_->qualifies = true;
    return inner == kJoin ? cat('(', from_table(syntax.first), ')') : from_table(syntax.first);
  }
  add_table(node, "").is_open = false;
  return refuse_text(node).text;
}

// SAMPLE (10) keeps each row with that percent chance, and SAMPLE (10 ROWS) so many rows.
std::string Emitter::sampled_table(NodeId node, NodeId sample) {
  const NodeId outer = std::exchange(sampled_, sample);
  const std::string table = from_table(node);
  sampled_ = outer;
  Strings words = split(plain_words(tree_.text(sample), step_.from), ' ');
  if (includes({"BERNOULLI", "ROW", "SYSTEM", "BLOCK"}, words[0])) words.erase(words.begin());
  const bool counts_rows = words.size() == 4 && words[2] == "ROWS";
  if (!source_has("samples"_w) || !tables_.contains(node) || (words.size() != 3 && !counts_rows) ||
      words[1].find_first_not_of("0123456789.") != std::string::npos)
    return refuse(sample, "This sample").text;
  const std::string rows =
      cat(counts_rows ? "ORDER BY random() LIMIT " : "WHERE random() * 100 < ", words[1]);
  return cat("(SELECT * FROM ", table, ' ', rows, ") AS ", tables_[node].alias);
}

std::string Emitter::stored_name(NodeId path, const Relation* relation) {
  Strings name;
  Strings written;
  for (const NodeId part : tree_.children(path)) {
    const std::string spelled = spelled_name(tree_, part, step_.from);
    const bool is_dotted = step_.from.has(Feature::kDashedTableNames);
    for (const std::string& piece : is_dotted ? split(spelled, '.') : Strings{spelled}) {
      if (is_dotted && contains(piece, "*") && (relation == nullptr || relation->open()))
        needs_schema(path, "A wildcard table");
      name.push_back(piece);
      written.push_back(is_dotted ? identifier_as_written(piece, false, step_)
                                  : written_identifier(tree_, part, step_));
    }
  }
  TableUse& use = table_uses_[to_lower(join(name, "."))];
  use.source_name = name;
  use.is_described = true;
  if (relation != nullptr) {
    use.held = {.open = relation->open()};
    for (const Field& field : relation->fields) {
      const bool is_usual = step_.from.folding == Folding::kUpper && field.name == to_upper(field.name);
      use.held.columns.push_back(
          {is_usual ? to_lower(field.name) : std::string(field.name), storage_of(field.type, step_).type});
      use.is_described = use.is_described && field.type.known();
    }
    use.is_described = use.is_described && !relation->open();
  }
  const std::optional<std::string> given = table_name_ ? table_name_(name) : std::nullopt;
  return given ? *given : join(written, ".");
}

std::string Emitter::named_table(NodeId node) {
  const NodeId path = tree_.first(node);
  const NodeId last = tree_.last(path);
  const Relation& relation = relation_of(node);
  if (facts(path).place.table != kNoNode)
    return table_call(node, {node, "unnest"_w, {column(path)}}, "An array as a table");
  if (tree_[last].key == "dual"_w && last == tree_.first(path) && source_has("dual"_w) &&
      facts(node).source == kNoNode && !made_tables_.contains("dual"_w)) {
    Table& table = add_table(node, "dual");
    table.columns.push_back(default_argument("NULL"));
    table.columns[0].value.clear();
    return cat("(SELECT 1 AS _one) AS ", table.alias);
  }
  const NodeId names = tree_.child(tree_.child(node, kAlias), kNames);
  const auto cte = ctes_.find(facts(node).source);
  if (facts(node).source != kNoNode && cte == ctes_.end())
    return refuse(node, "A CTE that is read before it is defined").text;
  const std::string text = cte != ctes_.end() ? cte->second.name : stored_name(path, &relation);
  const std::string own_name =
      cte != ctes_.end()
          ? text
          : identifier_as_written(split(spelled_name(tree_, last, step_.from), '.').back(), false, step_);
  const bool is_plain = !tree_[last].has(kQuoted) && !contains(tree_.text(last), "-");
  Table& table =
      add_table(node, is_plain && cte == ctes_.end() ? written_identifier(tree_, last, step_) : own_name);
  if (cte != ctes_.end()) {
    add_columns(table, cte->second.columns);
  } else {
    const auto made = made_tables_.find(tree_[last].key);
    std::unordered_set<Key> seen;
    for (const Field& field : relation.fields) {
      const size_t index = table.columns.size();
      const bool is_made = made != made_tables_.end() && index < made->second.size() &&
                           made->second[index].type.kind == field.type.kind;
      table.columns.push_back(typed("", field.type));
      if (is_made) table.columns.back().held = storage_of(made->second[index].stored_type, step_).type;
      const Type stored =
          made != made_tables_.end() && index < made->second.size() && made->second[index].name == field.name
              ? made->second[index].stored_type
              : field.type;
      if (is_collated(stored)) table.columns.back() = typed("", stored);
      if (stored == Type(TypeKind::kTimestampTz, kPrecisionWithOffset))
        table.columns.back().held = carrier_type();
      table.columns.back().value = identifier(field.name, step_);
      if (!seen.insert(field.key).second) refuse(path, "A table whose columns differ only in case");
    }
  }
  const bool is_named_so = text == table.alias || text.ends_with(cat('.', table.alias));
  std::string written =
      is_named_so && (names == kNoNode || cte != ctes_.end()) ? text : cat(text, " AS ", table.alias);
  // A CTE's columns go by place, and keep their labels.
  if (names == kNoNode || cte != ctes_.end()) return written;
  if (!target_has("alias_columns"_w)) refuse(names, "A list of column aliases");
  Strings labels;
  for (const NodeId name : tree_.children(names))
    labels.push_back(identifier(spelled_name(tree_, name, step_.from), step_));
  return cat(written, '(', join(labels, ", "), ')');
}

std::string Emitter::lateral(size_t references, NodeId node) {
  if (block_->references == references) return "";
  return target_has("lateral"_w) ? "LATERAL " : refuse(node, "A lateral subquery").text;
}

std::string Emitter::derived_table(NodeId node) {
  const size_t references = block_->references;
  const Query inner = query(tree_.first(node),
                            {.names = tree_.child(tree_.child(node, kAlias), kNames), .keeps_offsets = true});
  const std::string keyword = block_->tables.empty() ? "" : lateral(references, node);
  Table& table = add_table(node, "");
  add_columns(table, inner.items);
  if (table.columns.size() == 1) table.value = table.columns[0];
  if (inner.whole.starts_with("VALUES") && inner.with.empty() && inner.tail.empty()) {
    Strings labels;
    for (const Item& item : inner.items) labels.push_back(item.label);
    return cat(keyword, indented_in_parentheses(inner.whole), " AS ", table.alias, '(', join(labels, ", "),
               ')');
  }
  return cat(keyword, indented_in_parentheses(print(inner)), " AS ", table.alias);
}

std::string Emitter::table_function(NodeId node) {
  const NodeId function = tree_.first(node);
  if (const auto own = plan_.calls.find(function); own != plan_.calls.end())
    return function_table(node, *own->second);
  if (!tree_[function].is(kCall) || tree_[function].has(kPartial)) {
    add_table(node, "").is_open = false;
    return refuse_text(function).text;
  }
  Call call{function, tree_[function].key, call_arguments(function), facts(function).type};
  call.as_table = true;
  convert_for_overload(call);
  return table_call(node, std::move(call), cat(tree_.text(tree_.first(function)), "() in FROM"));
}

std::string Emitter::table_call(NodeId node, Call call, std::string_view what) {
  const NodeId position = tree_.child(node, kOrdinality);
  for (const char c : std::string_view(position == kNoNode                 ? ""
                                       : tree_[position].key == "offset"_w ? ":offset"
                                                                           : ":ordinality"))
    call.name = extend_key(call.name, c);
  call.as_table = true;
  const Type element = call.arguments.size() == 1 ? call.arguments[0].type.element() : Type();
  const bool is_unnest =
      call.name == "unnest"_w || call.name == "unnest:offset"_w || call.name == "unnest:ordinality"_w;
  const bool is_correlated =
      !block_->tables.empty() &&
      std::ranges::any_of(call.arguments, [](const Sql& each) { return each.has(kHoldsColumn); });
  const Sql rows = apply(std::move(call), what);
  const Relation& relation = relation_of(node);
  Table& table = add_table(node, "");
  if (rows.is_refused()) {
    table.is_open = false;
    return rows.text;
  }
  if (relation.open()) return refuse_unknown(node, what).text;

  // The fields of an unnested struct are columns, though the rule gives the struct.
  const bool is_struct =
      is_unnest && element.is(TypeKind::kStruct) && step_.from.has(Feature::kUnnestExpandsStructs);
  Strings labels;
  if (is_struct) {
    table.value = typed(cat(table.alias, "._row"), element);
    labels.emplace_back("_row");
  }
  for (const Field& field : relation.fields) {
    const size_t index = table.columns.size();
    if (is_struct && index < element.fields().size()) {
      table.columns.push_back(struct_field(*table.value, index, node));
      continue;
    }
    const bool is_usable =
        !field.name.empty() && !field.name_is_guess && !includes(labels, identifier(field.name, step_));
    labels.push_back(is_usable ? identifier(field.name, step_) : cat("_c", index + 1));
    table.columns.push_back(typed("", field.type));
    table.columns.back().value = labels.back();
  }
  if (labels.empty()) {
    table.value = typed("", {TypeKind::kDecimal, 18});
    table.value->value = labels.emplace_back("_number");
  }
  if (!is_struct && !table.columns.empty()) table.value = table.columns[0];
  if (target_has("bare_unnest"_w) && table.columns.size() == 1 && rows.text.starts_with("UNNEST(")) {
    table.value = table.columns[0] = typed(table.alias, table.columns[0].type);
    return cat(rows.text, " AS ", table.alias);
  }
  if (target_has("flattens"_w) && table.columns.size() == 1) {
    Sql value = apply({node, ":flattened"_w, {{cat(table.alias, ".value")}}, table.columns[0].type}, what);
    table.value = table.columns[0] = std::move(value);
    return cat(is_correlated ? cat("LATERAL ", rows.text) : cat("TABLE(", rows.text, ')'), " AS ",
               table.alias);
  }
  if (!target_has("alias_columns"_w)) return refuse(node, what).text;
  const bool is_query = rows.text.starts_with("SELECT") || rows.text.starts_with("WITH");
  return cat(is_correlated && (is_query || target_has("lateral_functions"_w)) ? "LATERAL " : "",
             is_query ? cat('(', rows.text, ')') : rows.text, " AS ", table.alias, '(', join(labels, ", "),
             ')');
}

// USING is written as ON, since engines differ in the place and the type of its columns.
std::string Emitter::join_condition(NodeId step) {
  Fragments conditions;
  for (const NodeId part : tree_.children(step)) {
    if (tree_[part].is(kOn)) conditions.push_back(condition(tree_.first(part), Clause::kFrom));
  }
  const std::vector<Field>& pairs = relation_of(step).fields;
  if (tree_[step].has(kNatural) && block_->is_open) needs_schema(step, "A NATURAL JOIN");
  Table merged{block_};
  const auto side = [&](const Field& field) {
    const auto table = tables_.find(field.place.table);
    if (field.place.index != Place::kUnlisted) return value_at(field.place, step);
    return table != tables_.end() ? table_column(table->second, {.value = identifier(field.name, step_)})
                                  : needs_schema(step, "USING");
  };
  for (size_t i = 0; i < pairs.size(); i += 2) {
    Fragments both = {side(pairs[i]), side(pairs[i + 1])};
    conditions.push_back(compare(step, "=", both[0], both[1]));
    const Key kind = tree_[step].key;
    if (kind == "full"_w || !step_.from.has(Feature::kUsingKeepsPlace)) unify(both, {}, step);
    Sql value = both[kind == "right"_w ? 1 : 0];
    if (kind == "full"_w) value.text = cat("coalesce(", both[0].text, ", ", both[1].text, ")");
    value.value.clear();
    merged.columns.push_back(std::move(value));
  }
  if (!pairs.empty()) tables_[step] = std::move(merged);
  return conditions.empty() ? "" : joined(conditions, " AND ").text;
}

std::string Emitter::joins(NodeId node) {
  block_->qualifies = true;
  const auto steps = tree_.starting_at(tree_.second(node));
  bool has_only_commas = true;
  NodeId last_outer = kNoNode;
  for (const NodeId step : steps) {
    has_only_commas = has_only_commas && tree_[step].key == ","_w;
    if (keeps_right_rows(tree_[step].key)) last_outer = step;
  }
  // Where a comma binds loosely in the source, it does in the canonical form too.
  const bool keeps_commas = has_only_commas || (step_.from.has(Feature::kCommaBindsLoosely) &&
                                                step_.to.has(Feature::kCommaBindsLoosely));
  std::string text = from_table(tree_.first(node));
  if (reads_input_number(node)) text = with_input_numbers(std::move(text));
  uint32_t end = tree_[tree_.first(node)].span.end;
  for (const NodeId step : steps) {
    const Key kind = tree_[step].key;
    const bool is_before_outer =
        last_outer != kNoNode && tree_[step].span.begin < tree_[last_outer].span.begin;
    const bool is_asof =
        tree_[step].has(kPartial) && target_has("asof_joins"_w) && source_has("asof_keeps_rows"_w);
    if ((tree_[step].has(kPartial) && !is_asof) || kind == "positional"_w ||
        (kind == ","_w && is_before_outer && !keeps_commas && step_.from.has(Feature::kCommaBindsLoosely)))
      refuse_text(step);
    const std::string comments = comments_.take_between(end, tree_[step].span.begin);
    end = tree_[step].span.end;
    std::string table = from_table(tree_.first(step));
    if (tree_[tree_.first(step)].is(kJoin)) table = cat('(', table, ')');
    if (kind == "left"_w && source_has("outer_is_an_argument"_w) &&
        tree_[tree_.first(step)].is(kTableFunction) &&
        !contains(replace_all(to_lower(tree_.text(step)), " ", ""), "outer=>true")) {
      refuse(step, "A LEFT JOIN to a table function",
             "whether it keeps rows without a match is not documented; pass OUTER => TRUE");
    }
    const std::string on = join_condition(step);
    if (kind == "semi"_w || kind == "anti"_w) {
      if (is_before_outer) refuse_text(step);
      block_->conditions.push_back(
          {cat(kind == "anti"_w ? "NOT " : "", "EXISTS ",
               indented_in_parentheses(cat("SELECT 1 FROM ", table, on.empty() ? "" : " WHERE ", on)))});
      std::erase(block_->tables, tree_.first(step));
    } else if (kind == ","_w && keeps_commas) {
      append(text, ",", kIndent, kLine, comments, table, kOutdent);
    } else if (on.empty() && kind != "left"_w && !keeps_right_rows(kind)) {
      append(text, kLine, comments, "CROSS JOIN ", table);
    } else {
      const std::string_view word = is_asof             ? "ASOF LEFT "
                                    : kind == "left"_w  ? "LEFT "
                                    : kind == "right"_w ? "RIGHT "
                                    : kind == "full"_w  ? "FULL "
                                                        : "";
      append(text, kLine, comments, word, "JOIN ", table, " ON ", on.empty() ? "TRUE" : on);
    }
  }
  return text;
}

}  // namespace plait::sql
