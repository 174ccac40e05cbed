// Records how each value of a run was computed from the input, so that the computation can be
// walked backwards to find an input that takes another branch.
//
// If a run read x = 3 and found `(x + 1) >> 2 == 5` false, then walking back from "true" asks for 5
// from the shift, so 20 from the sum, and so x = 19. Each step changes one operand and holds the
// other still, so the answer is a good guess and not a proof.
#pragma once

#include "core/check/code/code.h"
#include "core/check/code/input.h"
#include "core/support/random.h"

namespace phasewalk::check {

/// A request that a value which was derived from the input should come out as `value`.
struct Goal {
  uint32_t derivation = 0;
  uint64_t value = 0;
  /// If set, any value other than the present one will do, and `value` is ignored.
  bool takesAnyOther = false;
};

/// A choice of the input, and the goal that has been walked back to it.
struct Change {
  Choice choice;
  Goal goal;
};

class Derivations {
public:
  void clear();

  // Each of these returns the new derivation, or zero once a run has made too many.
  uint32_t addChoice(const Choice &choice);
  uint32_t addOperation(const Op &op, const Cell &left, const Cell &right);
  /// A value that is zero when all the goals are met, as the result of `strcmp` is.
  uint32_t addJointGoals(llvm::ArrayRef<Goal> goals);

  /// Appends changes to the input that may meet the goal. A goal that needs an internal function's
  /// address is followed only if `mayNameInternalFunctions`, since no outside caller knows one.
  void solve(Goal goal, bool mayNameInternalFunctions, Random &random,
             std::vector<Change> &changes) const;
  /// The choices that the value was computed from. Only the nearest few dozen nodes are searched.
  std::vector<Choice> sourcesOf(uint32_t derivation) const;
  /// All the choices that the run read, in order.
  llvm::ArrayRef<Choice> choices() const { return read; }

private:
  struct Operand {
    uint64_t bits = 0;
    uint32_t derivation = 0;
    bool isMovable = false;
  };
  /// One operation of the run. A Load is a read of the input, and `left.bits` is its index in
  /// `read`. A Call is a set of joint goals: those of `joint` from `left.bits` up to `right.bits`.
  struct Node {
    Opcode code = Opcode::Move;
    uint8_t width = 0;
    uint8_t detail = 0;
    uint32_t stride = 0;
    Operand left = {};
    Operand right = {};
  };

  uint32_t add(const Node &node);
  static Goal stepBack(const Node &node, bool changesLeft, Goal goal, Random &random);

  std::vector<Node> nodes = {{}};
  std::vector<Choice> read;
  std::vector<Goal> joint;
};

} // namespace phasewalk::check
