// Better lessons than the inliner's heuristic can give: overrule it, and measure what that costs.
//
//   The heuristic keeps both calls of a static `swap`. Inline them, and `swap` and its callers
//   come to 21 bytes less. So the lesson is "inline", and its weight is 21.
//
// A file's size is one number for hundreds of decisions, which tells evolution little. Here, flips
// that reach different functions share a compilation, and each is judged by its own functions.
#pragma once

#include "core/mlgo/training/cloning.h"
#include "core/mlgo/training/rollout.h"

#include <deque>
#include <set>

namespace phasewalk::mlgo {

class Probing {
public:
  /// `usual` is the heuristic's trace, and must outlive this.
  explicit Probing(const Trace &usual);

  /// The flips of each compilation. Earlier ones hold more.
  size_t batchCount() const { return batches.size(); }
  std::vector<Flip> flipsOf(size_t batch) const;
  void learn(size_t batch, const Trace &flipped);

  /// What has been measured, and lightly the heuristic's own answer wherever nothing has.
  void addLessons(std::vector<Lesson> &lessons) const;

private:
  struct Probe {
    Flip flip;
    /// The functions whose code it can change.
    std::set<std::string> reach;
  };

  std::vector<Probe> planProbes() const;
  Probe probeOf(Flip flip) const;

  const Trace *usual;
  std::vector<std::vector<Probe>> batches;
  /// For each of the heuristic's decisions.
  std::vector<double> weights;
  /// The decisions of the flips that won, with their weights.
  std::deque<std::pair<Decision, double>> winners;
};

} // namespace phasewalk::mlgo
