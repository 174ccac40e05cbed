#include "core/llvm_compat/name_counter.h"

#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace phasewalk::compat {

// LLVM has no accessor for the counter. An explicit instantiation may name a private member, which
// is the one way in that the C++ standard allows and that needs no patch.
using CounterMember = uint32_t ValueSymbolTable::*;
static CounterMember counterMember();
template <CounterMember Member> struct ExposeCounter {
  friend CounterMember counterMember() { return Member; }
};
template struct ExposeCounter<&ValueSymbolTable::LastUnique>;

uint32_t nameCounterOf(const ValueSymbolTable &table) { return table.*counterMember(); }
void setNameCounter(ValueSymbolTable &table, uint32_t counter) { table.*counterMember() = counter; }

} // namespace phasewalk::compat
