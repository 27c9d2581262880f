#include "jinja/library/globals.h"

#include <unistd.h>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/markup.h"
#include "jinja/vm/access.h"
#include "jinja/vm/iteration.h"
#include "value/limits.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

class Namespace final : public Object {
 public:
  explicit Namespace(Value dict) : attributes(std::move(dict)) {
    tag = static_cast<uint8_t>(Tag::kNamespace);
  }

  std::string_view type_name() const override { return "Namespace"; }
  std::string repr() const override {
    const NestingGuard guard;
    return cat("<Namespace ", attributes.repr(), ">");
  }
  std::optional<Value> attribute(std::string_view name) override {
    const Value* found = attributes.as_dict().find(name);
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }

  Value attributes;
};

class Cycler final : public WithMethods<Cycler> {
 public:
  explicit Cycler(std::span<const Value> items) : items_(items.begin(), items.end()) {
    if (items.empty()) throw Error("cycler() needs at least one item");
  }

  static std::span<const Method<Cycler>> methods() {
    static constexpr Method<Cycler> kMethods[] = {
        {"next",
         [](Cycler& self, const Args& args) {
           args.allow("next", {});
           return self.items_[std::exchange(self.position_, (self.position_ + 1) % self.items_.size())];
         }},
        {"reset",
         [](Cycler& self, const Args& args) {
           args.allow("reset", {});
           self.position_ = 0;
           return Value();
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "Cycler"; }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "current") return items_[position_];
    if (name == "pos") return position_;
    return name == "items" ? std::optional(Value::tuple(items_)) : std::nullopt;
  }

 private:
  List items_;
  size_t position_ = 0;
};

Value range(const Args& args) {
  const std::span<const Value> bounds = args.positional;
  if (bounds.empty() || bounds.size() > 3 || !args.keywords.empty())
    throw Error("range() takes one to three positional arguments");
  if (bounds.size() == 1) return make_range(0, bounds[0].as_int(), 1);
  return make_range(bounds[0].as_int(), bounds[1].as_int(), bounds.size() == 3 ? bounds[2].as_int() : 1);
}

Value dict(const Args& args) {
  Value result = Value::dict();
  try_method(result, "update", args);
  return result;
}

Value cycler(const Args& args) {
  Args{{}, args.keywords}.allow("cycler", {});
  return make_object<Cycler>(args.positional);
}

Value joiner(const Args& args) {
  args.allow("joiner", {"sep"});
  return make_function("joiner",
                       [separator = args.optional(0, "sep", ", "), used = false](const Args& none) mutable {
                         none.allow("joiner", {});
                         return std::exchange(used, true) ? separator : "";
                       });
}

std::string filler_paragraph(size_t words) {
  static const Strings vocabulary = split(
      "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et "
      "dolore magna aliqua",
      ' ');
  std::string out;
  for (size_t index = 0; index < words; ++index) {
    const std::string& word = vocabulary[random_below(vocabulary.size())];
    const bool opens = index == 0 || (index % 12 == 0 && index + 1 < words);
    append(out,
           index == 0 ? ""
           : opens    ? ". "
                      : " ",
           opens ? to_upper(word.substr(0, 1)) : word.substr(0, 1), word.substr(1));
  }
  return out + '.';
}

Value lipsum(const Args& args) {
  args.allow("lipsum", {"n", "html", "min", "max"});
  const int64_t count = args.optional(0, "n", 5).as_int();
  const bool html = args.optional(1, "html", true).truthy();
  const int64_t fewest = args.optional(2, "min", 20).as_int();
  const int64_t most = args.optional(3, "max", 100).as_int();
  if (count < 0 || fewest < 0 || most <= fewest) throw Error("lipsum() needs n >= 0 and 0 <= min < max");
  check_item_count(static_cast<size_t>(count), static_cast<size_t>(most));
  Strings paragraphs;
  for (int64_t i = 0; i < count; ++i) {
    const std::string text =
        filler_paragraph(static_cast<size_t>(fewest) + random_below(static_cast<size_t>(most - fewest)));
    paragraphs.push_back(html ? cat("<p>", text, "</p>") : text);
  }
  return html ? as_markup(join(paragraphs, "\n")) : join(paragraphs, "\n\n");
}

}  // namespace

std::optional<Value> find_builtin_global(std::string_view name) {
  static const Value globals = [] {
    Dict functions;
    const auto add = [&functions](std::string_view key, Value (*body)(const Args&)) {
      functions.set(key, make_function(key, body).make_immortal());
    };
    add("range", range);
    add("dict", dict);
    add("namespace", [](const Args& args) { return make_object<Namespace>(dict(args)); });
    add("cycler", cycler);
    add("joiner", joiner);
    add("lipsum", lipsum);
    return Value(std::move(functions)).make_immortal();
  }();
  const Value* found = globals.as_dict().find(name);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

void assign_attribute(const Value& subject, const Name& name, const Value& value) {
  if (tag_of(subject) != Tag::kNamespace) throw Error("cannot assign attribute on non-namespace object");
  static_cast<Namespace&>(subject.as_object()).attributes.as_dict().put(name.value, value);
}

size_t random_below(size_t limit) {
  size_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0) throw Error("The system has no random numbers to give");
  return bits % limit;
}

}  // namespace plait::jinja
