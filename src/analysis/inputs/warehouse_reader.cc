#include "analysis/inputs/warehouse_reader.h"

#include <algorithm>

#include "adapter/read_only.h"
#include "adapter/table.h"
#include "base/interrupt.h"
#include "context/graph.h"
#include "context/node_context.h"
#include "jinja/python/members.h"
#include "value/set.h"

namespace plait {
namespace {

// For the catalog macros, whose queries go to the reader.
class Forwarder final : public Interceptor {
 public:
  Forwarder(WarehouseReader& reader, std::optional<NodeId> asker) : reader_(reader), asker_(asker) {}

  Executed execute(std::string_view sql, const ExecuteOptions& /*options*/,
                   const std::function<Executed()>& /*send*/) override {
    return reader_.query(sql, asker_);
  }
  void before_sending() override { throw Error("Analysis sends only read-only queries."); }

 private:
  WarehouseReader& reader_;
  std::optional<NodeId> asker_;
};

std::vector<DescribedTable> read_catalog(const Table& rows) {
  const auto text = [&](size_t row, std::string_view column) {
    const Strings& names = rows.column_names();
    const auto found = std::ranges::find(names, column);
    return found == names.end() ? "" : rows.cell(row, found - names.begin()).string_or();
  };
  std::vector<DescribedTable> tables;
  StringMap<size_t> places;
  for (size_t row = 0; row < rows.row_count(); ++row) {
    const std::string name = text(row, "table_name");
    const auto [place, is_new] =
        places.try_emplace(cat(text(row, "table_schema"), '\n', name), tables.size());
    if (is_new) tables.push_back({name, text(row, "table_type") == "VIEW"});
    tables[place->second].columns.emplace_back(text(row, "column_name"), text(row, "column_type"));
  }
  return tables;
}

}  // namespace

WarehouseReader::WarehouseReader(Services& services, AdapterSettings settings, const AnalysisOptions& options)
    : services_(services),
      settings_(std::move(settings)),
      options_(options),
      cache_(services.configuration().root().target_path, services.adapter()) {
  if (!options.may_connect)
    connection_failure_.emplace(ErrorKind::kRuntime, "The warehouse is not to be asked.");
}

WarehouseReader::~WarehouseReader() = default;

bool WarehouseReader::is_unreachable() const {
  const std::lock_guard lock(mutex_);
  return connection_failure_.has_value();
}

Executed WarehouseReader::send(std::string_view sql) {
  if (connection_failure_) throw Error(*connection_failure_);
  if (const auto found = refused_.find(sql); found != refused_.end()) throw Error(found->second);
  try {
    if (!session_) {
      adapter_ = make_read_only_adapter(settings_);
      adapter_->set_listener(options_.listener);
      session_ = std::make_unique<Session>(*adapter_, "analysis");
    }
    begin_read_only(*session_);
  } catch (const Error& error) {
    connection_failure_ = error;
    throw;
  }
  try {
    Executed answer = session_->execute(sql, {.fetch = true});
    session_->rollback();
    return answer;
  } catch (const Error& error) {
    refused_.emplace(sql, error);
    throw;
  }
}

Executed WarehouseReader::query(std::string_view sql, std::optional<NodeId> asker) {
  if (!is_lone_query(sql)) throw Error(ErrorKind::kRuntime, "Analysis sends only read-only queries.");
  const GraphLockPause pause;
  const std::lock_guard lock(mutex_);
  if (const auto found = answered_.find(sql); found != answered_.end()) return found->second;
  if (std::optional<Executed> cached = asker ? cache_.find(sql) : std::nullopt) {
    cache_hits_[*asker].emplace(sql);
    return std::move(*cached);
  }
  const Executed& answer = answered_.emplace(sql, send(sql)).first->second;
  // No rows may only mean that nothing is built yet.
  if (asker && as_table(answer.table).row_count() > 0) cache_.store(sql, answer);
  return answer;
}

std::vector<DescribedTable> WarehouseReader::describe_schema(const std::optional<std::string>& database,
                                                             const std::string& schema,
                                                             std::optional<NodeId> asker) {
  if (!asker) query("select 1");  // Its failure says more than that of a macro.
  const MacroNode* macro = find_macro(services_, "get_catalog");
  Forwarder forwarder(*this, asker);
  Session session(services_.adapter(), "analysis");
  session.set_interceptor(&forwarder);
  const Value relation = services_.adapter().make_relation({database, schema});
  const List arguments = {jinja::call_member(relation, "information_schema_only", {}).value_or(Value()),
                          make_set(List{schema})};
  return read_catalog(as_table(
      NodeContext(services_, *macro, {.session = &session}).call(*macro, {.positional = arguments})));
}

DescribedTable WarehouseReader::describe_external(std::string_view location) {
  const Executed answer = query(cat("describe select * from ", location));
  const Table& rows = as_table(answer.table);
  DescribedTable table;
  for (size_t row = 0; row < rows.row_count(); ++row) {
    table.columns.emplace_back(rows.cell(row, 0).str(), rows.cell(row, 1).str());
  }
  return table;
}

bool WarehouseReader::ask_again(const std::vector<NodeId>& askers) {
  const std::lock_guard lock(mutex_);
  bool changed = false;
  for (const NodeId asker : askers) {
    for (const std::string& sql : std::exchange(cache_hits_[asker], {})) {
      if (answered_.contains(sql)) continue;
      try {
        changed = cache_.store(sql, answered_.emplace(sql, send(sql)).first->second) || changed;
      } catch (const Error&) {
        throw_if_interrupted();  // Otherwise the old answer is still the best there is.
      }
    }
  }
  return changed;
}

}  // namespace plait
