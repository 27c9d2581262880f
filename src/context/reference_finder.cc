#include "context/reference_finder.h"

#include "jinja/template.h"
#include "value/object.h"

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
