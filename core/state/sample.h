// A sample of a large module's functions, on which a search can try its candidates quickly.
//
// The functions are drawn evenly, and each comes with what inlining needs to see. A callee that
// only it calls is a member too. A small callee that others call as well can be inlined, but is not
// counted, since it would stay in the whole program.
#pragma once

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// The sample has about this many instructions. The same module always gives the same sample.
/// It is null if nearly all the code is in functions that are too large for one.
std::unique_ptr<llvm::Module> sampleFunctions(const llvm::Module &module, size_t instructions);

} // namespace phasewalk
