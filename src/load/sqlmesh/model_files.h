#pragma once

#include "load/nodes/draft.h"
#include "load/project/file_list.h"
#include "sqlmesh/model_file.h"

namespace plait {

// An AUDIT (...) with its query.
struct AuditDefinition {
  std::string name;
  std::string dialect;  // Empty: that of the model.
  std::string original_file_path;
  bool blocking = true;
  bool skipped = false;
  bool standalone = false;
  Dict defaults;
  Strings definitions;
  SourceSlice query;
  bool is_jinja = false;
  Location location;
};

// What a draft of SQLMesh's needs of the other files.
struct SqlmeshFacts {
  Strings name;
  std::vector<std::pair<Strings, Location>> tables;        // That its query reads.
  std::vector<std::pair<Strings, Location>> other_tables;  // That its statements read, or `depends_on` lists.
  std::vector<sqlmesh::AuditCall> audits;
  std::vector<AuditDefinition> own_audits;
  Dict casts;  // The type of each column of its query, if all are cast.
};

// Whether the file is for read_sqlmesh_model. `text` is its content.
bool is_sqlmesh_model(const ProjectFile& file, std::string_view text);
// A draft for each blueprint. Throws an Error for a mistake, and for Python.
std::vector<Draft> read_sqlmesh_model(Loading& loading, const ProjectFile& file, const SourceRef& source);

// The project's default dialect, unless the property names another.
const sql::Dialect& read_dialect(const Loading& loading, const Project& project,
                                 const std::vector<sqlmesh::Property>& properties = {});

// Gives the draft the identity of the table `name`, and the config that all of SQLMesh's nodes have.
void name_after_table(Loading& loading, Node& node, const Strings& name);
void set_described_columns(Node& node, const Dict& types, const Dict& descriptions);
// Adds the tables that the statement reads.
void list_tables(Loading& loading, Draft& draft, const SourceSlice& code, bool is_jinja);

}  // namespace plait
