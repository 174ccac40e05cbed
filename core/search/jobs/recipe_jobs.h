// The jobs of the search for recipes: weighing one function by function, and listing the calls that
// inlining could be decided for.
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

struct WeighRequest {
  Sequence steps;
  /// The observation that is the cost.
  std::string cost = {};
  /// If the steps reach these function bodies, they had no effect, and no code is generated.
  std::optional<Hash> unlessBodies = std::nullopt;
  MESSAGE_FIELDS(WeighRequest, steps, cost, unlessBodies)
};

struct Weight {
  Hash fingerprint;
  /// A hash of all the function bodies.
  Hash bodies;
  /// It is left out if the bodies were those of `unlessBodies`.
  std::optional<double> cost = std::nullopt;
  /// For CodeSizeBytes, the bytes of each function of the IR.
  std::map<std::string, uint64_t> functions = {};
  MESSAGE_FIELDS(Weight, fingerprint, bodies, cost, functions)
};

llvm::Expected<Weight> weigh(Program &program, const Assets &assets, const WeighRequest &request);

struct CalleesRequest {
  /// Steps that include an inliner.
  Sequence steps;
  MESSAGE_FIELDS(CalleesRequest, steps)
};

/// A function that could be inlined, and whose source says nothing on that.
struct Callee {
  std::string name;
  uint64_t instructions = 0;
  /// The functions that call it at the start.
  std::vector<std::string> callers;
  /// Its calls at the start, and after the steps.
  uint64_t calls = 0;
  uint64_t callsLeft = 0;
  MESSAGE_FIELDS(Callee, name, instructions, callers, calls, callsLeft)
};

llvm::Expected<std::vector<Callee>> listCallees(Program &program, const CalleesRequest &request);

} // namespace phasewalk
