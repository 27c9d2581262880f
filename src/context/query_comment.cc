#include <array>

#include "base/version.h"
#include "context/node_view.h"
#include "context/render_context.h"
#include "context/shared_state.h"
#include "value/json.h"

namespace plait {
namespace {

// `node` in a query comment: what the node lacks is an empty string, so one comment serves every type.
class CommentedNode final : public Object {
 public:
  explicit CommentedNode(Value node) : node_(std::move(node)) {}

  std::string_view type_name() const override { return "QueryHeaderContextWrapper"; }
  std::optional<Value> attribute(std::string_view name) override {
    if (std::optional<Value> property = node_.as_object().attribute(name)) return property;
    return node_.as_object().item(name).value_or("");
  }

 private:
  Value node_;
};

// Tools that read a warehouse's query history know this comment by its `app`.
std::string default_comment(const Profile& profile, const Node* node, std::string_view connection_name) {
  return to_json(Value::dict({
      {"app", "dbt"},
      {"dbt_version", kDbtVersion},
      {"profile_name", profile.name},
      {"target_name", profile.target_name},
      {node != nullptr ? "node_id" : "connection_name", node != nullptr ? node->unique_id : connection_name},
  }));
}

Value comment_macro(SharedState& shared, std::string_view body) {
  std::call_once(shared.query_comment_made, [&] {
    const SourceRef source =
        make_source("query-comment of dbt_project.yml",
                    cat("{% macro query_comment_macro(connection_name, node) -%}", body, "\n{% endmacro %}"));
    shared.query_comment =
        std::make_unique<jinja::Macro>("query_comment_macro", SourceSlice::whole(source), UINT32_MAX);
  });
  return shared.query_comment->value();
}

}  // namespace

std::string render_query_comment(Services& services, const Node* node, std::string_view connection_name) {
  const Project& root = services.configuration().root();
  const Value* body = root.settings.entries().find("query-comment");
  if (body != nullptr && body->is_dict()) body = body->entries().find("comment");
  if (body == nullptr) return default_comment(services.configuration().profile, node, connection_name);
  if (!body->truthy()) return {};

  RenderContext context({.place = kInQueryComment, .services = &services, .package = root.name});
  const std::array<Value, 2> arguments{
      connection_name, node != nullptr
                           ? make_object<CommentedNode>(make_node_object(services.manifest(), *node, nullptr))
                           : Value()};
  const std::string comment =
      context.call(comment_macro(services.shared(), body->str()), {arguments, {}}).string_or();
  if (contains(comment, "*/")) {
    throw Error(ErrorKind::kRuntime, cat("query comment contains illegal value \"*/\": ", comment),
                {root.file});
  }
  return std::string(trim(comment));
}

}  // namespace plait
