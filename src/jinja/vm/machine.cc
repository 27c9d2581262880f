#include "jinja/vm/machine.h"

#include <algorithm>
#include <new>

#include "base/text.h"
#include "jinja/bounds.h"
#include "jinja/library/filters.h"
#include "jinja/library/globals.h"
#include "jinja/library/tests.h"
#include "jinja/vm/access.h"
#include "jinja/vm/arguments.h"
#include "jinja/vm/loop.h"
#include "jinja/vm/macro.h"
#include "jinja/vm/tag.h"
#include "jinja/vm/undefined.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

// A call's keywords are read where they lie on the stack.
static_assert(sizeof(Keyword) == 2 * sizeof(Value));

// One run of one function. Its slots, unless closures need them, and then its stack lie in `values_`.
class Activation : Frame {
 public:
  Activation(Runtime& runtime, const Invocation& invocation)
      : Frame{&invocation.program, invocation.function.code.data(), runtime.frame, invocation.native},
        runtime_(runtime),
        invocation_(invocation),
        code_(instruction) {
    const Function& function = invocation.function;
    if (function.has_closures)
      environment_ = make_object<Environment>(function.slot_count, runtime.unset, invocation.environment);
    values_ = runtime.reserve(function.slot_count + function.stack_size);
    top_ = function.has_closures ? values_
                                 : std::uninitialized_fill_n(values_, function.slot_count, runtime.unset);
    slots_ = function.has_closures ? as_environment(environment_).slots.data() : values_;
    runtime.frame = this;
    ++runtime.depth;
  }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;

  ~Activation() {
    std::destroy(values_, top_);
    runtime_.release(values_);
    runtime_.frame = caller;
    --runtime_.depth;
    if (!environment_.is_none() && environment_.as_object().references > 1)
      runtime_.escaped.push_back(environment_);
  }

  Value* slots() { return slots_; }

  void explain(Diagnostic& diagnostic) const {
    if (!diagnostic.location) diagnostic.location = location();
    if (invocation_.function.name == nullptr) return;
    diagnostic.call_chain.push_back(
        {std::string(shown_name(invocation_.function)), caller != nullptr ? caller->location() : Location()});
  }

  Ending run(Value& result) {
    for (const Instruction* next = code_;;) {
      const Instruction& step = *next++;
      instruction = &step;
      const auto jump_if = [&](bool condition) {
        if (condition) next = code_ + step.a;
      };
      // clang-format off
      switch (step.op) {
        case Op::kText: write_text(step); break;
        case Op::kPrint: print(step); break;
        case Op::kCaptureBegin: push(runtime_.output.size()); break;
        case Op::kCaptureEnd: top() = runtime_.take_output(static_cast<size_t>(top().as_int())); break;
        case Op::kConstant: push(program->constants[step.a]); break;
        case Op::kUnset: push(runtime_.unset); break;
        case Op::kLoad: load(step); break;
        case Op::kStore: slots_[step.a] = pop(); break;
        case Op::kAlias: slots_[step.a] = slot(step.count, step.b); break;
        case Op::kClear: slots_[step.a] = runtime_.unset; break;
        case Op::kStoreAttribute: assign_attribute(top(), name(step), top(1)); drop(2); break;
        case Op::kUnpack: unpack(step.a); break;
        case Op::kPop: drop(1); break;
        case Op::kList: replace(step.a, Value::list(take_items(step.a))); break;
        case Op::kTuple: replace(step.a, Value::tuple(take_items(step.a))); break;
        case Op::kDict: build_dict(step.a); break;
        case Op::kAttribute: top() = read_attribute(top(), name(step)); break;
        case Op::kItem: replace(2, read_item(top(1), top())); break;
        case Op::kSlice: replace(4, read_slice(top(3), top(2), top(1), top())); break;
        case Op::kArithmetic: replace(2, calculate(static_cast<Operator>(step.mode), top(1), top())); break;
        case Op::kNegate: top() = negate(top()); break;
        case Op::kPositive: top() = top().is_float() ? top() : negate(negate(top())); break;
        case Op::kNot: top() = !top().truthy(); break;
        case Op::kConcat: concatenate(step.a); break;
        case Op::kCompare: replace(2, compares(step, top(1), top())); break;
        case Op::kCompareChain: jump_if(!compare_in_chain(step)); break;
        case Op::kInConstant: top() = compares(step, top(), program->constants[step.b]); break;
        case Op::kCall:
        case Op::kCallMethod:
        case Op::kFilter:
        case Op::kTest:
          if (const Ending ending = call(step, result); ending == Ending::kReturn) return ending;
          else if (ending == Ending::kText) ++next;
          break;
        case Op::kClosure: push(make_closure(*program, program->functions[step.a], environment_, native)); break;
        case Op::kJump: jump_if(true); break;
        case Op::kJumpIfFalse: jump_if(!pop().truthy()); break;
        case Op::kJumpIfTrue: jump_if(pop().truthy()); break;
        case Op::kJumpIfSet: jump_if(!slots_[step.b].is(runtime_.unset)); break;
        case Op::kAnd: jump_if(keep_if(false)); break;
        case Op::kOr: jump_if(keep_if(true)); break;
        case Op::kLoopBegin: begin_loop(step); break;
        case Op::kLoopNext: jump_if(!begin_pass(step)); break;
        case Op::kLoopRepeat: loop().completed_a_pass = true; jump_if(true); break;
        case Op::kLoopEnd: jump_if(loop().completed_a_pass); drop(1); break;
        case Op::kFail: throw Error(program->constants[step.a].str());
        case Op::kReturnText: return Ending::kText;
        case Op::kReturnValue: result = pop(); return Ending::kValue;
      }
      // clang-format on
    }
  }

