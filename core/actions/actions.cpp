#include "core/actions/actions.h"

#include "llvm/ADT/STLExtras.h"

namespace phasewalk {

llvm::ArrayRef<Action> allActions() {
  static constexpr Action table[] = {
#define ACTION(name, pipeline, group, trait, description)                                          \
  {name, pipeline, group, Action::trait, description},
#include "core/actions/actions.def"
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
