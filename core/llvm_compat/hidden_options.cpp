#include "core/llvm_compat/hidden_options.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace phasewalk::compat {
namespace {

template <typename Value> cl::opt<Value> &optionNamed(StringRef name) {
  return *static_cast<cl::opt<Value> *>(cl::getRegisteredOptions()[name]);
}

} // namespace

void allowIncompleteIr(bool isAllowed) { optionNamed<bool>("allow-incomplete-ir") = isAllowed; }

void setFewestJumpTableEntries(std::optional<unsigned> entries) {
  static cl::opt<unsigned> &option = optionNamed<unsigned>("min-jump-table-entries");
  if (entries || option.getNumOccurrences() == 0)
    option = entries.value_or(option.getDefault().getValue());
}

} // namespace phasewalk::compat
