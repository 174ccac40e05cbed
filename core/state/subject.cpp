#include "core/state/subject.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

Expected<ArrayRef<Step>> Subject::steps() const {
  if (!knownSteps)
    return unmet(NeedsSteps{});
  return *knownSteps;
}

Expected<StringRef> Subject::asset(StringRef name) const {
  auto found = assets.find(name);
  if (found == assets.end())
    return unmet(NeedsAsset{.name = name.str()});
  return found->second;
}

Expected<Subject> Subject::after(ArrayRef<Step> steps) const {
  TRY_SET(State * reached, program.states().advance(program.states().start(), steps));
  return Subject{program, *reached, assets};
}

} // namespace phasewalk
