// What LLVM's analyses say of one state: its dominators, loops, block frequencies and calls, and
// what is known of a value.
#pragma once

#include "core/inspect/control_flow.h"
#include "core/inspect/labels.h"

namespace phasewalk {

/// Blocks are named by their indices in the function, and loops by theirs in the list of loops.
struct BlockFacts {
  /// Its immediate dominator. The entry has none, and nor has a block that cannot be reached.
  Nullable<unsigned> dominator;
  /// The innermost loop that it is in.
  Nullable<unsigned> loop;
  /// How often LLVM expects it to run, for each call of the function.
  double frequency = 0;
  /// For each of the block's edges, how likely LLVM takes it to be.
  std::vector<double> probabilities;
  MESSAGE_FIELDS(BlockFacts, dominator, loop, frequency, probabilities)
};

struct LoopFacts {
  unsigned header = 0;
  Nullable<unsigned> parent;
  /// How many times the header runs, as a number or as an expression of scalar evolution. It is
  /// null if LLVM cannot tell.
  Nullable<std::string> tripCount;
  /// A bound on that count, if LLVM knows one that fits in 32 bits.
  Nullable<unsigned> mostTrips;
  MESSAGE_FIELDS(LoopFacts, header, parent, tripCount, mostTrips)
};

struct FunctionAnalysis {
  std::vector<NamedFunction> functions;
  /// The one that was analysed, unless there are none.
  Nullable<std::string> function;
  std::vector<FlowBlock> blocks;
  /// For each of the blocks.
  std::vector<BlockFacts> facts;
  /// Each loop comes before those inside it.
  std::vector<LoopFacts> loops;
  MESSAGE_FIELDS(FunctionAnalysis, functions, function, blocks, facts, loops)
};

/// Analyses the function that chooseFunction gives. Strips its metadata.
FunctionAnalysis analyseFunction(llvm::Module &module, const std::optional<std::string> &name);

/// An instruction, by its block's index in the function and its own in the block.
struct InstructionPlace {
  unsigned block = 0;
  unsigned index = 0;
  MESSAGE_FIELDS(InstructionPlace, block, index)
};

struct ValueFacts {
  std::vector<InstructionPlace> users;
  /// For an integer or a pointer: a 0, a 1 or a ? for each bit, from the highest down.
  Nullable<std::string> knownBits;
  /// For an integer: its least and its greatest value, when read as signed and as unsigned.
  Nullable<std::pair<std::string, std::string>> signedRange;
  Nullable<std::pair<std::string, std::string>> unsignedRange;
  /// Its scalar evolution, such as `{0,+,4}<%loop>`, unless that is just the value itself.
  Nullable<std::string> evolution;
  MESSAGE_FIELDS(ValueFacts, users, knownBits, signedRange, unsignedRange, evolution)
};

/// Gives nothing if the function has no such instruction.
std::optional<ValueFacts> describeValue(llvm::Function &function, InstructionPlace place);

struct CallCount {
  /// An index among the graph's functions.
  unsigned callee = 0;
  unsigned sites = 0;
  MESSAGE_FIELDS(CallCount, callee, sites)
};

struct CallingFunction {
  std::string name;
  std::string label;
  /// It is 0 for a function that is only declared.
  unsigned instructions = 0;
  std::vector<CallCount> calls = {};
  /// How many of its calls go through a pointer.
  unsigned indirectCalls = 0;
  /// It can reach itself through direct calls.
  bool isRecursive = false;
  MESSAGE_FIELDS(CallingFunction, name, label, instructions, calls, indirectCalls, isRecursive)
};

/// Intrinsics are left out.
std::vector<CallingFunction> drawCallGraph(llvm::Module &module);

} // namespace phasewalk
