#pragma once

#include "value/object.h"

namespace plait {

// One of dbt's small data classes: `fields`, a dict, are its attributes and items, and may be functions.
// `text` is how it prints, where that is not as a dataclass does.
Value make_record(std::string_view type_name, Value fields, std::optional<std::string> text = {});

// An item or attribute of a dict, record or any other object; None when it has neither.
Value field_of(const Value& holder, std::string_view name);

std::optional<std::string> optional_text(const Value& value);  // nullopt for None or undefined.

}  // namespace plait
