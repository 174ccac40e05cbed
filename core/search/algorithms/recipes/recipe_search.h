// `auto` for bytes: hill climbing on a whole recipe, from what `clang -Oz` does.
#pragma once

#include "core/search/runtime/algorithm.h"

namespace phasewalk {

/// `starts` are the user's own sequences. The search goes on from the best of those and of -Oz.
std::unique_ptr<Algorithm> makeRecipeSearch(SearchContext &search, std::vector<Sequence> starts);

/// Whether the form, reward and actions of the search call for that algorithm.
bool wantsRecipe(const SearchContext &search);

} // namespace phasewalk
