#pragma once

#include "load/properties/property_file.h"

namespace plait {

// What a unit test may refer to. All of it has its properties by now.
struct UnitTestInputs {
  StringMap<std::vector<const Node*>> nodes;  // Models and seeds by name, disabled ones too.
  std::vector<const ProjectFile*> fixtures;
};

// Adds the unit test to `made`: once, or once for each version of its model.
void add_unit_test(Loading& loading, const Entry& entry, const UnitTestInputs& inputs,
                   std::vector<Draft>& made);

}  // namespace plait
