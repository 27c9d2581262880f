// submit_python_job(), which `statement` calls for a Python model.

#include <algorithm>

#include "adapter/session.h"
#include "base/path.h"
#include "context/names/names.h"

namespace plait {
namespace {

Location line_of(const SourceRef& file, int64_t line) {
  size_t start = 0;
  while (--line > 0 && file->text.find('\n', start) != std::string::npos)
    start = file->text.find('\n', start) + 1;
  const size_t first_character = std::min(file->text.find_first_not_of(" \t", start), file->text.size());
  return {file, static_cast<uint32_t>(first_character), 0};
}

Value submit_python_job(RenderContext& context, const Args& args) {
  const Node* node = context.subject().node;
  if (!context.executes() || node == nullptr || !node->is_python) {
    throw Error(ErrorKind::kRuntime,
                "submit_python_job is not intended to be called here: it runs a Python model.");
  }
  // With the lines that came before the code in its file, Python's line numbers are the file's own.
  const std::string code = cat(std::string(node->code.location().position().line - 1, '\n'),
                               trim(args.required(1, "compiled_code").str()), '\n');
  const std::string path =
      join_path(context.configuration().find_project(node->package_name)->root, node->original_file_path);

  const GraphLockPause pause;
  const std::optional<PythonFailure> failure =
      context.services().adapter().run_python(*context.subject().options.session, {node->name, code, path});
  if (!failure) return Response{.message = "OK"}.to_value();
  throw Error(ErrorKind::kRuntime, cat("Python model failed:\n", failure->traceback),
              failure->line ? line_of(node->code.file, *failure->line) : node->location);
}

}  // namespace

void add_python_names(NameTable& table) { table.function("submit_python_job", kInMacros, submit_python_job); }

}  // namespace plait
