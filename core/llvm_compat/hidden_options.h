// Options of LLVM that are private to one of its source files. They can be reached only by their
// names on the command line, and nothing checks their types. Each holds for the whole instance.
#pragma once

#include <optional>

namespace phasewalk::compat {

/// Lets the parser of textual IR accept names that the text never defines.
void allowIncompleteIr(bool isAllowed);

/// The fewest cases for which a switch becomes a jump table. Nothing restores LLVM's default,
/// unless a step has set the option.
void setFewestJumpTableEntries(std::optional<unsigned> entries);

} // namespace phasewalk::compat
