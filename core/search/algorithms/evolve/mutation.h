// The mutations by which the `auto` search makes a new sequence from a good one:
//
//   sroa, gvn, dce   becomes   sroa, licm, gvn, dce   (insert)   or   sroa, dce, gvn   (swap)
//
// It learns as it goes. A mutation is chosen more often if it has lately gained much for the steps
// that it ran, and an action is drawn less often if it has lately had no effect.
#pragma once

#include "core/passes/sequence.h"
#include "core/support/random.h"

#include "llvm/ADT/StringMap.h"

namespace phasewalk {

class Mutator {
public:
  struct Proposal {
    Sequence steps;
    size_t mutation = 0;
    /// The positions in `steps` of the actions that were drawn at random for this proposal.
    std::vector<size_t> drawn = {};
  };

  /// `examples` are good sequences. Mutations copy slices of them, and their actions are drawn more
  /// often.
  Mutator(Sequence actions, llvm::ArrayRef<Sequence> examples, Random &random);

  Proposal propose(const Sequence &parent, const Sequence &mate);
  /// Reports how a proposal did. `gain` is 1 for a new best, and `work` is its cost in steps run.
  void rewardMutation(size_t mutation, double gain, double work);
  void rewardAction(const Step &action, bool hadEffect, double gain);
  /// Stops the action from ever being drawn again.
  void ban(const Step &action);
  /// Returns `steps` without those that are not among the actions or have been banned.
  Sequence allowedPartOf(Sequence steps) const;

private:
  struct Draft;
  struct Mutation {
    void (Mutator::*apply)(Draft &);
    /// Its recent gain and work, as decaying sums that start from a guess.
    double gain;
    double work;
  };

  size_t placeIn(const Sequence &steps);
  void insertDrawn(Draft &draft, size_t place, size_t count);
  Sequence slice(const Sequence &steps, size_t longest);
  void appendCleanUp(Draft &draft);

  void appendActions(Draft &draft);
  void insertActions(Draft &draft);
  void deleteSteps(Draft &draft);
  void replaceStep(Draft &draft);
  void swapSteps(Draft &draft);
  void repeatTail(Draft &draft);
  void appendExample(Draft &draft);
  void insertExample(Draft &draft);
  void spliceMate(Draft &draft);
  void openOz(Draft &draft);

  Sequence actions;
  std::vector<double> weights;
  llvm::StringMap<size_t> indexOf;
  std::vector<Sequence> examples;
  std::vector<Mutation> mutations;
  Random &random;
};

} // namespace phasewalk
