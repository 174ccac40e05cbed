#include "core/observations/subject.h"

#include "core/observations/observations.h"
#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

Expected<ArrayRef<Step>> Subject::steps() const {
  if (!knownSteps)
    return make_error<Failure>(Failure::NeedsSteps, "The episode's steps are needed.");
  return *knownSteps;
}

Expected<StringRef> Subject::asset(StringRef name) const {
  auto found = assets.find(name);
  if (found == assets.end())
    return make_error<Failure>(Failure::NeedsAsset, name);
  return found->second;
}

Expected<Subject> Subject::atBaseline(Baseline baseline) const {
  TRY_SET(State * reached, program.baseline(baseline));
  return Subject{program, *reached, assets};
}

Expected<Datum> Subject::observe(StringRef name) const {
  TRY_SET(const Observation *observation, findObservation(name));
  auto compute = [&] { return observation->compute(*this); };
  if (observation->traits & (Observation::Nondeterministic | Observation::Uncached))
    return compute();
  return program.states().remember(state, observation->name, compute);
}

} // namespace phasewalk
