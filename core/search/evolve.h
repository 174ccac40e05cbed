// `auto`: evolution from good openings.
//
//   1. Try -Oz and the mined openings (library.h).
//   2. Keep the few best. Add the mined endings to them, and then change them (mutation.h). A
//   worker
//      runs only what follows the change.
//   3. Drop the steps that the best does not need.
//
// Each candidate loses its steps without effect, and where costs are free it ends at its best
// state.
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

std::vector<OptionSpec> evolveOptions();
MakeAlgorithm makeEvolve;

} // namespace phasewalk
