#include "context/parse_render.h"

#include <algorithm>
#include <array>

#include "context/names/names.h"
#include "context/node_view.h"
#include "context/shared_state.h"
#include "context/test_arguments.h"
#include "jinja/python/modules.h"

namespace plait {
namespace {

Place place_of(YamlScope::File file) {
  switch (file) {
    case YamlScope::File::kProfile:
      return kInProfile;
    case YamlScope::File::kProject:
      return kInProject;
    case YamlScope::File::kProperties:
      return kInProperties;
    case YamlScope::File::kDocs:
      break;
  }
  return kInDocs;
}

RenderSubject parsed_subject(Place place, Services& services, Node& node,
                             const std::function<void(const Value&)>& on_config) {
  return {.place = place,
          .services = &services,
          .package = node.package_name,
          .node = &node,
          .parsed = &node,
          .on_config = &on_config};
}

void add_macro(Node& node, MacroId macro) {
  if (std::ranges::find(node.macros, macro) == node.macros.end()) node.macros.push_back(macro);
}

void record_macros(RenderContext& context, Node& node) {
  for (const MacroId macro : context.macros_called()) add_macro(node, macro);
}

// While dbt parses a generic test, the only macros that it knows are those which the test's macro calls,
// at any remove. So a project's own ref() does not run, and any other macro in an argument is undefined.
class ParsedTestContext final : public RenderContext {
 public:
  ParsedTestContext(RenderSubject subject, const MacroNode* test_macro)
      : RenderContext(std::move(subject)), test_macro_(test_macro) {}

  std::optional<Value> lookup(const Value& name) override {
    const std::string_view text = name.as_string();
    if (text == "ref" || text == "source") {
      return configuration().behavior("support_custom_ref_kwargs") ? RenderContext::lookup(name)
                                                                   : built_in(name);
    }
    if (text == "config") return built_in(name);
    const MacroTables& tables = services().shared().macros;
    if (text == "get_where_subquery") return tables.value(find_macro(services(), text)->id);
    if (macro_stack().empty()) return lookup_in_argument(name);
    if (std::optional<Value> found = RenderContext::lookup(name)) return found;
    const MacroNode* of_any_package = find_macro(services(), text);
    return of_any_package == nullptr ? std::nullopt : std::optional(tables.value(of_any_package->id));
  }

 private:
  std::optional<Value> lookup_in_argument(const Value& name) {
    if (std::optional<Value> found = built_in(name)) return found;
    const std::vector<MacroNode>& all = services().manifest().macros.all;
    const MacroTables& tables = services().shared().macros;
    std::vector<MacroId> known;
    if (test_macro_ != nullptr) known.push_back(test_macro_->id);
    Dict package;
    for (size_t next = 0; next < known.size(); ++next) {
      const MacroNode& macro = all[known[next]];
      if (macro.name == name.as_string()) return tables.value(macro.id);
      if (macro.package_name == name.as_string()) package.set(macro.name, tables.value(macro.id));
      for (const MacroId callee : macro.calls) {
        if (std::ranges::find(known, callee) == known.end()) known.push_back(callee);
      }
    }
    return package.empty() ? std::nullopt : std::optional<Value>(std::move(package));
  }

  const MacroNode* test_macro_;
};

}  // namespace

Value render_yaml_text(const YamlScope& scope, std::string_view text, std::string_view shown_name) {
  const bool is_docs = scope.file == YamlScope::File::kDocs;
  if (is_docs ? !needs_render(text) : renders_as_itself(text)) return text;
  const bool is_profile = scope.file == YamlScope::File::kProfile;
  const jinja::ProgramRef program =
      jinja::compile(SourceSlice::whole(make_source(std::string(shown_name), std::string(text), is_profile)));
  RenderContext context({.place = place_of(scope.file), .yaml = &scope, .package = scope.package});
  if (is_docs) return context.render(*program);
  const RenderContext::Entry entry(context);
  Value value = jinja::render_native(*program, context);
  if (value.is_undefined()) return "";
  return is_profile && value.is_string() ? reveal_secrets(value.as_string()) : value;
}

void render_for_parse(Services& services, Node& node, const ParseRender& request) {
  RenderContext context(parsed_subject(kInParsedNode, services, node, request.on_config));
  for (const auto& [name, value] : request.overrides.entries()) context.set(name, value);
  context.render(request.program);
  record_macros(context, node);
}

void render_test_for_parse(Services& services, Node& node, const MacroNode* test_macro,
                           const std::function<void(const Value&)>& on_config) {
  ParsedTestContext context(parsed_subject(kInParsedTest, services, node, on_config), test_macro);
  if (test_macro != nullptr) add_macro(node, test_macro->id);
  const std::vector<Keyword> arguments = as_keywords(render_test_arguments(context));
  if (test_macro != nullptr) context.call(services.shared().macros.value(test_macro->id), {{}, arguments});
  record_macros(context, node);
}

Value call_naming_macro(Services& services, const MacroNode& macro, const Value& custom_name,
                        const Node& node) {
  SharedState& shared = services.shared();
  const std::string key = cat(macro.id, ':', custom_name.is_none() ? "" : custom_name.repr());
  if (const Value* known = shared.generated_names.find(key)) return *known;

  RenderContext context(
      {.place = kInNamingMacro, .services = &services, .package = macro.package_name, .macro = &macro});
  const std::array<Value, 2> arguments{custom_name, make_node_object(services.manifest(), node, nullptr)};
  jinja::take_clock_was_read();
  Value name = context.call(shared.macros.value(macro.id), {arguments, {}});
  const bool is_same_for_all = !static_cast<const NodeView&>(arguments[1].as_object()).was_read() &&
                               !context.has_effects() && !jinja::take_clock_was_read();
  if (is_same_for_all) {
    shared.generated_names.add(key, name.is_string() ? Value::interned(name.as_string()) : name);
  }
  return name;
}

}  // namespace plait
