#include "run/compile/resolver.h"

#include <algorithm>

#include "adapter/relation.h"

namespace plait {
namespace {

// Evaluates a call of ref() or source() for the node that it names.
class ReferenceFinder final : public jinja::Globals {
 public:
  ReferenceFinder(const Manifest& manifest, std::string_view package)
      : manifest_(manifest), package_(package) {}

  std::optional<Value> lookup(const Value& name) override {
    if (name == "ref") return make_function("ref", [this](const Args& args) { return ref(args); });
    if (name == "source") return make_function("source", [this](const Args& args) { return source(args); });
    return std::nullopt;
  }

  const Node* found() const { return found_; }

 private:
  Value ref(const Args& args) {
    RefCall call{.name = args.required(args.positional.size() == 2 ? 1 : 0, "name").str()};
    if (args.positional.size() == 2) call.package = args.positional[0].str();
    for (const std::string_view keyword : {"v", "version"}) {
      if (const Value* version = args.keyword(keyword)) call.version = *version;
    }
    found_ = manifest_.find_ref(call, package_);
    return {};
  }

  Value source(const Args& args) {
    found_ = manifest_.find_source(args.required(0, "source_name").str(),
                                   args.required(1, "table_name").str(), package_);
    return {};
  }

  const Manifest& manifest_;
  std::string_view package_;
  const Node* found_ = nullptr;
};

}  // namespace

Value RunResolver::relation(const Services& services, const Node& target) {
  if (reader_ == nullptr && target.is_ephemeral()) {
    throw Error(cat("Operations can not ref() ephemeral nodes, but ", target.name, " is ephemeral."));
  }
  const bool is_deferred = defers(target);
  Value plain = is_deferred ? run_.deferred_relation(target) : Resolver::relation(services, target);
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

const Node& find_referenced(const Manifest& manifest, std::string_view expression, const Node& from) {
  ReferenceFinder finder(manifest, from.package_name);
  const SourceRef source = make_source(from.original_file_path, std::string(expression));
  jinja::evaluate(*jinja::compile_expression(SourceSlice::whole(source)), finder);
  if (finder.found() == nullptr) {
    throw Error(ErrorKind::kCompilation,
                cat("'", from.name, "' names ", expression, ", which was not found in the manifest."),
                from.location);
  }
  return *finder.found();
}

}  // namespace plait
