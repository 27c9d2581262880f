#include "load/sqlmesh/audits.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/path.h"
#include "context/sqlmesh/macro_scope.h"
#include "load/sqlmesh/project.h"
#include "load/sqlmesh/properties.h"
#include "load/sqlmesh/table_index.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

using sqlmesh::AuditCall;
using sqlmesh::Statement;
using Audits = StringMap<AuditDefinition>;

constexpr std::string_view kNonBlocking = "_non_blocking";
constexpr size_t kHashLength = 10;

void read_audit_file(const SourceRef& file, const std::string& path, const sql::Dialect& dialect,
                     Audits& audits) {
  const std::vector<Statement> statements = sqlmesh::split_statements(file, dialect);
  for (size_t at = 0; at < statements.size(); ++at) {
    AuditDefinition audit = read_audit(statements, at, path);
    const auto [known, is_new] = audits.emplace(audit.name, audit);
    if (!is_new)
      throw Error(ErrorKind::kParsing,
                  cat("Two audits are named '", audit.name, "'. The other is at ",
                      known->second.location.describe(), '.'),
                  audit.location);
  }
}

const Audits& built_in_audits() {
  static const Audits kAudits = [] {
    Audits audits;
    const auto file = std::ranges::find(embedded_files(), "macros/sqlmesh/audits.sql", &EmbeddedFile::path);
    read_audit_file(make_source("<built-in>/audits.sql", std::string(file->text)), "",
                    *sql::find_dialect("postgres"), audits);
    return audits;
  }();
  return kAudits;
}

Audits read_project_audits(Loading& loading, const Project& project) {
  Audits audits;
  for (const std::string& name : list_files_below(join_path(project.root, "audits"))) {
    const std::string path = join_path("audits", name);
    if (!name.ends_with(".sql") || is_ignored_by_sqlmesh(project, path)) continue;
    const auto read = [&] {
      const SourceRef file =
          read_source(join_path(project.root, path), join_path(project.shown_prefix, path));
      if (is_sqlmesh_project(project) || sqlmesh::starts_with_block(file->text, "audit"))
        read_audit_file(file, path, read_dialect(loading, project), audits);
    };
    loading.attempt(read, [] { return Location(); });
  }
  return audits;
}

// An argument of the `audits` config is SQL, and a list is a list of it.
std::string argument_sql(const Value& value) {
  if (!value.is_sequence()) return value.is_none() ? "NULL" : value.str();
  Strings items;
  for (const Value& item : value.items()) items.push_back(argument_sql(item));
  return cat('(', join(items, ", "), ')');
}

// "not_null(columns := id)", {not_null: {columns: [id]}} or {name: not_null, columns: [id]}.
std::vector<AuditCall> read_configured_audits(const Loading& loading, const Node& node) {
  const Value& written = node.config["audits"];
  std::vector<AuditCall> calls;
  for (const Value& entry : written.is_sequence() ? written.items() : std::span(&written, 1)) {
    if (entry.is_string()) {
      const SourceRef text = make_source(cat(node.original_file_path, " (audits)"), entry.str());
      const sqlmesh::Fragment tokens =
          sqlmesh::lex(SourceSlice::whole(text), written_dialect(loading.adapter, node));
      for (const sqlmesh::Tokens call : sqlmesh::split_at(tokens, ","))
        calls.push_back(sqlmesh::read_audit_call(call, text));
      continue;
    }
    Dict arguments = entry.entries();
    Value name = arguments.take("name");
    if (name.is_none() && arguments.size() == 1) {
      name = arguments.begin()->key;
      arguments = Dict(arguments.begin()->value.entries());
    }
    if (!name.is_string())
      throw Error(ErrorKind::kParsing,
                  cat("An audit is a name, perhaps with arguments; got ", entry.repr(), '.'));
    AuditCall& call = calls.emplace_back(AuditCall{to_lower(name.str())});
    for (const auto& [key, value] : arguments)
      call.arguments.emplace_back(to_lower(key.str()), argument_sql(value));
  }
  for (AuditCall& call : calls) call.location = node.location;
  return calls;
}

class AuditTests {
 public:
  AuditTests(Loading& loading, const Project& project)
      : loading_(loading), project_(project), audits_(read_project_audits(loading, project)) {}

