// What LLVM is looking at when it asks for a decision, in a form that the page can draw.
#pragma once

#include "core/support/message.h"

namespace phasewalk::mlgo {

struct GraphFunction {
  std::string name;
  /// The name, demangled.
  std::string label;
  uint64_t instructions = 0;
  bool local = false;
  MESSAGE_FIELDS(GraphFunction, name, label, instructions, local)
};

/// The direct calls from one function to another. Both are indices of the graph's functions.
struct GraphCalls {
  size_t caller = 0;
  size_t callee = 0;
  size_t count = 0;
  MESSAGE_FIELDS(GraphCalls, caller, callee, count)
};

struct CallGraph {
  /// The functions that have a body at this moment.
  std::vector<GraphFunction> functions;
  std::vector<GraphCalls> calls;
  MESSAGE_FIELDS(CallGraph, functions, calls)
};

/// The module as the inliner sees it when it asks.
struct CallSiteScene {
  Tag<"inlining"> problem;
  CallGraph graph;
  /// The caller and the callee are indices of `graph.functions`.
  size_t caller = 0;
  size_t callee = 0;
  std::string callerIr;
  std::string calleeIr;
  /// The call's line in `callerIr`, counted from 0.
  unsigned line = 0;
  MESSAGE_FIELDS(CallSiteScene, problem, graph, caller, callee, callerIr, calleeIr, line)
};

struct SceneRange {
  /// Such as "%12".
  std::string name;
  /// The spill weight. It is null if the range cannot be spilled.
  Nullable<double> weight;
  std::string stage;
  /// The first and last instruction of each segment, as indices of the scene's `instructions`.
  std::vector<std::pair<int64_t, int64_t>> segments;
  /// The indices of the instructions that read it, and of those that write it.
  std::vector<int64_t> reads;
  std::vector<int64_t> writes;
  MESSAGE_FIELDS(LiveRange, name, weight, stage, segments, reads, writes)
};

struct SceneBlock {
  std::string name;
  /// The index of its first instruction.
  size_t start = 0;
  /// How often it runs, relative to the entry block.
  double frequency = 0;
  MESSAGE_FIELDS(SceneBlock, name, start, frequency)
};

/// A register that could be taken, with the ranges that taking it evicts.
struct RegisterOffer {
  int position = 0;
  std::string register_;
  std::vector<SceneRange> evicts;
  MESSAGE_FIELDS(RegisterOffer, position, register_, evicts)
};

/// The function as the register allocator sees it when it asks.
struct EvictionScene {
  Tag<"regalloc"> problem;
  std::string function;
  /// Its machine IR, in order.
  std::vector<std::string> instructions;
  std::vector<SceneBlock> blocks;
  /// The range that needs a register. Position 32 leaves it without one, to be split or spilled.
  SceneRange range;
  /// The legal positions below 32.
  std::vector<RegisterOffer> candidates;
  MESSAGE_FIELDS(EvictionScene, problem, function, instructions, blocks, range, candidates)
};

using Scene = std::variant<CallSiteScene, EvictionScene>;

} // namespace phasewalk::mlgo
