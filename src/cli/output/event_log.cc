#include "cli/output/event_log.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/environment.h"
#include "base/secrets.h"
#include "cli/embedding.h"
#include "cli/options/flags.h"
#include "cli/output/console.h"
#include "cli/output/log_file.h"
#include "value/json.h"

namespace plait {
namespace {

using Role = EventKind::Role;

enum class Format : uint8_t { kText, kDebug, kJson };

constexpr std::string_view kLevelNames[] = {"debug", "info", "warn", "error", "none"};
constexpr std::string_view kColorCodes[] = {"\033[31m", "\033[32m", "\033[33m"};
constexpr std::string_view kColorEnd = "\033[0m";

thread_local std::string thread_name;

std::string_view current_thread() {
  return thread_name.empty() ? std::string_view("MainThread") : thread_name;
}

Level parse_level(std::string_view name) {
  return static_cast<Level>(std::ranges::find(kLevelNames, name) - std::begin(kLevelNames));
}

Format parse_format(std::string_view name, Format fallback) {
  if (name == "default") return fallback;
  if (name == "json") return Format::kJson;
  return name == "debug" ? Format::kDebug : Format::kText;
}

Level console_level_of(const Flags& flags) {
  const Level chosen = parse_level(flags.text("log_level"));
  if (chosen == Level::kNone) return chosen;
  if (flags.on("quiet")) return Level::kError;
  return flags.on("debug") ? Level::kDebug : chosen;
}

std::string without_colors(std::string text) {
  for (const std::string_view code : kColorCodes) text = replace_all(text, code, "");
  return replace_all(text, kColorEnd, "");
}

// A node's names stay whole, as in the manifest: a password such as "shop" must not break their readers.
void write_masked(const Value& value, JsonWriter& json) {
  static const Strings kNames{"unique_id",     "attached_node", "node_name",     "node_path",
                              "node_relation", "node_status",   "resource_type", "materialized"};
  if (value.is_string()) return json.text(mask_secrets(value.str()));
  if (!value.is_dict()) return json.value(value);
  json.begin_dict();
  for (const auto& [key, item] : value.entries()) {
    const std::string name = key.str();
    json.key(name);
    if (includes(kNames, name)) {
      json.value(item);
    } else {
      write_masked(item, json);
    }
  }
  json.end_dict();
}

struct Event {
  const EventKind& kind;
  std::string message;
  std::string time;  // "2024-01-31T10:00:00.000000Z"
};

std::string text_line(const Event& event, Format format) {
  const std::string_view clock = std::string_view(event.time).substr(11, 15);
  if (format == Format::kText) {
    if (event.kind.role >= Role::kPrinted) return event.message + "\n";
    return cat(clock.substr(0, 8), "  ", event.message, "\n");
  }
  const std::string_view level = kLevelNames[static_cast<size_t>(event.kind.level)];
  return cat(clock, " [", level, level.size() == 4 ? " ] [" : "] [", current_thread(), "]: ", event.message,
             "\n");
}

}  // namespace

struct EventLog::State {
  Console console;
  Level console_level;
  Format console_format;
  Level file_level;
  Format file_format;
  std::string invocation_id;
  bool live = false;
  bool colors = false;
  Dict extra;
  std::optional<LogFile> file;

  std::mutex mutex;
  std::condition_variable wake;
  bool ended = false;
  std::thread writer;

  void write_until_ended() {
    std::unique_lock lock(mutex);
    for (bool last = false; !last;) {
      last = wake.wait_for(lock, std::chrono::milliseconds(100), [this] { return ended; });
      console.flush();
      if (file) file->flush();
    }
  }

