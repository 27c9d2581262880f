#include "load/nodes/macro_files.h"

#include <algorithm>

#include "base/embedded.h"
#include "context/node_context.h"
#include "jinja/blocks.h"
#include "load/nodes/whitespace.h"

namespace plait {
namespace {

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_quote(char c) { return c == '\'' || c == '"'; }

// Enough of Jinja's lexer to see names, strings and brackets, for text that is not compiled yet.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  // A dotted name, a string with its quotes, or one other character. Empty at the end.
  std::string_view next() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) rest_.remove_prefix(1);
    size_t size = 1;
    if (rest_.empty()) return {};
    if (is_word(rest_[0])) {
      while (size < rest_.size() && (is_word(rest_[size]) || rest_[size] == '.')) ++size;
    } else if (is_quote(rest_[0])) {
      while (size < rest_.size() && rest_[size] != rest_[0]) size += rest_[size] == '\\' ? 2 : 1;
      ++size;
    }
    const std::string_view word = rest_.substr(0, size);
    rest_.remove_prefix(word.size());
    return word;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

std::string_view unquoted(std::string_view word) {
  return word.size() >= 2 && is_quote(word[0]) ? word.substr(1, word.size() - 2) : std::string_view();
}

Strings parameter_names(std::string_view signature) {
  Strings names;
  Words words(signature);
  int depth = 0;
  std::string_view previous;
  for (std::string_view word = words.next(); !word.empty(); previous = word, word = words.next()) {
    if (depth == 1 && is_word(word[0]) && (previous == "(" || previous == ",")) names.emplace_back(word);
    if (word == "(" || word == "[" || word == "{") ++depth;
    if (word == ")" || word == "]" || word == "}") --depth;
  }
  return names;
}

void read_materialization_tag(const jinja::Block& block, MacroNode& macro) {
  std::string_view adapter = "default";
  std::string_view keyword;
  Words words(block.rest);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (is_word(word[0])) keyword = word;
    if (is_quote(word[0]) && keyword == "adapter") adapter = unquoted(word);
    if (is_quote(word[0]) && keyword == "supported_languages")
      macro.supported_languages.emplace_back(unquoted(word));
  }
  if (macro.supported_languages.empty()) macro.supported_languages = {"sql"};
  macro.parameters = {"supported_languages"};
  macro.name = cat("materialization_", block.name, "_", adapter);
}

MacroNode make_macro(const jinja::Block& block, std::string_view package, std::string_view path) {
  MacroNode macro;
  if (block.tag == "materialization") {
    read_materialization_tag(block, macro);
  } else {
    macro.name = cat(block.tag == "macro" ? "" : "test_", block.name);
    macro.parameters = parameter_names(block.rest);
  }
  macro.unique_id = cat("macro.", package, ".", macro.name);
  macro.package_name = package;
  macro.original_file_path = path;
  macro.code = block.whole;
  const std::string_view file = block.whole.file->text;
  macro.code.begin =
      std::max(macro.code.begin, static_cast<uint32_t>(strip_python_space(file).data() - file.data()));
  return macro;
}

std::vector<jinja::Block> scan_macros(const SourceRef& source) {
  return jinja::scan_blocks(source, {"macro", "materialization", "test", "data_test"});
}

class NoGlobals final : public jinja::Globals {
 public:
  std::optional<Value> lookup(const Value& /*name*/) override { return std::nullopt; }
};

DocBlock make_doc(const jinja::Block& block, std::string_view package, std::string_view path,
                  std::string_view original_file_path) {
  NoGlobals globals;
  std::string contents(block.body.text());
  if (jinja::has_markup(contents)) contents = jinja::render(*jinja::compile(block.body), globals);
  return {cat("doc.", package, ".", block.name),
          std::string(block.name),
          std::string(package),
          std::string(path),
          std::string(original_file_path),
          std::string(strip_python_space(contents))};
}

void add_call(MacroNode& caller, const MacroNode* callee) {
  if (callee != nullptr && std::ranges::find(caller.calls, callee->id) == caller.calls.end())
    caller.calls.push_back(callee->id);
}

void add_call_by_name(const Services& services, MacroNode& caller, std::string_view name) {
  static const StringSet kNeverMacros{"config", "env_var", "log", "print", "ref", "return", "source", "var"};
  const size_t dot = name.find('.');
  if (dot != std::string_view::npos) {
    if (name.starts_with("adapter.") || name.rfind('.') != dot) return;
    const MacroNode* in_package = services.manifest().macros.find(name.substr(0, dot), name.substr(dot + 1));
    add_call(caller, in_package != nullptr ? in_package : find_macro(services, name.substr(dot + 1)));
  } else if (name != caller.name && !kNeverMacros.contains(name)) {
    const MacroNode* own = services.manifest().macros.find(caller.package_name, name);
    add_call(caller, own != nullptr ? own : find_macro(services, name));
  }
}

void add_dispatch(const Services& services, MacroNode& caller, Words& words) {
  Strings literals;
  for (std::string_view word = words.next(); !word.empty() && word != ")"; word = words.next()) {
    if (is_quote(word[0])) literals.emplace_back(unquoted(word));
  }
  if (literals.empty()) return;
  add_call_by_name(services, caller, literals[0]);
  add_call(caller, resolve_dispatch(services, literals[0], literals.size() > 1 ? literals[1] : "",
                                    caller.package_name));
}

