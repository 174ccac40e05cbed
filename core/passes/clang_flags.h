// Writing a recipe as arguments for plain clang.
//
//   option<enable-pre=false>, forbid-inline<hash>, clang<Oz>, option<disable-lsr>
//   -mllvm -enable-pre=false -mllvm -force-attribute=hash:noinline -mllvm -disable-lsr
#pragma once

#include "core/passes/step.h"

namespace phasewalk {

/// The arguments to add to `clang -Oz`, if clang can follow the steps. It can if they are
/// `clang<Oz>`, with options and decisions on whole callees before it, and only options of the back
/// end after it.
std::optional<std::vector<std::string>> clangFlagsOf(llvm::ArrayRef<Step> steps);

} // namespace phasewalk
