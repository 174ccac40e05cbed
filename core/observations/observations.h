// The table of observations.
#pragma once

#include "core/spaces/space.h"
#include "core/state/subject.h"

namespace phasewalk {

struct Observation {
  enum Trait : uint8_t {
    Nondeterministic = 1,
    PlatformDependent = 2,
    /// It depends on more than the state's code, or takes no time.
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
