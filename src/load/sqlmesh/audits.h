#pragma once

#include "load/sqlmesh/model_files.h"

namespace plait {

// The audit that starts at `at`, which is moved to its query.
AuditDefinition read_audit(const std::vector<sqlmesh::Statement>& statements, size_t& at,
                           const std::string& original_file_path);

// A data test for each audit of these drafts, whether MODEL (...) or the `audits` config names it, and for
// each standalone one.
std::vector<Draft> make_audit_tests(Loading& loading, const std::vector<Draft*>& drafts);

}  // namespace plait
