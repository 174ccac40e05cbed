// Sequences that did well on the training programs, for `auto` and `suggest` to try. `npm run mine`
// writes the files of library/.
//
// For instructions, each sequence also has a linear model of what it will gain, given the Autophase
// features of the state that it runs on. Together those models are the step policy.
#pragma once

#include "core/search/runtime/search_context.h"

namespace phasewalk {

/// What a part of the library was mined for.
enum class Goal : uint8_t { Instructions, InstructionsWithoutExtras, Bytes };

struct MinedSequence {
  Sequence steps;
  /// A weight for each Autophase feature, and then a constant. It is empty if there is no model.
  std::vector<double> weights = {};
};

/// In each list, a sequence was chosen to help most where those before it helped least.
struct Library {
  /// To run from the start.
  std::vector<MinedSequence> openings;
  /// To add to a good sequence.
  std::vector<MinedSequence> endings;
};

Library minedLibrary(Goal goal);
/// The part that suits the search's reward and actions.
Library libraryFor(const SearchContext &search);

/// Sorts the sequences by the gain that the policy expects of them, the greatest first. `autophase`
/// describes the state that they would run on. Those without a model go last, in the order given.
void rankByPolicy(std::vector<MinedSequence> &sequences, llvm::ArrayRef<double> autophase);

/// Asks for the cost of the steps, and for all the features that rankByPolicy needs.
EvaluationRequest withFeatures(Sequence steps);

/// The steps that the library's sequences may keep in this search.
Sequence stepsAllowedIn(const SearchContext &search);

/// Close to -Oz, in actions, so that a search can change what is inside it.
Sequence ozInParts();

} // namespace phasewalk
