#include <algorithm>
#include <utility>

#include "sql/emit/emitter.h"
#include "sql/emit/own_offsets.h"
#include "sql/syntax/lexer.h"

// One SELECT: its items, conditions, groups and sort keys.
namespace plait::sql {

Sql Emitter::condition(NodeId node, Clause clause) {
  block_->clause = clause;
  return boolean(expression(node), node);
}

Query Emitter::select(NodeId node, Naming naming, NodeId order) {
  Query query;
  Block block{block_, node, &relation_of(node), &query.items};
  block_ = &block;
  const Node& syntax = tree_[node];
  if (syntax.has(kPartial)) refuse_text(node);
  const NodeId items = tree_.child(node, kItems);
  query.head.insert(0, comments_.take_between(syntax.span.begin, tree_[items].span.begin));
  const auto add = [&](NodeId clause, std::string_view keyword, std::string_view text) {
    append(query.clauses, kLine, comments_.take_between(tree_[items].span.end, tree_[clause].span.end),
           keyword, ' ', text);
  };
  const NodeId from = tree_.child(node, kFrom);
  std::string tables = from != kNoNode ? from_table(tree_.first(from)) : "";
  if (tree_.child(node, kConnectBy) != kNoNode) tables = hierarchy(node, std::move(tables));
  const auto lateral_references = [&] {
    return block.parent != nullptr && block.parent->clause == Clause::kFrom ? block.parent->references : 0;
  };
  const size_t before_items = lateral_references();
  if (syntax.has(kAsValue) && naming.is_value) {
    block.clause = Clause::kItems;
    query.items = {{settle(expression(tree_.first(tree_.first(items))), items)}};
  } else {
    select_items(items, query);
  }
  label_items(query, *block.relation, naming);
  if (from != kNoNode) add(from, "FROM", tables);
  const size_t from_length = query.clauses.size();
  if (from == kNoNode && tree_.count(node) > 1 && target_has("clauses_need_from"_w))
    append(query.clauses, kLine, "FROM (SELECT 1)");
  const size_t after_items = lateral_references();
  const NodeId where = tree_.child(node, kWhere);
  if (where != kNoNode) block.conditions.push_back(condition(tree_.first(where), Clause::kWhere));
  if (!block.conditions.empty()) add(where, "WHERE", joined(block.conditions, " AND ").text);
  if (from != kNoNode && before_items < after_items && after_items < lateral_references())
    try_apply({node, ":lateral_items"_w});
  const size_t input_length = query.clauses.size();
  block.is_grouped =
      std::ranges::any_of(query.items, [](const Item& item) { return item.value.has(kHoldsAggregate); });
  std::optional<Sql> qualify;
  for (const NodeId clause : tree_.children(node)) {
    const NodeKind kind = tree_[clause].kind;
    if (kind == kSample) refuse(clause, "A sample");
    if (kind == kGroupBy) {
      const std::string keys = group_by(clause, query);
      if (!keys.empty()) add(clause, "GROUP BY", keys);
    }
    if (kind == kHaving) add(clause, "HAVING", condition(tree_.first(clause), Clause::kHaving).text);
    if (kind == kQualify) qualify = condition(tree_.first(clause), Clause::kQualify);
  }
  block.clause = Clause::kOrderBy;
  std::vector<SortKey> keys = sort_keys(order, true);
  for (Item& item : query.items) {
    if (!naming.keeps_offsets || !has_own_offset(item.value)) continue;
    item.value = carried(*this, item.value, node);
  }
  const bool reads_windows =
      qualify || std::ranges::any_of(keys, [](const SortKey& key) { return key.value.has(kHoldsWindow); });
  const std::string spread = spread_join(node, query, reads_windows);
  query.clauses.insert(from_length, spread);
  if (!block.inner_windows.empty()) add_inner_windows(node, query, input_length + spread.size());
  if (syntax.has(kAsStruct) && naming.is_value) {
    select_as_struct(node, query, std::move(qualify), std::move(keys));
  } else {
    finish_select(node, query, std::move(qualify), std::move(keys));
  }
  if (const NodeId top = tree_.child(node, kLimit)) query.tail += limit(top);
  block_ = block.parent;
  return query;
}

void Emitter::finish_select(NodeId node, Query& query, std::optional<Sql> qualify,
                            std::vector<SortKey> keys) {
  const NodeId distinct_on = tree_.child(node, kDistinctOn);
  if (distinct_on != kNoNode) {
    Strings texts;
    for (const NodeId key : tree_.children(distinct_on)) {
      const std::optional<size_t> item = item_meant(key);
      texts.push_back(item ? query.items[*item].value.text : expression(key).text);
    }
    const bool has_keys = std::ranges::any_of(keys, &SortKey::needs_expression);
    if (target_has("distinct_on"_w) && !has_keys) {
      append(query.head, " DISTINCT ON (", join(texts, ", "), ")");
    } else if (qualify ||
               std::ranges::any_of(keys, [](const SortKey& key) { return key.value.has(kHoldsWindow); })) {
      refuse(distinct_on, "DISTINCT ON over a window function");
    } else {
      qualify = {cat("row_number() OVER (PARTITION BY ", join(texts, ", "), " ORDER BY ",
                     keys.empty() ? texts[0] : sort_text(keys, nullptr), ") = 1")};
    }
  }
  const bool is_distinct = tree_[node].has(kDistinct);
  if (qualify && target_has("qualify"_w)) {
    append(query.clauses, kLine, "QUALIFY ", qualify->text);
  } else if (qualify) {
    if (query.is_open()) needs_schema(node, "QUALIFY with *");
    lower_qualify(query, *qualify, keys);
  }
  if (is_distinct) {
    query.head += " DISTINCT";
    for (const Item& item : query.items) require_groupable(item.value, node);
  }
  query.items_decide_rows = query.items_decide_rows || is_distinct || !keys.empty();
  // With DISTINCT, only an item can be sorted by.
  if (is_distinct && std::ranges::any_of(keys, &SortKey::needs_expression)) {
    wrap(query);
    for (SortKey& key : keys) {
      if (key.item) key.value = keyed(query.items[*key.item].value, ":sort_key", node);
    }
  }
  if (!keys.empty()) query.tail = cat(kLine, "ORDER BY ", sort_text(keys, &query));
}

// The condition, and each sort key, becomes a column of a subquery.
void Emitter::lower_qualify(Query& query, const Sql& keep, std::vector<SortKey>& keys) {
  const size_t width = query.items.size();
  for (const SortKey& key : keys) {
    if (!key.item) query.items.push_back({key.value, "", cat("_sort", query.items.size() - width + 1)});
  }
  query.items.push_back({keep, "", "_keep"});
  wrap(query);
  append(query.clauses, kLine, "WHERE _keep");
  size_t next = width;
  for (SortKey& key : keys)
    key.value =
        key.item ? keyed(query.items[*key.item].value, ":sort_key", kNoNode) : query.items[next++].value;
  query.items.resize(width);
}

void Emitter::select_items(NodeId list, Query& query) {
  block_->clause = Clause::kItems;
  std::span<const Field> fields = block_->relation->fields;
  uint32_t end = tree_[list].span.begin;
  bool has_generator = false;
  for (const NodeId item : tree_.children(list)) {
    const auto count = static_cast<size_t>(
        std::ranges::find_if(fields, [&](const Field& field) { return field.origin != item; }) -
        fields.begin());
    const NodeId value = tree_.first(item);
    const size_t first = query.items.size();
    if (tree_[value].is(kStar)) {
      star_items(item, fields.first(count), query);
    } else if (count > 0 && fields[0].place.expression != value && facts(value).overload != nullptr &&
               facts(value).overload->returns_set) {
      generator_items(value, fields.first(count), query);
    } else if (tree_[block_->select].has(kAsValue) && facts(value).type.is(TypeKind::kStruct)) {
      for (const Field& field : fields.first(count))
        query.items.push_back({value_at(field.place, value), std::string(field.name)});
    } else {
      const bool is_one = count == 1 && fields[0].place.expression == value;
      const Sql written = is_one || count == 0 ? settle(expression(value), value)
                                               : refuse_text(item, "it gives several columns");
      if (count == 0 && !written.is_refused() && problems_.empty())
        refuse_unknown(item, "An item of several columns");
      for (const Field& field : fields.first(count))
        query.items.push_back({written, std::string(field.name)});
    }
    fields = fields.subspan(count);
    if (query.items.size() == first) continue;
    if (query.items[first].value.has(kHoldsSetCall) && std::exchange(has_generator, true) &&
        source_has("generators_multiply"_w))
      refuse(item, "A second generator in one SELECT", "give each a LATERAL VIEW");
    query.items[first].comment_before = comments_.take_between(end, tree_[item].span.end);
    end = tree_[item].span.end;
    query.items[first].comment_after = comments_.take_trailing(end);
  }
  if (tree_.first(list) == kNoNode) refuse(block_->select, "A SELECT without columns");
}

std::string Emitter::open_star(NodeId star) {
  const NodeId qualifier = tree_[tree_.first(star)].is_expression() ? tree_.first(star) : kNoNode;
  Strings stars;
  for (const NodeId table : block_->tables) {
    const NodeId alias = tree_.child(tree_.child(table, kAlias), kName);
    const NodeId name = alias != kNoNode          ? alias
                        : tree_[table].is(kTable) ? tree_.last(tree_.first(table))
                                                  : kNoNode;
    const Key key = name != kNoNode ? key_of(split(spelled_name(tree_, name, step_.from), '.').back()) : 0;
    if (qualifier == kNoNode || key == tree_[tree_.last(qualifier)].key)
      stars.push_back(cat(tables_[table].alias, ".*"));
  }
  if (stars.empty()) return "";
  std::string text = qualifier == kNoNode ? "*" : stars[0];
  for (const NodeId modifier :
       tree_.starting_at(qualifier != kNoNode ? tree_[qualifier].next : tree_.first(star))) {
    const NodeKind kind = tree_[modifier].kind;
    const std::string_view word = kind == kReplace && target_has("star_replace"_w) ? " REPLACE ("
                                  : kind != kExclude                               ? ""
                                  : target_has("star_exclude"_w)                   ? " EXCLUDE ("
                                  : target_has("star_except"_w)                    ? " EXCEPT ("
                                                                                   : "";
    if (word.empty()) return "";
    Strings entries;
    for (const NodeId entry : tree_.children(modifier)) {
      const std::string name = written_identifier(tree_, tree_.last(entry), step_);
      entries.push_back(kind == kExclude ? name : cat(expression(tree_.first(entry)).text, " AS ", name));
    }
    append(text, word, join(entries, ", "), ")");
  }
  return text;
}

// The rule gives a value for each row, or a struct of the columns. Equal unnests keep in step.
void Emitter::generator_items(NodeId call, std::span<const Field> fields, Query& query) {
  const Sql row = expression(call);
  const bool is_struct =
      fields.size() > 1 || facts(call).type.is(TypeKind::kStruct) != fields[0].type.is(TypeKind::kStruct);
  for (const Field& field : fields) {
    Sql value = row;
    if (is_struct && !row.is_refused()) {
      value = typed(cat("struct_extract_at(", row.text, ", ", &field - fields.data() + 1, ')'), field.type);
      value.holds = row.holds;
    }
    value.type = field.type;
    query.items.push_back({settle(std::move(value), call), std::string(field.name)});
  }
}

void Emitter::star_items(NodeId item, std::span<const Field> fields, Query& query) {
  const NodeId star = tree_.first(item);
  const size_t first = query.items.size();
  bool is_plain = true;
  for (const Field& field : fields) {
    const bool is_listed = field.place.index != Place::kUnlisted || field.place.expression != kNoNode;
    query.items.push_back(
        {is_listed ? settle(value_at(field.place, star), star) : Sql{.value = identifier(field.name, step_)},
         std::string(field.name)});
    is_plain = is_plain && field.place.expression == kNoNode && !query.items.back().value.value.empty();
  }
  const NodeId qualifier = tree_[tree_.first(star)].is_expression() ? tree_.first(star) : kNoNode;
  const bool has_modifiers = (qualifier != kNoNode ? tree_[qualifier].next : tree_.first(star)) != kNoNode;
  bool is_open = qualifier == kNoNode ? block_->is_open
                                      : fields.empty() || (fields[0].place.table != kNoNode &&
                                                           tables_[fields[0].place.table].is_open);
  if (tree_.second(item) != kNoNode || (is_open && tree_.child(star, kPattern) != kNoNode) ||
      (tree_.child(star, kPattern) != kNoNode && fields.empty()))
    return void(refuse_text(item));
  if (!is_open && fields.empty() && block_->relation->open()) return void(refuse_text(item));
  if (!is_open && (has_modifiers || block_->has_added_columns || !is_plain || fields.empty())) return;
  const bool is_merged = qualifier == kNoNode && std::ranges::any_of(fields, [&](const Field& field) {
                           return tree_[field.place.table].is(kJoined);
                         });
  const std::string text = is_merged ? "" : open_star(star);
  if (text.empty()) return is_open ? void(needs_schema(star, "This *")) : void();
  for (size_t i = first; i < query.items.size(); ++i) query.items[i].in_star = true;
  is_open ? void(query.open_stars.emplace_back(first, text)) : void(query.items[first].star = text);
  for (size_t i = first; i < query.items.size() && is_open; ++i) query.items[i].in_open_star = true;
}

std::string Emitter::group_key(NodeId node, Query& query, bool may_number) {
  if (tree_[node].is(kGroupingSet) || tree_[node].is(kRow)) {
    Strings keys;
    for (const NodeId key : tree_.children(node)) keys.push_back(group_key(key, query, false));
    if (may_number && tree_[node].is(kRow) && !keys.empty()) return join(keys, ", ");
    const Key kind = tree_[node].key;
    return cat(tree_[node].is(kRow) ? ""
               : kind == "rollup"_w ? "ROLLUP "
               : kind == "cube"_w   ? "CUBE "
                                    : "GROUPING SETS ",
               '(', join(keys, ", "), ')');
  }
  const std::optional<size_t> item = item_meant(node);
  if (!item && tree_[node].is(kNumber))
    return query.is_open() && may_number ? std::string(tree_.text(node)) : refuse_text(node).text;
  const Sql value = item ? query.items[*item].value : expression(node);
  require_groupable(value, node);
  block_->grouped.push_back(value.text);
  if (may_number && may_carry_offsets() && has_own_offset(value))
    return cat(value.text, ", ", carried(*this, value, node).text, ", ", value.origin->front().text);
  // The item may yet be changed for showing.
  if (value.type.is_semistructured() && value.constant == Constant::kNone) return value.text;
  if (item && may_number && !query.is_open() &&
      (tree_[node].is(kNumber) || value.value.empty() || value.constant != Constant::kNone)) {
    query.items_decide_rows = true;
    return cat(*item + 1);
  }
  // A bare constant would be a position, or an error.
  return value.constant == Constant::kNone ? value.text : cat("CASE WHEN TRUE THEN ", value.text, " END");
}

std::string Emitter::group_by(NodeId node, Query& query) {
  block_->clause = Clause::kGroupBy;
  Strings keys;
  const bool has_sets = tree_.child(node, kGroupingSet) != kNoNode;
  for (const NodeId key : tree_.children(node)) {
    if (!tree_[node].has(kSetsAlone) || tree_[key].is(kGroupingSet))
      keys.push_back(group_key(key, query, !has_sets));
  }
  if (tree_[node].has(kAll)) {
    if (query.is_open())
      return target_has("group_by_all"_w) ? "ALL" : needs_schema(node, "GROUP BY ALL").text;
    for (size_t i = 0; i < query.items.size(); ++i) {
      const Sql& value = query.items[i].value;
      if (value.has(kHoldsAggregate | kHoldsWindow) || (!value.has(kHoldsColumn) && block_->is_grouped))
        continue;
      require_groupable(value, node);
      keys.push_back(value.type.is_semistructured() && value.has(kHoldsColumn) ? value.text : cat(i + 1));
      block_->grouped.push_back(value.text);
    }
    query.items_decide_rows = true;
  }
  // GoogleSQL computes such an item from the other key, and the standard takes it for a key of its own.
  for (const std::string& key :
       has_sets&& step_.from.has(Feature::kListedSignatures) ? block_->grouped : Strings()) {
    const std::vector<Token> tokens = tokenize(key, step_.to);
    const auto is_part = [&](const std::string& other) {
      return other != key && contains(key, other) && std::ranges::any_of(tokens, [&](const Token& token) {
               return key.substr(token.begin, token.end - token.begin) == other.substr(other.rfind('.') + 1);
             });
    };
    if (tokens[tokens[0].key == "cast"_w ? 2 : 0].kind == TokenKind::kNumber ||
        std::ranges::any_of(block_->grouped, is_part))
      refuse(node, "A grouping set with a constant key, or one that is computed from another,");
  }
  block_->is_grouped = true;
  return join(keys, ", ");
}

std::vector<Emitter::SortKey> Emitter::sort_keys(NodeId list, bool may_name_items) {
  std::vector<SortKey> keys;
  const auto nulls_first = [](const Dialect& dialect, bool is_descending) {
    return dialect.null_order != NullOrder::kLast &&
           is_descending == (dialect.null_order == NullOrder::kLargest);
  };
  const auto add = [&](NodeId node, std::optional<size_t> item, Sql value) {
    const Node& key = tree_[node];
    const bool is_descending = key.has(kDescending);
    const bool first =
        key.has(kNullsFirst) || (!key.has(kNullsLast) && nulls_first(step_.from, is_descending));
    const std::string plain = value.text;
    // A bare constant would be a position.
    if (!item && value.constant != Constant::kNone) value = {cat("CASE WHEN TRUE THEN ", value.text, " END")};
    if (value.constant == Constant::kNone && value.type.known())
      value = keyed(std::move(value), ":sort_key", node);
    const bool is_changed = value.type.known() && value.text != plain;
    keys.push_back({std::move(value), item,
                    cat(is_descending ? " DESC" : "", first == nulls_first(step_.to, is_descending) ? ""
                                                      : first ? " NULLS FIRST"
                                                              : " NULLS LAST"),
                    is_changed});
    const bool has_nan = first && keys.back().value.type.is_floating() && !keys.back().value.was_exact;
    if (has_nan && step_.rules.has("nan_is_least_under_nulls_first"_w))
      keys.back().moves_nan = keys.back().needs_expression = true;
  };
  for (const NodeId node : tree_.children(list)) {
    const NodeId value = tree_.first(node);
    if (tree_[node].has(kPartial) || (value == kNoNode && !may_name_items)) refuse_text(node);
    if (value == kNoNode) {
      if (block_->relation->open()) needs_schema(node, "ORDER BY ALL");
      for (size_t i = 0; i < block_->items->size(); ++i) add(node, i, (*block_->items)[i].value);
      continue;
    }
    std::optional<size_t> item = may_name_items ? item_meant(value) : std::nullopt;
    if (facts(value).member != kNoNode) item.reset();
    if (may_name_items && !item && tree_[value].is(kNumber)) {
      add(node, std::nullopt, {std::string(tree_.text(value))});
      continue;
    }
    Sql written = item ? (*block_->items)[*item].value : expression(value);
    for (size_t i = 0; may_name_items && !item && i < block_->items->size(); ++i) {
      if ((*block_->items)[i].value.text == written.text) item = i;
    }
    add(node, item, std::move(written));
  }
  return keys;
}

std::string Emitter::sort_text(const std::vector<SortKey>& keys, const Query* query) {
  Strings texts;
  for (const SortKey& key : keys) {
    std::string text = key.value.text;
    if (query != nullptr && key.item && (!key.needs_expression || key.moves_nan)) {
      const std::string& label = query->items[*key.item].label;
      const auto is_namesake = [&](const Item& item) { return equals_ignoring_case(item.label, label); };
      const bool is_own = !label.empty() && std::ranges::count_if(query->items, is_namesake) == 1;
      if (is_own || !query->is_open()) text = is_own ? label : cat(*key.item + 1);
    }
    // Where the target needs it, NULLs are put in their place by a key of their own.
    const bool is_canonical = step_.shared != nullptr;
    const bool has_own_key =
        (query == nullptr && target_has("plain_inner_order"_w)) || (key.moves_nan && !is_canonical);
    const size_t nulls = has_own_key ? key.direction.find(" NULLS") : std::string::npos;
    const bool is_label = query != nullptr && key.item && text == query->items[*key.item].label;
    if (nulls != std::string::npos)
      texts.push_back(cat(is_label ? text : key.value.within(Binding::kArithmetic),
                          key.direction.ends_with("LAST") ? " IS NULL" : " IS NOT NULL"));
    if (key.moves_nan && is_canonical)
      texts.push_back(
          cat("isnan(", key.value.text, key.direction.starts_with(" DESC") ? ")" : ") DESC", " NULLS FIRST"));
    texts.push_back(text + key.direction.substr(0, nulls));
  }
  return join(texts, ", ");
}

}  // namespace plait::sql
