#pragma once

#include <functional>
#include <optional>

#include "adapter/adapter.h"

// Finds the names of relations in SQL by its tokens alone, so it serves any statement.
namespace plait {

enum class Use : uint8_t {
  kRead,
  kWrite,     // Its rows or its definition change.
  kDecorate,  // A grant, a comment, an index or statistics.
};

struct Mention {
  std::string schema;  // As the engine stores it, like the next.
  std::string name;
  Use use = Use::kRead;
  bool names_an_index = false;
  bool in_view = false;  // In the statement that defines one.
};

// SQL in place of the mention's schema, or nothing to leave it.
using Renamer = std::function<std::optional<std::string>(const Mention&)>;

// Text in quotes is left alone, but for the body of a DO block. So is a name with a comment before its dot.
std::string rename_schemas(std::string_view sql, const Adapter& adapter, const Renamer& renamer);
// Here the renamer gives a query, to be read in place of a whole name that follows FROM or JOIN.
std::string replace_tables(std::string_view sql, const Adapter& adapter, const Renamer& renamer);
std::vector<Mention> find_mentions(std::string_view sql, const Adapter& adapter);

// Replaces `word` wherever it is not part of a longer one, in quotes too.
std::string replace_word(std::string text, std::string_view word, std::string_view replacement);

}  // namespace plait
