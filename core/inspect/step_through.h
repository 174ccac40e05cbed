// One run of a function in the checker's interpreter, instruction by instruction, before and after
// a step. Both versions get the same input, and stop where they first differ.
#pragma once

#include "core/inspect/labels.h"
#include "core/state/program.h"

namespace phasewalk {

struct WalkRequest {
  /// The steps that lead to the earlier state.
  Sequence before;
  /// Without one, only that state is run.
  std::optional<Step> step;
  /// Unless these two are given, the input is one that the step gets wrong, or else the one that
  /// runs the most code.
  std::optional<std::string> function;
  /// An index among the function's inputs.
  std::optional<unsigned> input;
  /// Numbers that take the place of the input's first arguments. An empty text keeps one.
  std::vector<std::string> arguments;
  MESSAGE_FIELDS(WalkRequest, before, step, function, input, arguments)
};

/// An instruction that ran, or the entry to a function. A call has a second moment when it returns.
struct Moment {
  /// In the run's IR, counted from 1.
  unsigned row = 0;
  /// How many calls are under way.
  unsigned depth = 0;
  /// Its result, or what it stored, returned, branched on or printed. For an entry, the arguments.
  std::string value;
  MESSAGE_FIELDS(RunMoment, row, depth, value)
};

struct RecordedRun {
  std::string ir;
  std::vector<Moment> moments;
  /// The run went on after the last moment that was kept.
  bool isCut = false;
  /// Such as "returns 6".
  std::string ending;
  MESSAGE_FIELDS(RecordedRun, ir, moments, isCut, ending)
};

struct Walk {
  std::vector<NamedFunction> functions;
  std::string function;
  /// Such as "gcd(12, 18)". The chosen one is described with the arguments that it was given.
  std::vector<std::string> inputs;
  unsigned input = 0;
  RecordedRun before;
  /// It is missing without a step, and where the step has changed how the function may be called.
  std::optional<RecordedRun> after;
  bool differs = false;
  MESSAGE_FIELDS(WalkedRun, functions, function, inputs, input, before, after, differs)
};

llvm::Expected<Walk> stepThrough(Program &program, const WalkRequest &request);

} // namespace phasewalk