  void add_standalone(std::vector<Draft>& made) const {
    for (const auto& [name, audit] : audits_) {
      if (audit.standalone)
        loading_.attempt(
            [&, &audit = audit] {
              made.push_back(make_test(audit, {audit.name, {}, audit.location}, nullptr));
            },
            [] { return Location(); });
    }
  }

  void add_for(const Draft& model, std::vector<Draft>& made) const {
    std::vector<AuditCall> calls = model.sqlmesh ? model.sqlmesh->audits : std::vector<AuditCall>();
    if (model.node.config["audits"].truthy()) {
      for (AuditCall& call : read_configured_audits(loading_, model.node)) calls.push_back(std::move(call));
    }
    // One that stands in the model's file runs even if it is not listed.
    for (const AuditDefinition& own : model.sqlmesh
                                          ? std::span<const AuditDefinition>(model.sqlmesh->own_audits)
                                          : std::span<const AuditDefinition>()) {
      if (std::ranges::count(calls, own.name, &AuditCall::name) == 0)
        calls.push_back({own.name, {}, own.location});
    }
    for (const AuditCall& call : calls) {
      const auto add = [&] {
        Draft test = make_test(find(call, model), call, &model);
        const auto is_same = [&](const Draft& other) { return other.node.unique_id == test.node.unique_id; };
        if (std::ranges::none_of(made, is_same)) made.push_back(std::move(test));
      };
      loading_.attempt(add, [&] { return call.location; });
    }
  }

 private:
  const AuditDefinition& find(const AuditCall& call, const Draft& model) const {
    if (model.sqlmesh) {
      const auto own = std::ranges::find(model.sqlmesh->own_audits, call.name, &AuditDefinition::name);
      if (own != model.sqlmesh->own_audits.end()) return *own;
    }
    if (const auto shared = audits_.find(call.name); shared != audits_.end()) return shared->second;
    const Audits& built_in = built_in_audits();
    const auto found = built_in.find(call.name.substr(
        0, call.name.size() - (call.name.ends_with(kNonBlocking) ? kNonBlocking.size() : 0)));
    if (found != built_in.end()) return found->second;
    Strings names;
    for (const Audits* known : {&audits_, &built_in}) {
      for (const auto& entry : *known) names.push_back(entry.first);
    }
    throw Error(ErrorKind::kParsing,
                cat("There is no audit named '", call.name, "'.", did_you_mean(call.name, names)),
                call.location);
  }

  Draft make_test(const AuditDefinition& audit, const AuditCall& call, const Draft* subject) const {
    const Node* model = subject != nullptr ? &subject->node : nullptr;
    const bool is_built_in = audit.original_file_path.empty();
    const Value& of_model = model != nullptr ? model->config["sqlmesh"] : Value();
    Dict variables = merged(of_model["variables"], Dict(audit.defaults)).entries();
    std::string signature = call.name;
    for (const auto& [name, sql] : call.arguments) {
      variables.set(name, sql);
      append(signature, ' ', name, '=', sql);
    }
    const Value chosen = variables.take("blocking");
    const bool blocks = !chosen.is_none()
                            ? equals_ignoring_case(chosen.str(), "true")
                            : audit.blocking && !(is_built_in && call.name.ends_with(kNonBlocking));

    const std::string name =
        model != nullptr ? cat(call.name, '_', replace_all(model->name, ".", "_")) : call.name;
    const std::string hash =
        md5_hex(cat(signature, model != nullptr ? model->unique_id : "")).substr(0, kHashLength);
    const std::string& path = is_built_in ? model->original_file_path : audit.original_file_path;
    Draft draft{start_node(loading_, ResourceType::kTest, project_, name, cat(name, '_', hash, ".sql"), path,
                           {project_.name, name})};
    Node& node = draft.node;
    append(node.unique_id, '.', hash);
    node.code = audit.query;
    node.location = call.location;
    node.checksum = sha256_hex(audit.query.text());
    std::string dialect = audit.dialect;
    if (dialect.empty())
      dialect = is_built_in || audit.query.file == model_file(model) ? of_model["dialect"].string_or()
                                                                     : read_dialect(loading_, project_).name;
    const Value settings = Value::dict({{"dialect", dialect},
                                        {"variables", std::move(variables)},
                                        {"definitions", audit.definitions},
                                        {"jinja", audit.is_jinja}});
    node.config_call_dict =
        Value::dict({{"sqlmesh", settings},
                     {"severity", blocks ? "error" : "warn"},
                     {"enabled", !audit.skipped && (model == nullptr || model->enabled())},
                     {"alias", cat(name, '_', hash)}});
    draft.sqlmesh = std::make_shared<SqlmeshFacts>();
    if (model != nullptr) {
      settings.as_dict().set("audited", model->unique_id);
      add_reference(node, *model, call.location);
    }
    settle_config(loading_, draft, {}, YamlPlace::at(node.location));
    try {
      if (node.enabled()) list_tables(loading_, draft, audit.query, audit.is_jinja);
    } catch (Error& error) {
      if (is_built_in)
        error = Error(ErrorKind::kParsing,
                      cat("In the audit ", call.name, ": ", error.what(), " Give it as an argument."),
                      call.location);
      throw;
    }
    return draft;
  }

