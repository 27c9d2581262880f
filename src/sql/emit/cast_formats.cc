#include <algorithm>

#include "sql/emit/code_rules.h"

// The models of GoogleSQL's CAST ... FORMAT for dates and times. The helpers are those of
// in/bigquery_dates.txt.
namespace plait::sql {
namespace {

enum class Part : uint8_t {
  kYear,
  kMonth,
  kDay,
  kHour,
  kMinute,
  kSecond,
  kFraction,
  kHalf,
  kZone,
  kZoneMinute
};
using enum Part;

struct Element {
  std::string_view name;
  Part part;
  std::string_view printed;  // Codes of strftime, or SQL over the wall time $1 and the instant $2.
  std::string_view code;     // The % format that reads it.
  int digits = 0;            // The most that it reads,
  std::string_view pattern;  // or else what it matches.
};

constexpr std::string_view kDottedHalf = "CASE WHEN hour($1) < 12 THEN 'A.M.' ELSE 'P.M.' END";

// A name comes before those that it starts with. The reference and its engine differ on the padding of DAY.
constexpr Element kElements[] = {
    {"YYYY", kYear, "%Y", "|%Y", 4},
    {"RRRR", kYear, "%Y", "|%Y", 4},
    {"Y,YYY", kYear},
    {"YYY", kYear, "right(strftime($1, '%Y'), 3)"},
    {"YY", kYear, "%y", "|%y", 2},
    {"RR", kYear, "%y"},
    {"Y", kYear, "right(strftime($1, '%Y'), 1)"},
    {"MONTH", kMonth, "%B", "|%B", 0,
     "(january|february|march|april|may|june|july|august|september|october|november|december)"},
    {"MON", kMonth, "%b", "|%b", 0, "([a-z]{3})"},
    {"MM", kMonth, "%m", "|%m", 2},
    {"DAY", kDay},
    {"DDD", kDay, "%j", "|%j", 3},
    {"DD", kDay, "%d", "|%d", 2},
    {"DY", kDay, "%a"},
    {"D", kDay, "CAST(dayofweek($1) + 1 AS VARCHAR)"},
    {"HH24", kHour, "%H", "|%H", 2},
    {"HH12", kHour, "%I", "|%I", 2},
    {"HH", kHour, "%I", "|%I", 2},
    {"MI", kMinute, "%M", "|%M", 2},
    {"SSSSS", kSecond, "printf('%05d', hour($1) * 3600 + minute($1) * 60 + second($1))"},
    {"SS", kSecond, "%S", "|%E*S", 2},
    {"FF", kFraction},
    {"A.M.", kHalf, kDottedHalf, "|%p", 0, R"(([ap])\.m\.)"},
    {"P.M.", kHalf, kDottedHalf, "|%p", 0, R"(([ap])\.m\.)"},
    {"AM", kHalf, "%p"},
    {"PM", kHalf, "%p"},
    {"TZH", kZone, "left(@offset_text($1, $2), 3)", "|%Ez", 0, R"(([+-]\d\d?))"},
    {"TZM", kZoneMinute, "right(@offset_text($1, $2), 2)", "", 0, R"((\d\d))"},
};

struct ModelPiece {
  const Element* element = nullptr;  // Or it is literal.
  std::string text;
};

struct Model {
  std::vector<ModelPiece> pieces;
  std::string mistake;

