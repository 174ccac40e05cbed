#include "core/passes/actions.h"

#include "llvm/ADT/STLExtras.h"

namespace phasewalk {

llvm::ArrayRef<Action> allActions() {
  using enum Action::Trait;
  static constexpr Action table[] = {
#define ACTION(name, pipeline, group, traits, description)                                         \
  {name, pipeline, group, traits, description},
#include "core/passes/actions.def"
#undef ACTION
  };
  return table;
}

const Action *findAction(llvm::StringRef name) {
  const Action *found =
      llvm::find_if(allActions(), [&](const Action &action) { return action.name == name; });
  return found == allActions().end() ? nullptr : found;
}

} // namespace phasewalk
