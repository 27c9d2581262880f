#include "run/compile/resolver.h"

#include <algorithm>

#include "adapter/relation.h"

namespace plait {

Value RunResolver::relation(const Services& services, const Node& target) {
  if (reader_ == nullptr && target.is_ephemeral()) {
    throw Error(cat("Operations can not ref() ephemeral nodes, but ", target.name, " is ephemeral."));
  }
  const bool is_deferred = defers(target);
  Value plain = is_deferred ? run_.deferred_relation(target)
                            : session_.redirected(Resolver::relation(services, target));
  if (target.type == ResourceType::kFunction) {
    RelationData function = relation_data(plain);
    function.type = "function";
    return make_relation(std::move(function));
  }
  const std::optional<Window> span = window();
  if (!span && !run_.request.empty) return plain;

  RelationData data = relation_data(plain);
  if (run_.request.empty) data.limit = 0;
  if (std::string column = event_time_column(run_.services.adapter(), target); span && !column.empty()) {
    data.event_time = EventTimeFilter{std::move(column), span->start, span->end};
  }
  return make_relation(std::move(data));
}

bool RunResolver::defers(const Node& target) const {
  if (!run_.request.defer || run_.deferred_state(target).is_none() || target.is_ephemeral()) return false;
  const bool is_selected = run_.is_selected(target);
  if (run_.request.favor_state && !is_selected) return true;
  // The relation cache lists no functions.
  if (target.type == ResourceType::kFunction) return !is_selected;
  return session_.get_relation(target.database, target.schema, target.alias).is_none();
}

std::optional<Window> RunResolver::window() const {
  if (reader_ == nullptr || !reader_->is_refable()) return std::nullopt;
  const std::optional<Window>& sample = run_.request.sample;
  if (!batch_ || !sample) return batch_ ? batch_ : sample;
  return Window{std::max(batch_->start, sample->start), std::min(batch_->end, sample->end)};
}

std::string event_time_column(const Adapter& adapter, const Node& node) {
  std::string name = node.config["event_time"].string_or();
  const Value& own_choice = node.columns[name]["quote"];
  const Value& quotes = own_choice.is_none() ? node.details["quoting"]["column"] : own_choice;
  return quotes.truthy() && !name.empty() ? adapter.quote(name) : name;
}

}  // namespace plait
