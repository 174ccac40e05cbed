// A back end knows one data layout, and a module from another version of LLVM may have another.
//
// For wasm32, Clang 21 aligns i128 to 16 bytes and LLVM 19 to 8. So the front end's offsets and
// sizes assume that the second field of `{ i8, i128 }` is at byte 16, while the back end would put
// it at byte 8.
#pragma once

#include "llvm/Support/Error.h"

namespace llvm {
class DataLayout;
class Module;
} // namespace llvm

namespace phasewalk {

/// Gives the module the back end's layout, as `llc` does, but fails if that would move any data.
llvm::Error adoptLayout(llvm::Module &module, const llvm::DataLayout &backEnd);

} // namespace phasewalk