  std::string json_line(const Event& event, const EventData& data) const {
    const std::string message = colors ? without_colors(event.message) : event.message;
    std::string line;
    JsonWriter json(line);
    json.begin_dict();
    json.key("data");
    write_masked(data ? data() : Value::dict({{"msg", message}}), json);
    json.key("info");
    json.begin_dict();
    json.text_field("category", "");
    json.text_field("code", event.kind.code);
    json.field("extra", Dict(extra));
    json.text_field("invocation_id", invocation_id);
    json.text_field("level", kLevelNames[static_cast<size_t>(event.kind.level)]);
    json.text_field("msg", message);
    json.text_field("name", event.kind.name);
    json.field("pid", getpid());
    json.text_field("thread", current_thread());
    json.text_field("ts", event.time);
    json.end_dict();
    json.end_dict();
    return line + "\n";
  }
};

EventLog::EventLog(const Flags& flags, const std::string& folder, std::string invocation_id) {
  const Format format = parse_format(flags.text("log_format"), Format::kText);
  const bool stdout_is_taken =
      includes({"json", "dot", "mermaid"}, flags.text("output")) && format != Format::kJson;
  state_ = std::make_unique<State>(Console(stdout_is_taken ? STDERR_FILENO : STDOUT_FILENO),
                                   console_level_of(flags), format, parse_level(flags.text("log_level_file")),
                                   parse_format(flags.text("log_format_file"), Format::kDebug),
                                   std::move(invocation_id));
  State& state = *state_;
  const bool for_people = state.console.is_terminal() && format != Format::kJson;
  state.live = for_people && state.console_level == Level::kInfo;
  state.colors =
      for_people && flags.on("use_colors") && environment_variable("NO_COLOR").value_or("").empty();
  constexpr std::string_view kCustomPrefix = "DBT_ENV_CUSTOM_ENV_";
  for (const auto& [name, value] : environment_with_prefix(kCustomPrefix)) {
    state.extra.set(name.substr(kCustomPrefix.size()), mask_secrets(value));
  }
  if (folder.empty()) state.file_level = Level::kNone;
  if (state.file_level != Level::kNone) {
    if (flags.on("debug")) state.file_level = Level::kDebug;
    state.file.emplace(folder, flags["log_file_max_bytes"].as_int());
    const std::string rule(30, '=');
    if (state.file_format == Format::kDebug) {
      state.file->write(
          cat("\n\n", rule, " ", format_instant(now()), " | ", state.invocation_id, " ", rule, "\n"));
    }
  }
  state.writer = std::thread([&state] { state.write_until_ended(); });
}

EventLog::~EventLog() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->console.set_status("");
    state_->ended = true;
  }
  state_->wake.notify_one();
  state_->writer.join();
}

bool EventLog::wants(Level level) const {
  return level >= state_->console_level || level >= state_->file_level || embedder_wants_events();
}

void EventLog::emit(const EventKind& kind, std::string message, const EventData& data) {
  State& state = *state_;
  const bool to_file = kind.level >= state.file_level;
  const bool to_console = kind.role >= Role::kPrinted || (kind.level >= state.console_level &&
                                                          !(kind.role == Role::kProgress && state.live));
  if (!to_file && !to_console && !embedder_wants_events()) return;

  // Whoever emits a result masks the values in it, so that its names and its syntax stay whole.
  const bool is_result = kind.role == Role::kResult;
  const Event event{kind, is_result ? std::move(message) : mask_secrets(std::move(message)),
                    format_instant(now())};
  const auto line_in = [&](Format format) {
    return format == Format::kJson ? state.json_line(event, data) : text_line(event, format);
  };
  if (embedder_wants_events()) hand_over_event(line_in(Format::kJson));
  const bool is_bare = is_result && state.console_format != Format::kJson;
  const std::string console_line = to_console ? line_in(is_bare ? Format::kText : state.console_format) : "";
  std::string file_line = to_file ? line_in(state.file_format) : "";
  if (state.colors && kind.level != Level::kDebug) file_line = without_colors(std::move(file_line));

  const std::lock_guard lock(state.mutex);
  if (state.file) state.file->write(file_line);
  if (is_result && state.console.descriptor() != STDOUT_FILENO) {
    state.console.set_status("");
    state.console.flush();
    write_to_stream(STDOUT_FILENO, console_line);
  } else {
    state.console.write(console_line);
  }
}

void EventLog::note(std::string message, Level level) { emit({"Note", "Z050", level}, std::move(message)); }

void EventLog::flush() {
  const std::lock_guard lock(state_->mutex);
  state_->console.flush();
}

void EventLog::blank_line() {
  if (state_->console_format != Format::kJson) emit({"Formatting", "Z017"}, "");
}

std::string EventLog::paint(Color color, std::string_view text) const {
  return state_->colors ? cat(kColorCodes[static_cast<size_t>(color)], text, kColorEnd) : std::string(text);
}

bool EventLog::is_live() const { return state_->live; }

void EventLog::set_status(std::string text) {
  if (!is_live()) return;
  const std::lock_guard lock(state_->mutex);
  state_->console.set_status(std::move(text));
}

void EventLog::name_thread(std::string_view name) { thread_name = name == "main" ? "" : name; }

}  // namespace plait
