#include "sql/emit/row_patterns.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/text.h"

namespace plait::sql {
namespace {

constexpr size_t kMostSteps = 200;
constexpr size_t kMostStates = 2000;
constexpr size_t kUnbounded = SIZE_MAX;

struct Part {
  enum class Kind : uint8_t { kSequence, kChoice, kRepeat, kSymbol, kStart, kEnd };
  Kind kind = Kind::kSequence;
  std::vector<Part> parts;
  size_t symbol = 0;
  size_t least = 0, most = kUnbounded;
  bool is_reluctant = false;
};
using enum Part::Kind;

class PatternReader {
 public:
  // The lexer joins signs such as *? and || that mean one thing each here.
  PatternReader(std::string_view text, const std::vector<Key>& symbols, const Dialect& dialect)
      : symbols_(symbols) {
    for (const Token& token : tokenize(text, dialect)) {
      const std::string_view word = text.substr(token.begin, token.end - token.begin);
      if (word.find_first_not_of("*+?|^$(){},") != std::string_view::npos) {
        words_.push_back(token.kind == TokenKind::kQuotedName ? word.substr(1, word.size() - 2) : word);
        continue;
      }
      for (size_t i = 0; i < word.size(); ++i) words_.push_back(word.substr(i, 1));
    }
  }

  std::optional<Part> read() {
    if (words_.size() > kMostStates) return std::nullopt;
    Part whole = choice();
    return is_valid_ && at_ == words_.size() ? std::optional(std::move(whole)) : std::nullopt;
  }

 private:
  std::string_view word() const { return at_ < words_.size() ? words_[at_] : ")"; }
  bool eat(std::string_view wanted) { return at_ < words_.size() && word() == wanted && ++at_ > 0; }
  void expect(std::string_view wanted) { is_valid_ = eat(wanted) && is_valid_; }

  size_t number(size_t otherwise) {
    if (std::from_chars(word().begin(), word().end(), otherwise).ptr == word().end()) ++at_;
    return otherwise;
  }

  Part choice() {
    Part all{kChoice};
    do {
      Part& sequence = all.parts.emplace_back();
      while (is_valid_ && word() != ")" && word() != "|") sequence.parts.push_back(repeated(atom()));
    } while (eat("|"));
    return all;
  }

  Part atom() {
    if (eat("^")) return {kStart};
    if (eat("$")) return {kEnd};
    if (eat("(")) {
      Part inner = choice();
      expect(")");
      return inner;
    }
    const auto found = std::ranges::find(symbols_, key_of(words_[at_++]));
    is_valid_ = is_valid_ && found != symbols_.end();
    return {.kind = kSymbol, .symbol = static_cast<size_t>(found - symbols_.begin())};
  }

  Part repeated(Part once) {
    Part repeat{kRepeat};
    if (eat("+")) {
      repeat.least = 1;
    } else if (eat("?")) {
      repeat.most = 1;
    } else if (eat("{")) {
      repeat.least = number(0);
      repeat.most = eat(",") ? number(kUnbounded) : repeat.least;
      expect("}");
      is_valid_ = is_valid_ && repeat.least <= repeat.most;
    } else if (!eat("*")) {
      return once;
    }
    repeat.is_reluctant = eat("?");
    repeat.parts.push_back(std::move(once));
    return repeat;
  }

  const std::vector<Key>& symbols_;
  std::vector<std::string_view> words_;
  size_t at_ = 0;
  bool is_valid_ = true;
};

// Thompson's construction, from the end backwards. State 0 accepts.
class Automaton {
 public:
  std::optional<RowPattern> compile(const Part& whole) {
    const size_t start = before(whole, 0);
    if (is_full() || steps_ > kMostSteps) return std::nullopt;
    RowPattern pattern{moves_from(start)};
    for (const State& state : states_) {
      if (state.kind == kSymbol) pattern.steps.push_back({state.symbol, moves_from(state.next[0])});
    }
    return pattern;
  }

 private:
  struct State {
    Part::Kind kind = kSequence;
    std::vector<size_t> next;
    size_t symbol = 0, step = 0;
  };

  bool is_full() const { return states_.size() > kMostStates; }

  size_t add(State state) {
    states_.push_back(std::move(state));
    return states_.size() - 1;
  }

  size_t before(const Part& part, size_t next) {
    if (is_full()) return next;
    if (part.kind == kRepeat) return before_repeat(part, next);
    if (part.kind == kSequence) {
      for (size_t i = part.parts.size(); i-- > 0;) next = before(part.parts[i], next);
      return next;
    }
    if (part.kind != kChoice)
      return add({part.kind, {next}, part.symbol, part.kind == kSymbol ? steps_++ : 0});
    State choice{kChoice};
    for (const Part& each : part.parts) choice.next.push_back(before(each, next));
    return add(std::move(choice));
  }

  size_t before_repeat(const Part& part, size_t exit) {
    const bool loops = part.most == kUnbounded;
    size_t next = exit;
    for (size_t i = 0; i < (loops ? 1 : part.most - part.least) && !is_full(); ++i) {
      const size_t fork = add({kChoice});
      const size_t again = before(part.parts[0], loops ? fork : next);
      states_[fork].next = {part.is_reluctant ? exit : again, part.is_reluctant ? again : exit};
      next = fork;
    }
    for (size_t i = 0; i < part.least && !is_full(); ++i) next = before(part.parts[0], next);
    return next;
  }

  // Here a move's `step` is a state, until it is one that takes a row.
  RowPattern::Moves moves_from(size_t first) const {
    RowPattern::Moves moves;
    std::set<RowPattern::Move> seen;
    for (RowPattern::Moves open = {{first}}; !open.empty();) {
      const RowPattern::Move move = open.back();
      open.pop_back();
      if (!seen.insert(move).second) continue;
      const State& state = states_[move.step];
      if (move.step == 0 || state.kind == kSymbol) {
        moves.push_back(
            {move.step == 0 ? RowPattern::kAccept : state.step, move.needs_start, move.needs_end});
        continue;
      }
      for (size_t i = state.next.size(); i-- > 0;)
        open.push_back(
            {state.next[i], move.needs_start || state.kind == kStart, move.needs_end || state.kind == kEnd});
    }
    return moves;
  }

  std::vector<State> states_{1};
  size_t steps_ = 0;
};

}  // namespace

std::optional<RowPattern> read_row_pattern(std::string_view text, const std::vector<Key>& symbols,
                                           const Dialect& dialect) {
  const std::optional<Part> whole = PatternReader(text, symbols, dialect).read();
  return whole ? Automaton().compile(*whole) : std::nullopt;
}

}  // namespace plait::sql
