#pragma once

#include <string>

#include "base/source.h"

// dbt strips and hashes files by Python's idea of white space. Its checksums depend on the same one here.
namespace plait {

std::string_view strip_python_space(std::string_view text);
SourceSlice stripped(const SourceRef& file);

// A change of layout alone leaves it the same.
std::string code_checksum(std::string_view text);

}  // namespace plait
