// The counter behind the suffixes of LLVM's made-up names, such as the 3 in @str.3.
#pragma once

#include <cstdint>

namespace llvm {
class ValueSymbolTable;
} // namespace llvm

namespace phasewalk::compat {

uint32_t nameCounterOf(const llvm::ValueSymbolTable &table);
void setNameCounter(llvm::ValueSymbolTable &table, uint32_t counter);

} // namespace phasewalk::compat
