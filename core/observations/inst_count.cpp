#include "core/observations/inst_count.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The opcodes follow in LLVM's order, where the first is 1.
constexpr size_t instructionsAt = 0, blocksAt = 1, functionsAt = 2;

constexpr Feature entries[] = {
    {"TotalInsts", "Instructions"},
    {"TotalBlocks", "Blocks"},
    {"TotalFuncs", "Functions, declarations included"},
    {"Ret", "Returns"},
    {"Br", "Branches, conditional or not"},
    {"Switch", "Switches"},
    {"IndirectBr", "Branches to a computed address"},
    {"Invoke", "Calls that may unwind to a handler"},
    {"Resume", "Resumptions of an exception's unwinding"},
    {"Unreachable", "Marks of code that cannot be reached"},
    {"CleanupRet", "Ends of an exception's clean-up funclet"},
    {"CatchRet", "Ends of an exception's catch funclet"},
    {"CatchSwitch", "Choices among catch funclets"},
    {"CallBr", "Calls of inline assembly that may branch"},
    {"FNeg", "Floating-point negations"},
    {"Add", "Integer additions"},
    {"FAdd", "Floating-point additions"},
    {"Sub", "Integer subtractions"},
    {"FSub", "Floating-point subtractions"},
    {"Mul", "Integer multiplications"},
    {"FMul", "Floating-point multiplications"},
    {"UDiv", "Unsigned divisions"},
    {"SDiv", "Signed divisions"},
    {"FDiv", "Floating-point divisions"},
    {"URem", "Unsigned remainders"},
    {"SRem", "Signed remainders"},
    {"FRem", "Floating-point remainders"},
    {"Shl", "Left shifts"},
    {"LShr", "Logical right shifts"},
    {"AShr", "Arithmetic right shifts"},
    {"And", "Bitwise ands"},
    {"Or", "Bitwise ors"},
    {"Xor", "Exclusive ors"},
    {"Alloca", "Stack slots"},
    {"Load", "Loads"},
    {"Store", "Stores"},
    {"GetElementPtr", "Address computations"},
    {"Fence", "Memory fences"},
    {"AtomicCmpXchg", "Atomic compare-and-exchanges"},
    {"AtomicRMW", "Atomic read-modify-writes"},
    {"Trunc", "Integer truncations"},
    {"ZExt", "Zero extensions"},
    {"SExt", "Sign extensions"},
    {"FPToUI", "Conversions from floating point to unsigned"},
    {"FPToSI", "Conversions from floating point to signed"},
    {"UIToFP", "Conversions from unsigned to floating point"},
    {"SIToFP", "Conversions from signed to floating point"},
    {"FPTrunc", "Conversions to narrower floating point"},
    {"FPExt", "Conversions to wider floating point"},
    {"PtrToInt", "Conversions from pointer to integer"},
    {"IntToPtr", "Conversions from integer to pointer"},
    {"BitCast", "Bit casts"},
    {"AddrSpaceCast", "Casts between address spaces"},
    {"CleanupPad", "Starts of an exception's clean-up funclet"},
    {"CatchPad", "Starts of an exception's catch funclet"},
    {"ICmp", "Integer and pointer comparisons"},
    {"FCmp", "Floating-point comparisons"},
    {"PHI", "Phis"},
    {"Call", "Calls, intrinsics included"},
    {"Select", "Selects"},
    {"UserOp1", "Reserved for passes' own use, so always 0"},
    {"UserOp2", "Reserved for passes' own use, so always 0"},
    {"VAArg", "Reads of a variadic argument"},
    {"ExtractElement", "Reads of a vector's element"},
    {"InsertElement", "Replacements of a vector's element"},
    {"ShuffleVector", "Vector shuffles"},
    {"ExtractValue", "Reads of an aggregate's member"},
    {"InsertValue", "Replacements of an aggregate's member"},
    {"LandingPad", "Starts of an exception handler"},
    {"Freeze", "Freezes of a value that may be undefined"},
};
static_assert(std::size(entries) == functionsAt + unsigned{Instruction::OtherOpsEnd});

} // namespace

ArrayRef<Feature> instCountFeatures() { return entries; }

std::vector<double> countInstructions(const Module &module) {
  std::vector<double> counts(std::size(entries));
  for (const Function &function : module) {
    ++counts[functionsAt];
    for (const BasicBlock &block : function) {
      ++counts[blocksAt];
      for (const Instruction &instruction : block) {
        ++counts[instructionsAt];
        ++counts[functionsAt + instruction.getOpcode()];
      }
    }
  }
  return counts;
}

std::vector<double> densitiesOf(ArrayRef<double> counts) {
  std::vector<double> densities;
  for (double count : counts.drop_front())
    densities.push_back(count / std::max(counts[instructionsAt], 1.0));
  return densities;
}

} // namespace phasewalk
