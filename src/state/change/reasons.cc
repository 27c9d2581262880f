#include "state/change/reasons.h"

#include <algorithm>

namespace plait {
namespace {

constexpr size_t kMostNamed = 4;

std::string some_of(Strings names) {
  if (names.size() > kMostNamed + 1) {
    const size_t rest = names.size() - kMostNamed;
    names.resize(kMostNamed);
    names.push_back(cat(rest, " more"));
  }
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : cat(join(names, ", "), " and ", last);
}

Strings changed_settings(const Value& before, const Value& now) {
  static const StringMap<std::string> kWording = {{"(session)", "the engine's settings"},
                                                  {"(macros)", "the macros that build it"},
                                                  {"(hooks)", "its hooks"}};
  Strings names;
  for (const Value* side : {&now, &before}) {
    for (const auto& entry : side->entries()) {
      const std::string key = entry.key.str();
      if (before[key] == now[key]) continue;
      add_once(names, kWording.contains(key) ? kWording.at(key) : cat('`', key, '`'));
    }
  }
  return names;
}

// For the message alone: the decision does not rest on this.
Strings columns_read(const Subject& subject, const Reads::Input& input, const ColumnChanges& own) {
  const std::string text = to_lower(subject.rendered.sql);
  const auto is_letter = [&](size_t at) {
    return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_');
  };
  const auto is_mentioned = [&](const std::string& name) {
    for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
      if (!is_letter(at - 1) && !is_letter(at + name.size())) return true;
    }
    return includes(own.changed, name) || includes(own.added, name) || includes(own.removed, name);
  };
  const ColumnChanges& theirs = input.parent->changes;
  if (theirs.rows) return {cat("the rows of ", input.label)};
  Strings names;
  for (const Strings* list : {&theirs.changed, &theirs.added, &theirs.removed}) {
    for (const std::string& name : *list) {
      if (is_mentioned(to_lower(name))) names.push_back(cat(input.label, '.', name));
    }
  }
  return names;
}

bool explain_inputs(const Subject& subject, const Record& current, Decision& decision) {
  Strings columns;
  Strings parents;
  Strings sources;
  for (const auto& [key, input] : subject.reads.inputs()) {
    const Value& before = current.json()["reads"][key];
    if (input.is_own || !input.doubt.empty() || before.is_none() || before == Value(input.digest.text()))
      continue;
    add_once(input.parent ? parents : sources, input.label);
    if (!input.parent) continue;
    for (const std::string& name : columns_read(subject, input, decision.columns)) add_once(columns, name);
  }
  const bool is_never_reused = subject.description.fingerprint.has(kNeverTheSame);
  if (sources.empty() && columns.empty() && (parents.empty() || is_never_reused)) return false;
  decision.cause = sources.empty() ? Cause::kParent : Cause::kSource;
  decision.reason = cat(some_of(!sources.empty()   ? sources
                                : !columns.empty() ? columns
                                                   : parents),
                        " changed");
  return true;
}

}  // namespace

void explain_build(const Subject& subject, const Record& current, Decision& decision) {
  const Description& now = subject.description;
  const auto say = [&](Cause cause, std::string reason) {
    decision.cause = cause;
    decision.reason = std::move(reason);
  };
  if (current.empty()) {
    return say(Cause::kNew,
               now.holding == Holding::kNothing ? "has not passed yet" : "has not been applied yet");
  }
  if (subject.rendered.failure.empty()) {
    if (digest_in(current, "code") != now.code) {
      const bool is_seed = subject.node.type == ResourceType::kSeed;
      return say(Cause::kCode, is_seed                  ? "its file or its column types changed"
                               : subject.node.is_python ? "its code changed"
                                                        : "its SQL changed");
    }
    if (const Strings names = changed_settings(current.json()["settings"], now.settings); !names.empty()) {
      return say(Cause::kConfig, cat(some_of(names), " changed"));
    }
    if (explain_inputs(subject, current, decision)) return;
  }
  const auto cause_of = [&](Mark mark) {
    return subject.reads.cause(mark).empty() ? "reads what may have changed" : subject.reads.cause(mark);
  };
  if (now.fingerprint.has(kClock)) return say(Cause::kVolatile, cause_of(kClock));
  if (now.fingerprint.has(kUnseen)) return say(Cause::kUnknown, cause_of(kUnseen));
  if (now.fingerprint.has(kOwnRows))
    return say(Cause::kUnknown, "reads its own rows, so another run may add more");
  if (now.increment && digest_in(current, "fingerprint") == now.fingerprint) {
    return say(Cause::kCode, "its incremental SQL has not run in this form");
  }
  say(Cause::kUnknown, "what it read last time is not known");
}

}  // namespace plait
