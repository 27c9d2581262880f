#include "base/cipher.h"
#include "sql/emit/code_rules.h"

// DuckDB has no cipher, so only constants are encrypted, and here.
namespace plait::sql {
namespace {

// Those of a literal that has been made binary.
std::optional<std::string> constant_bytes(const Sql& value) {
  std::vector<Trace> traces;
  const std::string text = lay_out(value.text, traces);
  const bool is_hexadecimal = text.starts_with("unhex('");
  if (!(is_hexadecimal || text.starts_with("encode('")) || !text.ends_with("')")) return std::nullopt;
  const size_t begin = text.find('\'') + 1;
  const std::string quoted = text.substr(begin, text.size() - begin - 2);
  if (contains(replace_all(quoted, "''", ""), "'")) return std::nullopt;
  if (!is_hexadecimal) return replace_all(quoted, "''", "'");
  if (quoted.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) return std::nullopt;
  std::string bytes;
  for (size_t i = 0; i < quoted.size(); i += 2)
    bytes += static_cast<char>(std::stoi(quoted.substr(i, 2), nullptr, 16));
  return bytes;
}

std::string hexadecimal(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string out;
  for (const char c : bytes)
    append(out, kDigits[static_cast<uint8_t>(c) >> 4U], kDigits[static_cast<uint8_t>(c) & 15U]);
  return out;
}

}  // namespace

// @encrypted(value, key, iv, authenticated data)
Sql encrypted(Emitter& emitter, const Call& call) {
  constexpr size_t kIvLength = 12;
  Strings given;
  for (const Sql& argument : call.arguments) {
    if (argument.has(kHoldsFailure) && contains(argument.text, "CAST(error(") && !argument.has(kHoldsColumn))
      return emitter.expand("to_json($1)", call, {argument});
    const std::optional<std::string> bytes = constant_bytes(argument);
    if (!bytes)
      return emitter.refuse(call.node, "ENCRYPT_RAW of anything but literals", "DuckDB has no cipher");
    given.push_back(*bytes);
  }
  const std::optional<Ciphertext> made =
      given[2].size() == kIvLength ? encrypt_aes_gcm(given[0], given[1], given[2], given[3]) : std::nullopt;
  if (!made)
    return emitter.expand("@fail('The key or the initialization vector has a wrong size')", call, {});
  emitter.lost().kinds = true;
  return emitter.expand(
      "CAST($1 AS JSON)", call,
      {emitter.string_literal(cat(R"({"ciphertext":")", hexadecimal(made->bytes), R"(","iv":")",
                                  hexadecimal(given[2]), R"(","tag":")", hexadecimal(made->tag), "\"}"))});
}

}  // namespace plait::sql
