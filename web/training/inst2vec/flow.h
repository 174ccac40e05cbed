// The graph of control and data flow between a module's statements.
#pragma once

#include "core/observations/inst2vec/inst2vec_statements.h"

namespace phasewalk::inst2vec {

/// Each statement's neighbours, in either direction.
using Flow = std::vector<llvm::SmallVector<uint32_t, 4>>;

/// Joins a statement to the next of its block, and to those that define the values, arguments,
/// globals, functions and labels that it names.
Flow flowOf(const Statements &statements);

} // namespace phasewalk::inst2vec