 private:
  static Environment& as_environment(const Value& value) {
    return static_cast<Environment&>(value.as_object());
  }
  static bool compares(const Instruction& step, const Value& left, const Value& right) {
    return holds(static_cast<Comparison>(step.mode), left, right);
  }

  const Name& name(const Instruction& step) const { return *program->names[step.b]; }
  Value& top(size_t below = 0) { return *(top_ - 1 - below); }
  void push(Value value) { new (top_++) Value(std::move(value)); }
  Value pop() { return std::move(*--top_); }
  void drop(size_t count) {
    for (; count > 0; --count) (--top_)->~Value();
  }
  void replace(size_t count, Value value) {
    drop(count);
    push(std::move(value));
  }
  List take_items(size_t count) {
    return {std::make_move_iterator(top_ - count), std::make_move_iterator(top_)};
  }

  bool keep_if(bool truth) {
    if (top().truthy() == truth) return true;
    drop(1);
    return false;
  }

  bool is_watched(const Instruction& step) const {
    return invocation_.watcher != nullptr && (step.mode & PrintMode::kOutermost) != 0;
  }

  void check_output() const {
    if (runtime_.output.size() > kLongestOutput) runtime_.check_output_size();
  }

  void write_text(const Instruction& step) {
    runtime_.output.append(program->file->text.data() + step.at, step.a);
    check_output();
    if (is_watched(step)) invocation_.watcher->wrote(step, nullptr, runtime_.output.size() - step.a);
  }

  void print(const Instruction& step) {
    if ((step.mode & PrintMode::kOnlyText) != 0 && !top().is_string() && !native) {
      top().require_defined();
      throw Error(cat("This block must give text, but it gave ", top().type_name()));
    }
    const size_t begin = runtime_.output.size();
    top().append_str(runtime_.output);
    check_output();
    if (is_watched(step)) invocation_.watcher->wrote(step, &top(), begin);
    drop(1);
  }

  void concatenate(size_t count) {
    const size_t mark = runtime_.output.size();
    for (const Value& part : std::span(top_ - count, count)) {
      part.append_str(runtime_.output);
      check_output();
    }
    replace(count, runtime_.take_output(mark));
  }

  Value& slot(uint16_t outward, uint32_t index) {
    if (outward == 0) return slots_[index];
    Environment* environment = &as_environment(invocation_.environment);
    for (; outward > 1; --outward) environment = &as_environment(environment->outer);
    return environment->slots[index];
  }

  void load(const Instruction& step) {
    Value& held = slot(step.count, step.a);
    if (held.is(runtime_.unset)) {
      push(resolve(step, held));
    } else {
      push(held);
    }
  }

  // A global is asked for on its first use, and then kept in its slot.
  Value resolve(const Instruction& step, Value& held) {
    const auto origin = static_cast<Origin>(step.mode);
    const Name& wanted = name(step);
    if (origin == Origin::kParameter) return undefined_parameter(wanted.text);
    if (origin == Origin::kLocal) return undefined_name(wanted.text);
    std::optional<Value> found = runtime_.globals->lookup(wanted.value);
    if (!found) found = find_builtin_global(wanted.text);
    if (found) return held = std::move(*found);
    if (origin == Origin::kPrintedGlobal) {
      runtime_.globals->printed_undefined(
          wanted.text, {program->file, step.at, static_cast<uint32_t>(wanted.text.size())});
    }
    return undefined_name(wanted.text);
  }

