// The table of observations: everything that can be measured of a state. To add one, write a
// function and add its row to buildTable in observations.cpp.
#pragma once

#include "core/spaces/space.h"
#include "core/state/subject.h"

namespace phasewalk {

struct Observation {
  enum Trait : uint8_t {
    Nondeterministic = 1,
    PlatformDependent = 2,
    /// Its value is not kept with the state, because it depends on more than the state's code or is
    /// quick to compute again.
    Uncached = 4,
  };

  std::string name;
  std::string description;
  Space space;
  std::function<llvm::Expected<Datum>(const Subject &)> compute;
  uint8_t traits = 0;
  /// Its value after a failed step, where that is not the space's zero.
  std::function<llvm::Expected<Datum>(const Subject &)> computeDefault = {};
};

llvm::ArrayRef<Observation> allObservations();
llvm::Expected<const Observation *> findObservation(llvm::StringRef name);

} // namespace phasewalk
