#include "core/search/algorithms/evolve/library.h"

#include "core/observations/autophase.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

Sequence stepsIn(StringRef text) {
  Sequence steps;
  for (StringRef step : split(text, ' '))
    steps.push_back(step.str());
  return steps;
}

/// The policy's inputs do not grow with the program: each is the root of a feature's share of the
/// instructions, and the count of instructions itself becomes its logarithm.
std::vector<double> inputsOf(ArrayRef<double> autophase) {
  constexpr size_t totalInstructions = 51;
  double total = std::max(autophase[totalInstructions], 1.0);
  std::vector<double> inputs;
  for (double count : autophase)
    inputs.push_back(std::sqrt(count / total));
  inputs[totalInstructions] = std::log(total) / 8;
  inputs.push_back(1);
  return inputs;
}

} // namespace

Library minedLibrary(Goal goal) {
  Library library;
#define OPENING(STEPS, ...) library.openings.push_back({stepsIn(STEPS), {__VA_ARGS__}});
#define ENDING(STEPS, ...) library.endings.push_back({stepsIn(STEPS), {__VA_ARGS__}});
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

Library libraryFor(const SearchContext &search) {
  if (search.reward.cost->unit == "bytes")
    return minedLibrary(Goal::Bytes);
  Library library = minedLibrary(
      search.actionSet == NamedSet::All ? Goal::Instructions : Goal::InstructionsWithoutExtras);
  if (search.form != Form::Any)
    llvm::erase_if(library.openings, [](const MinedSequence &opening) {
      return is_contained(opening.steps, stepsOf(Baseline::Oz, LevelsOf::Clang).front());
    });
  return library;
}

void rankByPolicy(std::vector<MinedSequence> &sequences, ArrayRef<double> autophase) {
  if (autophase.empty())
    return;
  std::vector<double> inputs = inputsOf(autophase);
  auto gainOf = [&](const MinedSequence &sequence) -> double {
    const std::vector<double> &weights = sequence.weights;
    return weights.empty()
               ? -HUGE_VAL
               : std::inner_product(weights.begin(), weights.end(), inputs.begin(), 0.0);
  };
  stable_sort(sequences, [&](const auto &a, const auto &b) { return gainOf(a) > gainOf(b); });
}

EvaluationRequest withFeatures(Sequence steps) {
  auto all = seq<uint64_t>(autophaseFeatures().size());
  return {.steps = std::move(steps), .features = {all.begin(), all.end()}};
}

Sequence stepsAllowedIn(const SearchContext &search) {
  Sequence allowed = search.actions;
  if (search.actionSet != NamedSet::None)
    llvm::erase_if(allowed, [](const Step &step) {
      return step.has(Action::Faulty) || step.has(Action::Unsteady);
    });
  if (search.actionSet == NamedSet::All) {
    append_range(allowed, stepsOf(Baseline::Oz, LevelsOf::Opt));
    if (search.form == Form::Any)
      append_range(allowed, stepsOf(Baseline::Oz, LevelsOf::Clang));
  }
  return allowed;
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
