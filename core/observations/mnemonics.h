// How often each mnemonic and directive occurs in assembly.
//
//   "\tmovl\t$7, %eax\n\tretq\n\t.size\tf, 6\n"    gives    {".size":1,"movl":1,"retq":1}
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace phasewalk {

/// A JSON object, with its keys in order.
std::string countMnemonics(llvm::StringRef assembly);

} // namespace phasewalk
