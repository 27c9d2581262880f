#include "manifest/manifest_json.h"

#include <algorithm>
#include <functional>

#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/path.h"
#include "manifest/artifact_secrets.h"
#include "manifest/selection/state_record.h"

namespace plait {
namespace {

// A JSON object whose members are dicts, cut into pieces that can be written side by side.
class Document {
 public:
  using Member = std::function<void(size_t, DataSink&)>;

  // `describe` gives the key and value of each of the `count` members of section `name`.
  void add_section(std::string_view name, size_t count, Member describe) {
    constexpr size_t kMembersPerPiece = 128;
    const size_t member = members_.size();
    members_.push_back(std::move(describe));
    std::string opening = cat(pieces_.empty() ? "{" : "},", "\"", name, "\":{");
    size_t first = 0;
    do {
      const size_t last = std::min(first + kMembersPerPiece, count);
      pieces_.push_back({std::exchange(opening, ","), member, first, last});
      first = last;
    } while (first < count);
  }

  void write(const std::function<void(const std::string&)>& take) const {
    const auto produce = [&](size_t index, std::string& out) {
      const Piece& piece = pieces_[index];
      out += piece.opening;
      JsonWriter writer(out);
      for (size_t i = piece.first; i < piece.last; ++i) members_[piece.member](i, writer);
    };
    parallel_pipeline(pieces_.size(), produce, take);
    take("}}");
  }

 private:
  struct Piece {
    std::string opening;
    size_t member;
    size_t first;
    size_t last;
  };

  std::vector<Member> members_;
  std::vector<Piece> pieces_;
};

void describe_metadata(const Configuration& configuration, const Manifest& manifest, DataSink& sink) {
  const std::string record = to_json(make_state_record(configuration, manifest));
  describe_artifact_metadata(configuration, "manifest/v12", sink, Value::dict({{kStateRecordKey, record}}));
  const Project& root = configuration.root();
  sink.text_field("project_name", root.name);
  sink.text_field("project_id", md5_hex(root.name));
  sink.field("user_id", Value());
  sink.field("send_anonymous_usage_stats", false);
  sink.text_field("adapter_type", configuration.profile.adapter_type);
  sink.key("quoting");
  sink.begin_dict();
  for (const std::string_view part : {"database", "schema", "identifier"}) {
    const Value& chosen = root.settings["quoting"][part];
    sink.field(part, chosen.is_none() ? Value(true) : chosen);
  }
  sink.field("column", Value());
  sink.end_dict();
  sink.text_field("run_started_at", format_instant(configuration.started_at));
}

void describe_macro_arguments(const MacroNode& macro, DataSink& sink) {
  sink.key("arguments");
  if (macro.properties["arguments"].truthy()) {
    sink.value(macro.properties["arguments"]);
    return;
  }
  sink.begin_list();
  for (const std::string& parameter : macro.parameters) {
    sink.begin_dict();
    sink.text_field("name", parameter);
    sink.field("type", Value());
    sink.text_field("description", "");
    sink.end_dict();
  }
  sink.end_list();
}

void describe_macro(const MacroIndex& macros, const MacroNode& macro, double created_at, DataSink& sink) {
  static const Value kPlain = Value::dict(
      {{"meta", Value::dict()}, {"docs", Value::dict({{"show", true}, {"node_color", Value()}})}});
  const Value& config = macro.properties.is_none() ? kPlain : macro.properties["config"];
  sink.begin_dict();
  sink.text_field("name", macro.name);
  sink.text_field("resource_type", "macro");
  sink.text_field("package_name", macro.package_name);
  sink.text_field("path", macro.original_file_path);
  sink.text_field("original_file_path", macro.original_file_path);
  sink.text_field("unique_id", macro.unique_id);
  sink.text_field("macro_sql", macro.code.text());
  sink.key("depends_on");
  sink.begin_dict();
  sink.key("macros");
  sink.begin_list();
  for (const MacroId callee : macro.calls) sink.text(macros.all[callee].unique_id);
  sink.end_list();
  sink.end_dict();
  sink.text_field("description", macro.properties["description"].string_or());
  sink.field("meta", config["meta"]);
  sink.field("docs", config["docs"]);
  sink.field("patch_path", macro.patch_path.empty() ? Value() : Value(macro.patch_path));
  describe_macro_arguments(macro, sink);
  sink.field("created_at", created_at);
  Strings languages = macro.supported_languages;
  if (macro.package_name == "dbt") std::erase(languages, "javascript");  // The schema lacks it.
  sink.field("supported_languages", languages.empty() ? Value() : Value(languages));
  sink.end_dict();
}

void describe_doc(const DocBlock& doc, DataSink& sink) {
  sink.begin_dict();
  sink.text_field("name", doc.name);
  sink.text_field("resource_type", "doc");
  sink.text_field("package_name", doc.package_name);
  sink.text_field("path", doc.path);
  sink.text_field("original_file_path", doc.original_file_path);
  sink.text_field("unique_id", doc.unique_id);
  sink.text_field("block_contents", doc.contents);
  sink.end_dict();
}

void drop_unless_set(const Value& record, std::string_view name) {
  const Value& field = record[name];
  if (record.is_dict() && (field.is_none() || ((field.is_bool() || field.is_list()) && !field.truthy())))
    record.as_dict().take(name);
}

// Some of dbt's fields are newer than its published schema, so they are written only where they are set.
void describe_for_file(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                       const ArtifactSecrets& secrets, DataSink& sink) {
  using enum ResourceType;
  if (!secrets.any() && node.type != kMetric && node.type != kSemanticModel && node.type != kFunction)
    return describe_node(manifest, node, compiled, sink);
  ValueBuilder builder;
  describe_node(manifest, node, compiled, builder);
  const Value fields = builder.finish().deep_copy();
  secrets.mask_node(fields);
  drop_unless_set(fields, "overloads");
  for (const std::string_view name : {"fill_nulls_with", "join_to_timespine", "is_private"})
    drop_unless_set(fields["type_params"], name);
  for (const Value& dimension : fields["dimensions"].items()) drop_unless_set(dimension, "datatype");
  sink.value(fields);
}

using NodeList = std::vector<const Node*>;

NodeList nodes_where(const Manifest& manifest, const auto& wanted) {
  NodeList found;
  for (const Node& node : manifest.nodes) {
    if (wanted(node)) found.push_back(&node);
  }
  return found;
}

void add_nodes(Document& document, const Manifest& manifest, std::span<const CompiledNode> compiled,
               const ArtifactSecrets& secrets) {
  for (const std::string_view section : {"nodes", "sources", "exposures", "metrics", "groups",
                                         "saved_queries", "semantic_models", "unit_tests", "functions"}) {
    NodeList nodes =
        nodes_where(manifest, [&](const Node& n) { return manifest_section(n.type) == section; });
    const size_t count = nodes.size();
    document.add_section(
        section, count, [&manifest, &secrets, compiled, nodes = std::move(nodes)](size_t i, DataSink& sink) {
          const Node& node = *nodes[i];
          sink.key(node.unique_id);
          describe_for_file(manifest, node, compiled.empty() ? nullptr : &compiled[node.id], secrets, sink);
        });
  }
}

void add_disabled(Document& document, const Manifest& manifest, const ArtifactSecrets& secrets) {
  std::vector<NodeList> namesakes;
  StringMap<size_t> positions;
  for (const Node& node : manifest.disabled) {
    const auto [position, is_new] = positions.emplace(node.unique_id, namesakes.size());
    if (is_new) namesakes.emplace_back();
    namesakes[position->second].push_back(&node);
  }
  document.add_section("disabled", namesakes.size(),
                       [&manifest, &secrets, namesakes](size_t i, DataSink& sink) {
                         sink.key(namesakes[i].front()->unique_id);
                         sink.begin_list();
                         for (const Node* node : namesakes[i])
                           describe_for_file(manifest, *node, nullptr, secrets, sink);
                         sink.end_list();
                       });
}

void add_edges(Document& document, const Manifest& manifest, std::string_view name,
               std::vector<NodeId> Node::* edges) {
  NodeList nodes = nodes_where(manifest, [](const Node& node) { return node.type != ResourceType::kGroup; });
  const size_t count = nodes.size();
  document.add_section(name, count, [&manifest, edges, nodes = std::move(nodes)](size_t i, DataSink& sink) {
    std::vector<std::string_view> ids;
    for (const NodeId id : nodes[i]->*edges) ids.emplace_back(manifest.nodes[id].unique_id);
    std::ranges::sort(ids);
    sink.key(nodes[i]->unique_id);
    sink.begin_list();
    for (const std::string_view id : ids) sink.text(id);
    sink.end_list();
  });
}

Value group_members(const Manifest& manifest) {
  Dict members;
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kGroup) members.set(node.name, Value::list());
  }
  for (const Node& node : manifest.nodes) {
    const Value* group = members.empty() ? nullptr : members.lookup(node.details["group"]);
    if (group != nullptr) group->as_list().emplace_back(node.unique_id);
  }
  return members;
}

