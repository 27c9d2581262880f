#include "jinja/template.h"

#include <algorithm>

#include "jinja/compiler/compiler.h"
#include "jinja/syntax/as_written.h"
#include "jinja/syntax/parser.h"
#include "jinja/vm/macro.h"
#include "jinja/vm/native.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

class SourceMapWriter final : public OutputWatcher {
 public:
  SourceMapWriter(SourceMap& map, const Program& program, size_t output_start)
      : map_(map), output_start_(output_start) {
    map.file = program.file;
    map.pieces.clear();
  }

  void wrote(const Instruction& instruction, const Value* value, size_t begin) override {
    const auto output_begin = static_cast<uint32_t>(begin - output_start_);
    // One that wrote nothing has no byte to answer for.
    if (!map_.pieces.empty() && map_.pieces.back().output_begin == output_begin) map_.pieces.pop_back();
    map_.pieces.push_back({output_begin, instruction.at, instruction.at + instruction.a, value == nullptr});
  }

 private:
  SourceMap& map_;
  size_t output_start_;
};

Value run_main(const RenderScope& scope, const Program& program, bool native, OutputWatcher* watcher) {
  Value result;
  execute(scope.runtime(), {program, program.main(), Value(), native, watcher}, {}, result);
  return result;
}

}  // namespace

ProgramRef compile(const SourceSlice& source) {
  return compile_program(source, parse(source, SourceForm::kTemplate));
}

ProgramRef compile(std::string_view text, std::string_view shown_name) {
  return compile(SourceSlice::whole(make_source(std::string(shown_name), std::string(text))));
}

ProgramRef compile_expression(const SourceSlice& source) {
  return compile_program(source, parse(source, SourceForm::kExpression));
}

ProgramRef compile(const SourceSlice& source, std::string_view function, Value& keywords_as_written) {
  Tree tree = parse(source, SourceForm::kTemplate);
  keywords_as_written = jinja::keywords_as_written(tree, intern_name(function));
  return compile_program(source, std::move(tree));
}

bool has_markup(std::string_view text) { return find_markup(text, 0) < text.size(); }

Location SourceMap::locate(size_t output_offset) const {
  const auto after = std::ranges::upper_bound(pieces, output_offset, {}, &Piece::output_begin);
  if (after == pieces.begin()) return {file};
  const Piece& piece = *(after - 1);
  if (!piece.verbatim) return {file, piece.source_begin, piece.source_end - piece.source_begin};
  return {file,
          static_cast<uint32_t>(
              std::min<size_t>(piece.source_begin + output_offset - piece.output_begin, piece.source_end)),
          0};
}

std::string render(const Program& program, Globals& globals, SourceMap* map) {
  const RenderScope scope(globals);
  std::optional<SourceMapWriter> writer;
  if (map != nullptr) writer.emplace(*map, program, scope.runtime().output.size());
  run_main(scope, program, false, writer ? &*writer : nullptr);
  return std::string(scope.output());
}

Value render_native(const Program& program, Globals& globals) {
  const RenderScope scope(globals);
  NativeResult result;
  run_main(scope, program, true, &result);
  try {
    return result.finish(scope.output());
  } catch (Error& error) {
    error.diagnostic().location = {program.file, program.main().code.front().at, 0};
    throw;
  }
}

Value evaluate(const Program& expression, Globals& globals) {
  return run_main(RenderScope(globals), expression, false, nullptr);
}

Macro::Macro(std::string name, SourceSlice block, uint32_t id)
    : object_(std::make_unique<ProjectMacro>(std::move(name), std::move(block), id)) {}
Macro::Macro(Macro&&) noexcept = default;
Macro::~Macro() = default;

Value Macro::value() const { return Value(object_.get()); }

std::vector<std::string> Macro::parameter_names() const {
  return parse_macro_parameters(static_cast<const ProjectMacro&>(*object_).block());
}

std::optional<uint32_t> macro_id(const Object& callee) {
  if (typeid(callee) != typeid(ProjectMacro)) return std::nullopt;
  return static_cast<const ProjectMacro&>(callee).id();
}

Value call(const Value& callee, const Args& args, Globals& globals) {
  const RenderScope scope(globals);
  return plait::call(callee, args);
}

Globals* current_globals() { return Runtime::current().globals; }

Location current_location() {
  const Frame* frame = Runtime::current().frame;
  if (frame == nullptr) return {};
  while (frame->caller != nullptr) frame = frame->caller;
  return frame->location();
}

}  // namespace plait::jinja
