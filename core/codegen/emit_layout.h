// A back end knows one data layout, and a module from another version of LLVM may have another.
//
// For wasm32, Clang 21 aligns i128 to 16 bytes and LLVM 19 to 8. So `{ i8, i128 }` has its second
// field at 16 in the offsets and sizes that the front end worked out, and at 8 in the back end's.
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