  bool has(Part part) const {
    return std::ranges::any_of(
        pieces, [&](const ModelPiece& each) { return each.element && each.element->part == part; });
  }
};

bool suits(Part part, TypeKind kind) {
  if (part >= kZone) return kind == TypeKind::kTimestampTz;
  return kind == TypeKind::kDate ? part <= kDay : kind != TypeKind::kTime || part > kDay;
}

Model read_model(std::string_view text, Type type, const Dialect& dialect) {
  Model model;
  for (size_t at = 0; at < text.size() && model.mistake.empty();) {
    const std::string_view rest = text.substr(at);
    const auto* element = std::ranges::find_if(kElements, [&](const Element& each) {
      return equals_ignoring_case(rest.substr(0, each.name.size()), each.name);
    });
    if (rest[0] == '"') {
      ModelPiece& quoted = model.pieces.emplace_back();
      for (++at; at < text.size() && text[at] != '"'; ++at) {
        if (text[at] == '\\' && at + 1 < text.size()) ++at;
        quoted.text += text[at];
      }
      if (at++ == text.size()) model.mistake = "has a quote that is not closed";
    } else if (contains("-./,';: ", rest.substr(0, 1))) {
      model.pieces.push_back({nullptr, cat(text[at++])});
    } else if (element == std::end(kElements) ||
               (element->part == kFraction && (rest.size() < 3 || rest[2] < '1' || rest[2] > '9'))) {
      model.mistake = cat("has no element at '", rest, '\'');
    } else if (!suits(element->part, type.kind)) {
      model.mistake =
          cat("has ", element->name, ", which a ", dialect.catalog().spell(type).value_or(""), " lacks");
    } else {
      model.pieces.push_back(
          {element, std::string(rest.substr(0, element->name.size() + (element->part == kFraction)))});
      at += model.pieces.back().text.size();
    }
  }
  return model;
}

Sql invalid(Emitter& emitter, const Call& call, std::string_view why) {
  return emitter.is_safe()
             ? emitter.expand("NULL", call, {})
             : emitter.reject(call.node, cat("The format ", call.arguments[1].text, ' ', why, '.'));
}

// Codes of strftime, or SQL where it holds a $.
std::string printed_element(const Element& element, std::string_view text) {
  if (element.part == kFraction) return cat("left(strftime($1, '%f000'), ", text[2], ')');
  const std::string plain(element.printed);
  const std::string sql = contains(plain, "$") ? plain : cat("strftime($1, '", plain, "')");
  const bool is_name = element.name.starts_with("MON") || element.name == "DY";
  if ((is_name || element.part == kHalf) && text[0] >= 'a') return cat("lower(", sql, ')');
  return is_name && text[1] < 'a' ? cat("upper(", sql, ')') : plain;
}

Sql printed(Emitter& emitter, const Call& call, const Model& model, Fragments values) {
  Strings parts;
  std::string codes;
  const auto end_codes = [&] {
    if (!codes.empty()) parts.push_back(cat("strftime($1, ", emitter.string_literal(codes).text, ')'));
    codes.clear();
  };
  for (const auto& [element, text] : model.pieces) {
    const std::string piece =
        element != nullptr ? printed_element(*element, text) : replace_all(text, "%", "%%");
    if (element != nullptr && piece.empty())
      return emitter.refuse(call.node, cat("The format element ", text));
    if (element == nullptr || !contains(piece, "$")) {
      codes += piece;
      continue;
    }
    end_codes();
    parts.push_back(piece);
  }
  end_codes();
  return emitter.expand(parts.empty() ? "left(CAST($1 AS VARCHAR), 0)" : join(parts, " || "), call,
                        std::move(values));
}

std::string matching(std::string_view literal) {
  return literal == " " ? R"([\s\pZ]+)" : cat("\\Q", replace_all(literal, "\\E", R"(\E\\E\Q)"), "\\E");
}

// The text is checked by a pattern, and its fields are put in a form that a % format reads.
Sql parsed(Emitter& emitter, const Call& call, const Model& model, const Sql& zone) {
  std::string pattern;
  std::string fields;
  std::string codes;
  int groups = 0;
  for (auto piece = model.pieces.begin(); piece != model.pieces.end(); ++piece) {
    const Element* element = piece->element;
    if (element == nullptr) {
      if (piece->text != " " || !pattern.ends_with(matching(" "))) pattern += matching(piece->text);
      continue;
    }
    const Part part = element->part;
    const bool goes_on =
        part == kFraction ? codes.ends_with('S') : part == kZoneMinute && codes.ends_with('z');
    if ((element->code.empty() && !goes_on) || ++groups > 9)
      return emitter.refuse(call.node, cat("The format element ", piece->text, " in a cast from a string"));
    const int digits = part == kFraction ? piece->text[2] - '0' : element->digits;
    const Element* next = piece + 1 != model.pieces.end() ? piece[1].element : nullptr;
    pattern += digits > 0
                   ? cat(R"((\d{)", next != nullptr && next->digits > 0 ? digits : 1, ',', digits, "})")
                   : std::string(element->pattern);
    append(fields, !goes_on ? '|' : part == kFraction ? '.' : ':', '\\', groups, part == kHalf ? "m" : "");
    codes += element->code;
  }
  if (contains(codes, "%I") != model.has(kHalf))
    return invalid(emitter, call, "must have both a 12-hour element and A.M. or P.M., or neither");
  // A missing century, year or month is the present one.
  const bool has_date = !call.type.is(TypeKind::kTime);
  std::string present = !has_date ? "" : contains(codes, "%y") ? "|%C" : model.has(kYear) ? "" : "|%Y";
  if (has_date && !model.has(kMonth) && !contains(codes, "%j")) present += "|%m";
  if (!has_date && !model.has(kMinute)) {
    fields += "|0";
    codes += "|%M";
  }
  const Sql text = emitter.expand(
      cat(present.empty() ? "" : cat("@format_timestamp('", present, "', current_timestamp, $4) || "),
          "regexp_replace(@written_as($1, $2, 'The text does not fit its format'), $2, $3)"),
      call,
      {call.arguments[0], emitter.string_literal(cat(R"((?i)^[\s\pZ]*)", pattern, R"([\s\pZ]*$)")),
       emitter.string_literal(fields), zone});
  Call reading = call;
  reading.arguments = {emitter.string_literal(present + codes), text, zone};
  return strptime_value(emitter, reading);
}

}  // namespace

// Its arguments are the text or time, the model, and the zone.
Sql cast_format(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  const Sql& zone = call.arguments[2];
  const bool prints = call.type.is_string();
  const Model model =
      read_model(call.arguments[1].value, prints ? value.type : call.type, emitter.step().from);
  if (!model.mistake.empty()) return invalid(emitter, call, model.mistake);
  if (!prints) return parsed(emitter, call, model, zone);
  const std::string_view wall = value.type.is(TypeKind::kTimestampTz) ? "@wall_time($1, $2)"
                                : value.type.is(TypeKind::kTime)      ? "DATE '1970-01-01' + $1"
                                                                      : "$1";
  return printed(emitter, call, model, {emitter.expand(wall, call, {value, zone}), value});
}

}  // namespace plait::sql