  void unpack(size_t count) {
    const Value packed = pop();
    const Value sequence = packed.is_sequence() ? packed : Value::list(iterate(packed));
    const List& items = sequence.as_list();
    if (items.size() != count) {
      throw Error(cat(items.size() > count ? "too many" : "not enough", " values to unpack (expected ", count,
                      ", got ", items.size(), ")"));
    }
    for (; count > 0; --count) push(items[count - 1]);
  }

  void build_dict(size_t count) {
    Dict dict;
    dict.reserve(count / 2);
    for (Value* entry = top_ - count; entry != top_; entry += 2) dict.put(entry[0], std::move(entry[1]));
    replace(count, std::move(dict));
  }

  bool compare_in_chain(const Instruction& step) {
    const bool so_far = compares(step, top(1), top());
    replace(2, so_far ? top() : Value(false));
    return so_far;
  }

  Loop& loop() { return static_cast<Loop&>(top().as_object()); }

  void begin_loop(const Instruction& step) {
    replace(2, make_object<Loop>(top(1), top()));
    if (step.mode != 0) loop().make_recursive(slots_[1].as_int(), slots_[2]);
  }

  bool begin_pass(const Instruction& step) {
    Loop& running = loop();
    if (!running.advance()) return false;
    if (!slots_[step.b].is(top())) slots_[step.b] = top();
    push(running.current());
    return true;
  }

  // kText means that the callee's text is in the output already, and so the kPrint after this is done.
  Ending call(const Instruction& step, Value& result) {
    const size_t spreads = (step.mode & 1U) + (step.mode >> 1U);
    const size_t count = 1 + step.a + (2 * size_t{step.count}) + spreads;
    Value* const subject = top_ - count;
    const Args args{{subject + 1, step.a},
                    {reinterpret_cast<const Keyword*>(subject + 1 + step.a), step.count}};
    const Ending ending =
        spreads == 0 ? call(step, *subject, args, result) : call_with_spreads(step, *subject, args, result);
    if (ending == Ending::kReturn) return ending;
    drop(count);
    if (ending == Ending::kValue) push(std::move(result));
    return ending;
  }

  [[gnu::noinline]] Ending call_with_spreads(const Instruction& step, Value& subject, const Args& args,
                                             Value& result) {
    const bool has_keywords = (step.mode & Spread::kKeywords) != 0;
    OwnedArgs all(args);
    if ((step.mode & Spread::kPositional) != 0) all.spread_positional(top(has_keywords ? 1 : 0));
    if (has_keywords) all.spread_keywords(top());
    return call(step, subject, all.view(), result);
  }

  Ending call(const Instruction& step, Value& subject, const Args& args, Value& result) {
    if (step.op == Op::kFilter) {
      result = name(step).filter->apply(subject, args);
      return Ending::kValue;
    }
    if (step.op == Op::kTest) {
      result = name(step).test->apply(subject, args);
      return Ending::kValue;
    }
    if (step.op == Op::kCallMethod) {
      if (std::optional<Value> given = try_method(subject, name(step).text, args)) {
        result = std::move(*given);
        return Ending::kValue;
      }
      subject = read_attribute(subject, name(step));
    }
    if (tag_of(subject) == Tag::kMacro)
      return call_macro(static_cast<MacroObject&>(subject.as_object()), args, result);
    const bool returns = subject.is(runtime_.return_function);
    result = returns ? returned_value(runtime_, args) : call_value(subject, args);
    return returns ? Ending::kReturn : Ending::kValue;
  }

  Ending call_macro(MacroObject& macro, const Args& args, Value& result) {
    const size_t mark = runtime_.output.size();
    const Ending ending = macro.invoke(runtime_, args, result);
    if (ending != Ending::kText) {
      runtime_.output.resize(mark);
      return ending;
    }
    if (const Instruction& after = instruction[1]; after.op == Op::kPrint && !is_watched(after))
      return Ending::kText;
    result = runtime_.take_output(mark);
    return Ending::kValue;
  }

  Runtime& runtime_;
  const Invocation& invocation_;
  const Instruction* code_;
  Value environment_;
  Value* values_;
  Value* slots_;
  Value* top_;  // Just past the last value.
};

}  // namespace

Ending execute(Runtime& runtime, const Invocation& invocation, const Args& args, Value& result) {
  if (runtime.depth >= kDeepestCall) {
    throw Error(cat("Macro calls are nested deeper than the limit of ", kDeepestCall,
                    ". Does a macro call itself without end?"));
  }
  runtime.spend();
  Activation activation(runtime, invocation);
  bind_arguments(invocation.function, args, activation.slots());
  try {
    return activation.run(result);
  } catch (Error& error) {
    activation.explain(error.diagnostic());
    throw;
  }
}

}  // namespace plait::jinja
