// The ways in which `auto` makes a new sequence from a good one, and what it has learnt about which
// of them, and which actions, are worth their time.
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
    /// The actions that were drawn for it, by their place in `steps`.
    std::vector<size_t> drawn = {};
  };

  /// `examples` are spliced in, and their actions are tried more often.
  Mutator(Sequence actions, llvm::ArrayRef<Sequence> examples, Random &random);

  Proposal propose(const Sequence &parent, const Sequence &mate);
  /// `gain` is 1 for a new best. `work` is in steps on the program.
  void rewardMutation(size_t mutation, double gain, double work);
  void rewardAction(const Step &action, bool hadEffect, double gain);
  /// It is never drawn again.
  void ban(const Step &action);
  /// Without the steps that are not allowed, or have been banned.
  Sequence allowedPartOf(Sequence steps) const;

private:
  struct Draft;
  struct Mutation {
    void (Mutator::*apply)(Draft &);
    /// What it has gained and cost so far, both starting from a guess.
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
