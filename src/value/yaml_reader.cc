#include <algorithm>
#include <ranges>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/operations.h"
#include "value/set.h"
#include "value/yaml.h"
#include "value/yaml_events.h"
#include "value/yaml_scalars.h"

namespace plait {
namespace {

constexpr size_t kDeepestYaml = 200;
constexpr size_t kMostAliasedNodes = 2'000'000;
constexpr size_t kBytesPerNode = 64;  // A long text counts as many nodes.
constexpr std::string_view kStandardTag = "tag:yaml.org,2002:";

std::string_view view_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

class Reader {
 public:
  Reader(std::string_view text, const SourceRef& file) : events_(text, file) {}

  Value read_document() {
    events_.advance();
    if (events_.advance() == YAML_STREAM_END_EVENT) return {};
    events_.advance();
    Value root = read_node(false);
    events_.advance();
    if (events_.advance() != YAML_STREAM_END_EVENT)
      fail("a file may hold only one document, and another starts here");
    return root;
  }

  std::vector<std::pair<std::string, Location>> repeated_keys() const {
    std::vector<std::pair<std::string, Location>> found;
    for (const auto& [key, mark] : repeated_) found.emplace_back(key.str(), events_.locate(mark));
    return found;
  }

 private:
  static constexpr size_t kMostRepeatsNoted = 100;

  struct Anchor {
    std::optional<Value> value;  // Empty while it is being read.
    size_t nodes = 0;
    size_t height = 0;
  };

  [[noreturn]] void fail(std::string_view cause) const { events_.fail(cause, events_.current().start_mark); }

  // A password that starts with * or ! is read as an alias or a tag.
  std::string shown(std::string_view name) const {
    return events_.holds_secrets() ? "" : cat(" '", name, "'");
  }

  [[noreturn]] void fail_for_tag(std::string_view tag) const {
    fail(cat("the tag", shown(tag), " is not supported here; put quotes around text that starts with !"));
  }

  // Reads the node that starts at the current event, and stops at its last.
  Value read_node(bool is_key) {
    const yaml_event_t& event = events_.current();
    if (event.type == YAML_ALIAS_EVENT) return read_alias(view_of(event.data.alias.anchor));
    // Every other kind of node starts with the same two fields.
    const yaml_char_t* name = event.data.scalar.anchor;
    if (name == nullptr) return read_content(is_key);

    const auto [place, is_new] = anchors_.try_emplace(std::string(view_of(name)));
    if (!is_new) fail(cat("the anchor", shown(view_of(name)), " is defined twice"));
    Anchor& anchor = place->second;
    const size_t nodes_before = nodes_;
    const size_t deepest_before = std::exchange(deepest_, depth_);
    Value value = read_content(is_key);
    anchor = {value, nodes_ - nodes_before, deepest_ - depth_};
    deepest_ = std::max(deepest_, deepest_before);
    return value;
  }

  Value read_alias(std::string_view name) {
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      fail(cat("the alias", shown(name),
               " has no anchor before it; put quotes around text that starts with *"));
    }
    const Anchor& anchor = found->second;
    if (!anchor.value) fail(cat("the alias", shown(name), " is inside its own anchor"));
    nodes_ += anchor.nodes;
    aliased_nodes_ += anchor.nodes;
    if (aliased_nodes_ > kMostAliasedNodes) {
      fail(cat("its aliases expand to more than the limit of ", kMostAliasedNodes, " nodes"));
    }
    reach(depth_ + anchor.height);
    return *anchor.value;
  }

  void reach(size_t depth) {
    if (depth > kDeepestYaml) fail(cat("it is nested deeper than the limit of ", kDeepestYaml, " levels"));
    deepest_ = std::max(deepest_, depth);
  }

  // The name of a standard tag; empty where there is none.
  std::string read_tag() const {
    const std::string_view tag = view_of(events_.current().data.scalar.tag);
    if (tag.empty() || tag == "!") return {};
    if (!tag.starts_with(kStandardTag)) fail_for_tag(tag);
    return std::string(tag.substr(kStandardTag.size()));
  }

  Value read_content(bool is_key) {
    ++nodes_;
    if (events_.current().type == YAML_SCALAR_EVENT) return read_scalar(is_key);
    const bool is_mapping = events_.current().type == YAML_MAPPING_START_EVENT;
    const std::string tag = read_tag();
    if (!tag.empty() && (is_mapping ? tag != "map" && tag != "set" : tag != "seq")) fail_for_tag("!!" + tag);
    reach(++depth_);
    Value container = is_mapping ? read_mapping() : read_sequence();
    --depth_;
    return tag == "set" ? make_set(iterate(container)) : std::move(container);
  }

  ScalarType scalar_type() const {
    const auto& scalar = events_.current().data.scalar;
    if (scalar.plain_implicit != 0) return type_of_plain_scalar(events_.scalar_text());
    const std::string tag = read_tag();
    if (tag.empty() || tag == "str") return ScalarType::kString;
    if (tag == "null") return ScalarType::kNull;
    if (tag == "bool") return ScalarType::kBool;
    if (tag == "int") return ScalarType::kInt;
    if (tag == "float") return ScalarType::kFloat;
    if (tag != "timestamp") fail_for_tag("!!" + tag);
    return ScalarType::kTimestamp;
  }

