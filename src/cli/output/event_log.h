#pragma once

#include <functional>
#include <memory>

#include "value/value.h"

namespace plait {

class Flags;

enum class Level : uint8_t { kDebug, kInfo, kWarn, kError, kNone };
enum class Color : uint8_t { kRed, kGreen, kYellow };

// Named and numbered as in dbt, since orchestrators read --log-format json.
struct EventKind {
  enum class Role : uint8_t {
    kLine,
    kProgress,  // On a terminal, the status line tells this instead.
    kPrinted,   // Without a time, and even under --quiet.
    kResult,    // Likewise, and on standard output even under --output json.
  };

  std::string_view name;
  std::string_view code;
  Level level = Level::kInfo;
  Role role = Role::kLine;
};

// Gives an event's `data`. Called only if something is written as JSON.
using EventData = std::function<Value()>;

// Writes events to the console and to dbt.log, from any thread, with secrets masked. Both are buffered,
// and written out ten times a second.
class EventLog {
 public:
  // With an empty `folder` there is no file.
  EventLog(const Flags& flags, const std::string& folder, std::string invocation_id);
  ~EventLog();

  bool wants(Level level) const;
  // Without `data`, that is {"msg": message}.
  void emit(const EventKind& kind, std::string message, const EventData& data = nullptr);
  void note(std::string message, Level level = Level::kInfo);
  void blank_line();
  void flush();

  std::string paint(Color color, std::string_view text) const;

  // A terminal keeps this on its last line, after a spinner; empty text removes it.
  bool is_live() const;
  void set_status(std::string text);

  // For the events that this thread emits from now on.
  static void name_thread(std::string_view name);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace plait
