// Finds better lessons than the inliner's heuristic can give, by overruling some of its decisions
// (a flip) and measuring the change in size.
//
//   The heuristic keeps both calls of a static `swap`. Inline them, and `swap` and its callers
//   come to 21 bytes less. So the lesson is "inline", and its weight is 21.
//
// A file's size is one number for hundreds of decisions, which tells evolution little. Here, flips
// that affect different functions are batched into one compilation, and each is judged by the size
// of only the functions that it affects.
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

  /// Each batch of flips takes one compilation. Earlier batches tend to be larger.
  size_t batchCount() const { return batches.size(); }
  std::vector<Flip> flipsOf(size_t batch) const;
  void learn(size_t batch, const Trace &flipped);

  /// Adds a lesson for each decision that was measured. For the others it adds the heuristic's own
  /// answer, with a small fixed weight.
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
  /// The weight of each of the heuristic's decisions as a lesson. Zero if a flip did better.
  std::vector<double> weights;
  /// The decisions of the flips that made the code smaller, with their weights.
  std::deque<std::pair<Decision, double>> winners;
};

} // namespace phasewalk::mlgo
