// Watches the original run while inputs are being made. It makes up each value that the run reads
// for the first time, and records the edges that the run took and those that it might have taken.
#pragma once

#include "core/check/machine/derivations.h"

namespace phasewalk::check {

/// An edge that a run did not take, and the goal that would have made the run take it.
struct Fork {
  /// The edge's number among those of the whole module.
  uint32_t edge = 0;
  Goal goal;
};

class Recorder {
public:
  Recorder(const Code &code, Random &random)
      : code(code), random(random), lastRunOfEdge(code.edgeCount), lastRunOfFork(code.edgeCount) {}

  /// Starts to record a run. The values that are made up for it are added to `input`.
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
  /// The edges that the run took, each once, and the first fork towards each edge that it passed
  /// by.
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