void add_dict(Document& document, std::string_view name, const Value& dict) {
  document.add_section(name, dict.entries().size(), [dict](size_t i, DataSink& sink) {
    const Dict::Entry& entry = dict.entries().begin()[i];
    sink.field(entry.key.str(), entry.value);
  });
}

void write_document(const Configuration& configuration, const Manifest& manifest,
                    std::span<const CompiledNode> compiled,
                    const std::function<void(const std::string&)>& take) {
  const ArtifactSecrets secrets(configuration.options.vars);
  Document document;
  document.add_section("metadata", 1,
                       [&](size_t, DataSink& sink) { describe_metadata(configuration, manifest, sink); });
  add_nodes(document, manifest, compiled, secrets);
  const double created_at = static_cast<double>(configuration.started_at) / 1e6;
  document.add_section("macros", manifest.macros.all.size(), [&](size_t i, DataSink& sink) {
    sink.key(manifest.macros.all[i].unique_id);
    describe_macro(manifest.macros, manifest.macros.all[i], created_at, sink);
  });
  document.add_section("docs", manifest.docs.size(), [&](size_t i, DataSink& sink) {
    sink.key(manifest.docs[i].unique_id);
    describe_doc(manifest.docs[i], sink);
  });
  add_dict(document, "selectors", manifest.selectors);
  add_disabled(document, manifest, secrets);
  add_edges(document, manifest, "parent_map", &Node::parents);
  add_edges(document, manifest, "child_map", &Node::children);
  add_dict(document, "group_map", group_members(manifest));
  document.write(take);
}

}  // namespace

std::string manifest_text(const Configuration& configuration, const Manifest& manifest) {
  std::string text;
  write_document(configuration, manifest, {}, [&](const std::string& piece) { text += piece; });
  return text;
}

void write_manifest(const Configuration& configuration, const Manifest& manifest,
                    std::span<const CompiledNode> compiled) {
  const std::string& folder = configuration.root().target_path;
  OutputFile file(join_path(folder, "manifest.json"), OutputFile::Mode::kReplace);
  write_document(configuration, manifest, compiled, [&](const std::string& piece) { file.write(piece); });
  file.finish();
  std::string semantic;
  JsonWriter(semantic).value(semantic_manifest(manifest));
  write_file(join_path(folder, "semantic_manifest.json"), semantic);
}

}  // namespace plait
