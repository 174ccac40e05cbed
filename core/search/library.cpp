#include "core/search/library.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

Sequence stepsIn(StringRef text) {
  Sequence steps;
  for (StringRef step : split(text, ' '))
    steps.push_back(step.str());
  return steps;
}

} // namespace

std::vector<Sequence> minedSequences(Goal goal) {
  std::vector<Sequence> sequences;
  auto add = [&](Goal itsGoal, StringRef steps) {
    if (itsGoal == goal)
      sequences.push_back(stepsIn(steps));
  };
#define SEQUENCE(GOAL, STEPS) add(Goal::GOAL, STEPS);
#include "core/search/library.def"
#undef SEQUENCE
  return sequences;
}

Sequence ozInParts() {
  return stepsIn("forceattrs inferattrs lower-expect simplifycfg sroa early-cse ipsccp "
                 "called-value-propagation globalopt mem2reg instcombine simplifycfg "
                 "scc-oz-module-inliner deadargelim globalopt globaldce elim-avail-extern "
                 "rpo-functionattrs float2int lower-constant-intrinsics loop-deletion instcombine "
                 "simplifycfg-late vector-combine instcombine licm instsimplify div-rem-pairs "
                 "tailcallelim simplifycfg globaldce constmerge");
}

} // namespace phasewalk
