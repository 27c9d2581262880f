#pragma once

#include <memory>
#include <vector>

#include "base/source.h"
#include "jinja/syntax/name.h"

namespace plait::jinja {

// The comments give the operands, then the top of the stack before and after.
enum class Op : uint8_t {
  kText,          // at: offset; a: size; mode: PrintMode
  kPrint,         // at, a: the span of its `{{ }}`; mode: PrintMode.  value ->
  kCaptureBegin,  // -> mark
  kCaptureEnd,    // mark -> text

  kConstant,        // a: constant
  kUnset,           // -> what a slot holds before it is assigned
  kLoad,            // a: slot; count: functions outward; b: name; mode: Origin
  kStore,           // a: slot
  kAlias,           // a: slot to fill; b: slot to copy; count: functions outward
  kClear,           // a: slot
  kStoreAttribute,  // b: name.  value, namespace ->
  kUnpack,          // a: count.  sequence -> items, the first on top
  kPop,

  kList,       // a: count
  kTuple,      // a: count
  kDict,       // a: count of keys and values
  kAttribute,  // b: name
  kItem,
  kSlice,
  kArithmetic,  // mode: Operator
  kNegate,
  kPositive,
  kNot,
  kConcat,        // a: count
  kCompare,       // mode: Comparison
  kCompareChain,  // left, right -> right; or false, with a jump to a
  kInConstant,    // b: constant; mode: Comparison

  // a: positional arguments; count: keywords; mode: Spread; b: name.
  // subject, positional..., (name, value)..., *, ** -> result
  kCall,
  kCallMethod,
  kFilter,
  kTest,
  kClosure,  // a: function

  // a: where to go.
  kJump,
  kJumpIfFalse,
  kJumpIfTrue,
  kJumpIfSet,  // b: slot
  kAnd,        // Keeps the value if it jumps.
  kOr,

  kLoopBegin,   // mode: whether it is recursive.  iterable, filter or None -> loop
  kLoopNext,    // b: the slot of `loop`.  loop -> loop, item; or a jump to a at the end
  kLoopRepeat,  // Notes that a pass reached its end, and jumps to a.
  kLoopEnd,     // loop ->; jumps to a if any pass reached its end

  kFail,  // a: constant with the message
  kReturnText,
  kReturnValue,
};

// What reading an unassigned slot gives.
enum class Origin : uint8_t { kLocal, kParameter, kGlobal, kPrintedGlobal };

struct PrintMode {
  static constexpr uint8_t kOutermost =
      1;  // Straight to the template's output, not to a macro's or a capture.
  static constexpr uint8_t kConstant = 2;  // Jinja would have turned it to text as it compiled.
  static constexpr uint8_t kOnlyText = 4;  // The result of a call or filter block.
};

struct Spread {
  static constexpr uint8_t kPositional = 1;
  static constexpr uint8_t kKeywords = 2;
};

struct Instruction {
  Op op;
  uint8_t mode = 0;
  uint16_t count = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t at = 0;  // Offset in the file.
};

// A template's top level, a macro, a call block's body, a loop's filter or a recursive loop.
struct Function {
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  const Name* name = nullptr;           // Of a macro.
  std::vector<const Name*> parameters;  // They have the first slots.
  std::vector<Instruction> code;
  uint32_t slot_count = 0;
  uint32_t stack_size = 0;
  uint32_t caller_slot = kNoSlot;
  uint32_t kwargs_slot = kNoSlot;
  uint32_t varargs_slot = kNoSlot;
  bool uses_caller = false;   // Also where `caller` is one of the parameters.
  bool has_closures = false;  // Then its slots are on the heap.
};

struct Program : std::enable_shared_from_this<Program> {
  SourceRef file;
  std::vector<Function> functions;  // Inner ones come first.
  List constants;
  std::vector<const Name*> names;

  const Function& main() const { return functions.back(); }
};

}  // namespace plait::jinja
