#pragma once

#include "manifest/manifest_json.h"
#include "value/object.h"

namespace plait {

class Adapter;

// A node's dict, as a template sees it. A template mostly reads a few fields, so each is made when it is
// read, and the whole dict only when something needs all of it.
class NodeView final : public Object {
 public:
  enum class Role : uint8_t {
    kModel,   // `model`: no field is None.
    kGraph,   // An entry of `graph`.
    kObject,  // Where dbt hands out its own node object, which also has `identifier` and to_dict().
  };

  // `compiled` may be null. With `adapter`, the columns' data types are in its spelling.
  NodeView(const Manifest& manifest, const Node& node, const CompiledNode* compiled, Role role,
           const Adapter* adapter = nullptr)
      : manifest_(manifest), node_(&node), compiled_(compiled), adapter_(adapter), role_(role) {}

  // After this, the view no longer needs the node.
  const Value& whole() const;
  void set(std::string_view name, Value value);
  bool was_read() const { return was_read_; }

  std::string_view type_name() const override { return "dict"; }
  std::string repr() const override { return whole().repr(); }
  bool truthy() const override { return true; }
  std::optional<Value> attribute(std::string_view name) override;
  bool has_method(std::string_view name) const override;
  std::optional<Value> call_method(std::string_view name, const Args& args) override;
  bool is_mapping() const override { return true; }
  std::optional<Value> item(const Value& key) override;
  std::optional<size_t> length() const override { return whole().entries().size(); }
  std::optional<List> iterate() override;
  bool contains(const Value& needle) override { return item(needle).has_value(); }
  bool equals(const Value& other) const override;
  std::optional<Value> to_data() const override { return whole(); }

 private:
  std::optional<Value> field(std::string_view name);
  NodeShape shape() const { return role_ == Role::kModel ? NodeShape::kContext : NodeShape::kManifest; }
  void translate_types(const Value& columns) const;

  const Manifest& manifest_;
  const Node* node_;
  const CompiledNode* compiled_;
  const Adapter* adapter_;
  Role role_;
  mutable bool was_read_ = false;
  mutable Dict fields_;  // Those handed out so far: a template may have changed them.
  mutable Value whole_;
};

// `node` of a result. The node and `compiled`, which may be null, must outlive it.
Value make_node_object(const Manifest& manifest, const Node& node, const CompiledNode* compiled);

}  // namespace plait
