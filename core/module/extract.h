// Copying some functions of a module into a module of their own.
//
//   define @f() { call @g }   define @g() {…}   define @h() {…}
//
// With only @f chosen, the copy has @f and a declaration of @g. It has no @h.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <memory>

namespace phasewalk {

/// Whether the variables that the functions name keep their initial values, or are only declared.
enum class Variables : uint8_t { Defined, Declared };

/// False for a declaration, and for a function with a block whose address is taken, since a copy
/// could not refer to the blocks of a function that is left out.
bool canBeExtracted(const llvm::Function &function);

/// `functions` are definitions of one module, and the copy is in that module's context. `copies`
/// is filled with the copy of each of their values.
std::unique_ptr<llvm::Module> extractFunctions(llvm::ArrayRef<const llvm::Function *> functions,
                                               Variables variables,
                                               llvm::ValueToValueMapTy &copies);

} // namespace phasewalk
