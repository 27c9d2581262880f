#include "load/yaml/render.h"

#include "jinja/python/members.h"

namespace plait {
namespace {

class TreeRenderer {
 public:
  TreeRenderer(const YamlScope& scope, const std::function<bool(KeyPath)>& is_rendered_later)
      : scope_(scope), is_rendered_later_(is_rendered_later) {}

  // nullopt where nothing changes.
  std::optional<Value> render(const Value& written, const YamlPlace& place) {
    if (written.is_dict()) return render_dict(written, place);
    if (written.is_list()) return render_list(written, place);
    if (!may_change(written) || (is_rendered_later_ && is_rendered_later_(path_))) return std::nullopt;
    if (written.is_object()) return jinja::call_member(written, "isoformat", {});
    const std::string_view text = written.as_string();
    if (jinja::has_markup(text)) return render_yaml_string(scope_, text, place);
    return text.substr(0, text.size() - 1);
  }

 private:
  // Jinja drops a final line break, such as a block scalar has.
  static bool may_change(const Value& value) {
    if (!value.is_string()) return value.kind() > Kind::kString;
    return value.as_string().ends_with('\n') || jinja::has_markup(value.as_string());
  }

  std::optional<Value> render_below(const Value& written, std::string_view key, const YamlPlace& place) {
    path_.push_back(key);
    std::optional<Value> rendered = render(written, place);
    path_.pop_back();
    return rendered;
  }

  std::optional<Value> render_dict(const Value& written, const YamlPlace& place) {
    std::optional<Value> copy;
    for (const auto& [key, value] : written.entries()) {
      if (!may_change(value)) continue;
      const std::string_view name = key.is_string() ? key.as_string() : "?";
      if (std::optional<Value> rendered = render_below(value, name, place / name)) {
        if (!copy) copy = Dict(written.entries());
        copy->as_dict().put(key, std::move(*rendered));
      }
    }
    return copy;
  }

  std::optional<Value> render_list(const Value& written, const YamlPlace& place) {
    std::optional<Value> copy;
    const List& items = written.as_list();
    for (size_t i = 0; i < items.size(); ++i) {
      if (!may_change(items[i])) continue;
      if (std::optional<Value> rendered = render_below(items[i], {}, place / i)) {
        if (!copy) copy = Value::list(items);
        copy->as_list()[i] = std::move(*rendered);
      }
    }
    return copy;
  }

  const YamlScope& scope_;
  const std::function<bool(KeyPath)>& is_rendered_later_;
  std::vector<std::string_view> path_;
};

}  // namespace

Value render_yaml_string(const YamlScope& scope, std::string_view text, const YamlPlace& place) {
  try {
    return render_yaml_text(scope, text, "YAML");
  } catch (Error& error) {
    error.diagnostic().location = place.location();
    throw;
  }
}

Value render_yaml(const YamlScope& scope, const Value& written, const YamlPlace& place,
                  const std::function<bool(KeyPath)>& is_rendered_later) {
  return TreeRenderer(scope, is_rendered_later).render(written, place).value_or(written);
}

Value merge_deeply(const Value& base, const Value& over) {
  Dict result = base.entries();
  for (const auto& [key, value] : over.entries()) {
    const Value* earlier = result.lookup(key);
    if (earlier != nullptr && value.is_dict()) {
      result.put(key, merge_deeply(*earlier, value));
    } else if (earlier != nullptr && value.is_list()) {
      List items = value.as_list();
      items.insert(items.end(), earlier->items().begin(), earlier->items().end());
      result.put(key, Value::list(std::move(items)));
    } else {
      result.put(key, value);
    }
  }
  return result;
}

Value merged(const Value& base, const Value& over) {
  Dict result = base.entries();
  result.update(over.entries());
  return result;
}

}  // namespace plait
