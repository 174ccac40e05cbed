// What watches the original while inputs are being made. It makes up each value that the run reads
// for the first time, and notes which way the run went and which ways it might have gone.
#pragma once

#include "core/check/machine/derivations.h"

namespace phasewalk::check {

/// A way that a run did not take, and what would have made it.
struct Fork {
  /// Counting through the module.
  uint32_t edge = 0;
  Goal goal;
};

class Recorder {
public:
  Recorder(const Code &code, Random &random)
      : code(code), random(random), lastRunOfEdge(code.edgeCount), lastRunOfFork(code.edgeCount) {}

  /// The run will add to `input`.
  void begin(Input &input);
  /// Reads a value of the input, first making it up if it is new.
  Cell take(Key key, Part part);
  /// Gives the choice the value that the goal asks for, as nearly as makes sense for its kind.
  void apply(Change change, Input &changed);
  uint64_t drawValue(Part part, Input &changed);

  void noteEdge(uint32_t edge) {
    if (std::exchange(lastRunOfEdge[edge], run) != run)
      edges.push_back(edge);
  }
  void noteFork(uint32_t edge, Goal goal) {
    if (goal.derivation == 0)
      return;
    lastForks[forkCount++ % lastForks.size()] = {edge, goal};
    if (std::exchange(lastRunOfFork[edge], run) != run)
      forks.push_back({edge, goal});
  }
  /// One of the last few forks, if there were any.
  std::optional<Fork> pickLateFork();

  Derivations derivations;
  /// Each edge that the run took, and the first time that it passed by each other.
  std::vector<uint32_t> edges;
  std::vector<Fork> forks;
  /// The running function, whose constants are worth trying.
  const FunctionCode *function = nullptr;

private:
  uint64_t newObject(Input &changed) const;
  uint64_t drawInteger(unsigned width);

  const Code &code;
  Random &random;
  Input *input = nullptr;
  uint32_t run = 0;
  std::vector<uint32_t> lastRunOfEdge, lastRunOfFork;
  std::array<Fork, 6> lastForks;
  size_t forkCount = 0;
};

} // namespace phasewalk::check
