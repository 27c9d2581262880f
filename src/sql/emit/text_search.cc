#include "sql/emit/code_rules.h"

namespace plait::sql {

// @searched(values...): the texts in the strings and semi-structured values of SEARCH, which passes over the
// rest.
Sql searched(Emitter& emitter, const Call& call) {
  Fragments texts;
  for (const Sql& value : call.arguments) {
    if (!value.type.known()) return emitter.refuse_unknown(call.node, "A search");
    if (value.type.is_string()) texts.push_back(emitter.expand("[$1]", call, {value}));
    if (value.type.is_semistructured() || value.type.is_nested())
      texts.push_back(emitter.expand("@strings_within(@cast($1, variant))", call, {value}));
  }
  return texts.empty() ? emitter.refuse(call.node, "A search of no text")
                       : emitter.expand("list_concat($*)", call, std::move(texts));
}

}  // namespace plait::sql