// Returns the text after the tag that `text` is inside.
std::string_view find_calls_in_tag(const Services& services, MacroNode& macro, std::string_view text) {
  Words words(text);
  std::string_view previous;
  for (std::string_view word = words.next(); !word.empty(); previous = word, word = words.next()) {
    if ((word == "}" || word == "%") && words.rest().starts_with('}')) break;
    if (word == "|") words.next();  // A filter is no macro, whatever its name.
    if (word != "(" || previous.empty() || !is_word(previous[0])) continue;
    if (previous == "adapter.dispatch") {
      add_dispatch(services, macro, words);
    } else {
      add_call_by_name(services, macro, previous);
    }
  }
  return words.rest();
}

}  // namespace

std::vector<MacroNode> read_macro_file(Loading& loading, const ProjectFile& file) {
  std::vector<MacroNode> macros;
  for (const jinja::Block& block : scan_macros(file.read())) {
    if (file.role == FileRole::kGenericTests && !block.tag.ends_with("test")) continue;
    MacroNode& macro = macros.emplace_back(make_macro(block, file.project->name, file.original_file_path));
    if (file.role == FileRole::kGenericTests) macro.parameters.clear();  // dbt lists none for these.
    if (file.project != &loading.configuration.root()) continue;
    loading.attempt([&] { jinja::Macro(macro.name, macro.code, 0).parameter_names(); },
                    [&] { return macro.code.location(); });
  }
  return macros;
}

std::vector<DocBlock> read_docs_file(Loading& loading, const ProjectFile& file) {
  std::vector<DocBlock> docs;
  for (const jinja::Block& block : jinja::scan_blocks(file.read(), {"docs"})) {
    loading.attempt(
        [&] { docs.push_back(make_doc(block, file.project->name, file.path, file.original_file_path)); },
        [&] { return block.whole.location(); });
  }
  return docs;
}

void add_built_ins(Loading& loading) {
  Manifest& manifest = loading.manifest;
  constexpr std::string_view kLocalPrefix = "local__";
  if (loading.configuration.options.flags["local"].truthy()) {
    manifest.macros.built_in_packages.emplace_back("dbt_local");
    if (loading.adapter.type() != "duckdb") manifest.macros.built_in_packages.emplace_back("dbt_translated");
  }
  for (const std::string& type : loading.adapter.type_names())
    manifest.macros.built_in_packages.push_back(cat("dbt_", type));
  manifest.macros.built_in_packages.emplace_back("dbt");
  for (const std::string& package : manifest.macros.built_in_packages) {
    const std::string folder = cat("macros/", package, "/");
    for (const EmbeddedFile& file : embedded_files()) {
      if (!file.path.starts_with(folder)) continue;
      const std::string_view name = file.path.substr(folder.size());
      const SourceRef source = make_source(cat("<built-in>/", package, "/", name), std::string(file.text));
      if (name.ends_with(".md")) {
        for (const jinja::Block& block : jinja::scan_blocks(source, {"docs"})) {
          manifest.docs.push_back(make_doc(block, package, name, cat("docs/", name)));
        }
        continue;
      }
      for (const jinja::Block& block : scan_macros(source)) {
        MacroNode& macro = manifest.macros.all.emplace_back(make_macro(block, package, cat("macros/", name)));
        macro.built_in = true;
        if (!macro.name.starts_with(kLocalPrefix)) continue;
        macro.name = cat(loading.adapter.type(), "__", macro.name.substr(kLocalPrefix.size()));
        macro.unique_id = cat("macro.", package, ".", macro.name);
      }
    }
  }
}

void index_macros(Loading& loading) {
  MacroIndex& index = loading.manifest.macros;
  for (MacroId id = 0; id < index.all.size(); ++id) {
    MacroNode& macro = index.all[id];
    macro.id = id;
    const auto [known, is_new] = index.by_package[macro.package_name].emplace(macro.name, id);
    if (is_new) continue;
    loading.fail(cat("The package '", macro.package_name, "' has two macros named '", macro.name,
                     "'. The other is at ", index.all[known->second].code.location().describe(), "."),
                 macro.code.location());
  }
}

void index_docs(Loading& loading) {
  std::unordered_map<std::string_view, const DocBlock*> seen;
  for (const DocBlock& doc : loading.manifest.docs) {
    const auto [known, is_new] = seen.emplace(doc.unique_id, &doc);
    if (is_new) continue;
    loading.fail(cat("Two docs blocks are named '", doc.name, "'. The other is in ",
                     known->second->original_file_path, "."),
                 {make_source(doc.original_file_path, "")});
  }
  loading.manifest.index_docs();
}

void find_macro_calls(const Services& services, MacroNode& macro) {
  std::string_view text = macro.code.text();
  // The name before the parameters is no call.
  const size_t parameters = text.find('(');
  if (parameters < text.find("%}")) text = find_calls_in_tag(services, macro, text.substr(parameters));
  for (size_t brace = text.find('{'); brace != std::string_view::npos; brace = text.find('{')) {
    text.remove_prefix(brace + 1);
    if (text.starts_with('#')) {
      text.remove_prefix(std::min(text.find("#}"), text.size()));
    } else if (text.starts_with('{') || text.starts_with('%')) {
      text = find_calls_in_tag(services, macro, text.substr(1));
    }
  }
}

}  // namespace plait