  Value read_scalar(bool is_key) {
    const std::string_view text = events_.scalar_text();
    nodes_ += text.size() / kBytesPerNode;
    const ScalarType type = scalar_type();
    if (type == ScalarType::kString) return is_key ? Value::recurring(text) : Value(text);
    try {
      return scalar_value(type, text);
    } catch (const Error& error) {
      fail(cat(events_.holds_secrets() ? "this is no valid number or date" : error.what(),
               "; put quotes around it if it is text"));
    }
  }

  Value read_sequence() {
    const size_t first = pending_.size();
    while (events_.advance() != YAML_SEQUENCE_END_EVENT) pending_.push_back(read_node(false));
    const auto begin = pending_.begin() + static_cast<ptrdiff_t>(first);
    List items(std::make_move_iterator(begin), std::make_move_iterator(pending_.end()));
    pending_.resize(first);
    return Value::list(std::move(items));
  }

  Value read_mapping() {
    const size_t first = pending_.size();
    const size_t first_mark = key_marks_.size();
    Dict merged;
    while (events_.advance() != YAML_MAPPING_END_EVENT) {
      const yaml_event_t& event = events_.current();
      const yaml_mark_t key_start = event.start_mark;
      const bool merges = event.type == YAML_SCALAR_EVENT && event.data.scalar.plain_implicit != 0 &&
                          events_.scalar_text() == "<<";
      Value key = read_node(true);
      if (key.is_dict() || key.is_list() || is_set(key)) {
        events_.fail("a key cannot be a list or a mapping; put quotes around a value that starts with {{",
                     key_start);
      }
      events_.advance();
      Value value = read_node(false);
      if (merges) {
        merge(merged, value, key_start);
      } else {
        key_marks_.push_back(key_start);
        pending_.push_back(std::move(key));
        pending_.push_back(std::move(value));
      }
    }
    Dict own;
    own.reserve(key_marks_.size() - first_mark);
    for (size_t i = first, mark = first_mark; i < pending_.size(); i += 2, ++mark) {
      const size_t known = own.size();
      own.put(pending_[i], std::move(pending_[i + 1]));
      if (own.size() == known && repeated_.size() < kMostRepeatsNoted)
        repeated_.emplace_back(pending_[i], key_marks_[mark]);
    }
    pending_.resize(first);
    key_marks_.resize(first_mark);
    if (merged.empty()) return own;
    merged.update(own);
    return merged;
  }

  // In a list of mappings, the earlier one wins.
  void merge(Dict& into, const Value& from, const yaml_mark_t& mark) const {
    const std::span<const Value> sources = from.is_list() ? from.items() : std::span(&from, 1);
    for (const Value& source : std::views::reverse(sources)) {
      if (!source.is_dict()) events_.fail("<< takes a mapping or a list of mappings", mark);
      into.update(source.as_dict());
    }
  }

  YamlEvents events_;
  List pending_;  // The keys and items of every open container, so that each is made at its final size.
  std::vector<yaml_mark_t> key_marks_;
  std::vector<std::pair<Value, yaml_mark_t>> repeated_;
  StringMap<Anchor> anchors_;
  size_t nodes_ = 0;  // As if every alias were written out.
  size_t aliased_nodes_ = 0;
  size_t depth_ = 0;
  size_t deepest_ = 0;
};

class Locator {
 public:
  explicit Locator(const SourceRef& file) : events_(file->text, file), found_{file} {}

  Location find(const List& path) {
    try {
      events_.advance();
      if (events_.advance() == YAML_STREAM_END_EVENT) return found_;
      events_.advance();
      mark_here();
      descend(path);
    } catch (const Error&) {
      return found_;  // The best place before the mistake, which parse_yaml reports.
    }
    return found_;
  }

 private:
  void mark_here() { found_ = events_.locate(events_.current().start_mark); }

  // Consumes the current node.
  void descend(std::span<const Value> path) {
    const yaml_event_type_t type = events_.current().type;
    if (path.empty() || (type != YAML_SEQUENCE_START_EVENT && type != YAML_MAPPING_START_EVENT))
      return skip();
    const bool is_mapping = type == YAML_MAPPING_START_EVENT;
    for (int64_t index = 0;
         events_.advance() != (is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT); ++index) {
      const bool matches = is_mapping ? key_is(path[0]) : path[0] == index;
      if (matches) mark_here();
      if (is_mapping) {
        skip();
        events_.advance();
      }
      descend(matches ? path.subspan(1) : path.first(0));
    }
  }

  bool key_is(const Value& wanted) const {
    if (events_.current().type != YAML_SCALAR_EVENT) return false;
    const std::string_view text = events_.scalar_text();
    return wanted.is_string() ? wanted.as_string() == text
                              : wanted == scalar_value(type_of_plain_scalar(text), text);
  }

  void skip() {
    int open = 0;
    for (yaml_event_type_t type = events_.current().type;; type = events_.advance()) {
      if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) ++open;
      if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --open;
      if (open == 0) return;
    }
  }

  YamlEvents events_;
  Location found_;
};

}  // namespace

Value parse_yaml(const SourceRef& file) { return Reader(file->text, file).read_document(); }

Value parse_yaml(const SourceRef& file, std::vector<std::pair<std::string, Location>>& repeated_keys) {
  Reader reader(file->text, file);
  Value document = reader.read_document();
  repeated_keys = reader.repeated_keys();
  return document;
}

Value parse_yaml(std::string_view text) { return Reader(text, nullptr).read_document(); }

Location locate_in_yaml(const SourceRef& file, const List& path) {
  return file ? Locator(file).find(path) : Location();
}

}  // namespace plait
