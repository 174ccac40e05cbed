#include "core/user_passes/user_pass.h"

#include "core/module/live_module.h"
#include "core/user_passes/session.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace phasewalk {

const PassFile *UserPasses::find(StringRef name) const {
  std::string wanted = (name + ".pass.js").str();
  const PassFile *found = nullptr;
  for (const PassFile &file : files) {
    StringRef own = sys::path::filename(file.name);
    if (own == wanted || (!found && own.equals_insensitive(wanted)))
      found = &file;
  }
  return found;
}

PassReport runUserPass(Module &module, StringRef name, const UserPasses *passes) {
  const PassFile *file = passes ? passes->find(name) : nullptr;
  if (!file)
    return {.fault = ("the program has no file " + name + ".pass.js.").str()};
  if (!passes->interpreter)
    return {.fault = "this build has no interpreter for JavaScript."};

  PassSession session(module);
  std::string thrown = passes->interpreter(*file, session);
  PassReport report = std::move(session.report);
  // The pass may have caught the error that running out of fuel gave it.
  if (session.isOutOfFuel() && thrown.empty())
    thrown = PassSession::outOfFuel;
  if (!thrown.empty()) {
    report.fault = std::move(thrown);
  } else if (Error invalid = verify(module)) {
    report.fault = json::fixUTF8(toString(std::move(invalid)));
    report.leftInvalidIr = true;
  }
  return report;
}

} // namespace phasewalk
