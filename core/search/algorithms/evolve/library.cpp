#include "core/search/algorithms/evolve/library.h"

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

Library minedLibrary(Goal goal) {
  Library library;
#define OPENING(STEPS) library.openings.push_back(stepsIn(STEPS));
#define ENDING(STEPS) library.endings.push_back(stepsIn(STEPS));
  switch (goal) {
  case Goal::Instructions:
#include "core/search/algorithms/evolve/library/instructions.def"
    break;
  case Goal::InstructionsWithoutExtras:
#include "core/search/algorithms/evolve/library/instructions-without-extras.def"
    break;
  case Goal::Bytes:
#include "core/search/algorithms/evolve/library/bytes.def"
    break;
  }
#undef OPENING
#undef ENDING
  return library;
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