  static SourceRef model_file(const Node* model) { return model != nullptr ? model->location.file : nullptr; }

  Loading& loading_;
  const Project& project_;
  const Audits audits_;
};

bool has_audits(const Draft& draft) { return draft.sqlmesh || draft.node.config["audits"].truthy(); }

}  // namespace

AuditDefinition read_audit(const std::vector<Statement>& statements, size_t& at,
                           const std::string& original_file_path) {
  const Statement& block = statements[at];
  AuditDefinition audit{.original_file_path = original_file_path, .location = block.location()};
  const auto fail = [&](std::string message) {
    throw Error(ErrorKind::kParsing, std::move(message), audit.location);
  };
  if (block.role != Statement::Role::kAudit) fail("An audit starts with AUDIT (name ...);");
  std::optional<bool> blocking;
  for (const sqlmesh::Property& property :
       sqlmesh::read_properties(sqlmesh::Tokens(block.tokens).subspan(1), block.slice.file)) {
    const std::string text = to_lower(sqlmesh::content_of(property.value));
    if (property.name == "name") {
      audit.name = text;
    } else if (property.name == "dialect") {
      if (sql::find_dialect(text) == nullptr) property.fail(cat("is ", text, ", which plait does not know"));
      audit.dialect = text;
    } else if (property.name == "blocking") {
      blocking = read_flag(property);
    } else if (property.name == "skip" || property.name == "standalone") {
      (property.name == "skip" ? audit.skipped : audit.standalone) = read_flag(property);
    } else if (property.name == "defaults") {
      for (const sqlmesh::Property& given : sqlmesh::read_properties(property.value, block.slice.file, true))
        audit.defaults.set(given.name, sqlmesh::print_plainly(given.value));
    } else if (!includes(
                   {"description", "owner", "tags", "stamp", "formatting", "cron", "start", "depends_on"},
                   property.name)) {
      property.fail("is no property of an audit that plait supports");
    }
  }
  if (audit.name.empty()) fail("This audit needs a name.");
  if (audit.standalone && blocking.value_or(false)) fail("A standalone audit cannot be blocking.");
  audit.blocking = blocking.value_or(!audit.standalone);
  for (++at; at < statements.size() && statements[at].role == Statement::Role::kDefinition; ++at)
    audit.definitions.push_back(sqlmesh::print_plainly(statements[at].tokens));
  if (at == statements.size() || statements[at].role != Statement::Role::kQuery)
    fail(cat("A SELECT query must follow the audit ", audit.name, '.'));
  audit.query = statements[at].slice;
  audit.is_jinja = statements[at].is_jinja;
  return audit;
}

std::vector<Draft> make_audit_tests(Loading& loading, const std::vector<Draft*>& drafts) {
  std::vector<Draft> tests;
  for (const Project& project : loading.configuration.projects) {
    std::vector<const Draft*> models;
    std::ranges::copy_if(drafts, std::back_inserter(models), [&](const Draft* draft) {
      const Node& node = draft->node;
      return (node.is_refable() || node.type == ResourceType::kSource) && has_audits(*draft) &&
             node.package_name == project.name;
    });
    if (models.empty()) continue;
    const AuditTests audits(loading, project);
    std::vector<std::vector<Draft>> made(models.size() + 1);
    parallel_for(models.size(), [&](size_t i) {
      loading.attempt([&] { audits.add_for(*models[i], made[i]); }, [&] { return models[i]->node.location; });
    });
    audits.add_standalone(made.back());
    for (std::vector<Draft>& some : made) std::ranges::move(some, std::back_inserter(tests));
  }
  return tests;
}

}  // namespace plait
