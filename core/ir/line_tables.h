// Line tables: the part of debug information that gives each instruction a file and a line.
//
// A program's states have none, since they would enter every hash. To show where code came from,
// the same steps are replayed on a second program, which was prepared with them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace phasewalk {

/// Removes all debug information, and the module flags that announce it. Returns whether there was
/// any.
bool stripLineTables(llvm::Module &module);

/// Removes variables and types, and all of the debug information if it is not valid.
void keepOnlyLineTables(llvm::Module &module);

/// Gives a module without debug information a table of one file. `lineOf` is asked about each
/// function and instruction, and gives 0 for one that has no line.
void attachLineTable(llvm::Module &module, llvm::StringRef file,
                     std::optional<llvm::StringRef> text,
                     llvm::function_ref<unsigned(const llvm::Value &)> lineOf);

/// For IR that came without line tables: its own printed text becomes its source file.
void useOwnTextAsSource(llvm::Module &module, llvm::StringRef file);

} // namespace phasewalk
