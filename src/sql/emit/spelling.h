#pragma once

#include "sql/emit/storage.h"

// Names and literals, as one dialect reads them and another writes them.
namespace plait::sql {

// What a string literal, or a run of them, stands for. Nothing, where that is not text.
std::optional<std::string> string_value(std::string_view literal, const Step& step);
std::optional<std::string> bytes_as_hexadecimal(std::string_view literal, const Step& step);
std::string quote_string(std::string_view value, const Dialect& dialect);

// For a name as the source stores it.
std::string identifier(std::string_view stored, const Step& step);
// For a name of which only the way that it was written is known.
std::string written_identifier(const Tree& tree, NodeId name, const Step& step);
std::string identifier_as_written(std::string_view name, bool is_quoted, const Step& step);

}  // namespace plait::sql
