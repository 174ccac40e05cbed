// The control-flow graph of a function in two states, with what differs between them marked.
//
//   entry: br label %test          entry: br label %test       entry is the same,
//   test:  %n = load i32, ptr %i   test:  %n = phi i32 ...     test has changed,
//   dead:  unreachable                                         and dead was removed.
//
// Numbers such as %7 move whenever an earlier value goes, so blocks and instructions are paired up
// first, and an operand differs only if its partner is another value.
#pragma once

#include "core/support/message.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace phasewalk {

enum class FlowChange : uint8_t { Same, Changed, Added, Removed };
SPELLINGS(FlowChange, "same", "changed", "added", "removed")

struct FlowLine {
  /// The instruction, without its metadata and its call's attribute group.
  std::string text;
  /// The other state's block has no such line here.
  bool changed = false;
  MESSAGE_FIELDS(FlowLine, text, changed)
};

struct FlowEdge {
  /// An index among the function's blocks.
  unsigned target = 0;
  /// "true", "false", a switch's cases, "default", "unwind", or nothing.
  std::string label;
  /// It closes a loop.
  bool back = false;
  MESSAGE_FIELDS(FlowEdge, target, label, back)
};

struct FlowBlock {
  std::string name;
  FlowChange change = FlowChange::Same;
  std::vector<FlowLine> lines;
  /// One for each distinct successor.
  std::vector<FlowEdge> edges;
  MESSAGE_FIELDS(FlowBlock, name, change, lines, edges)
};

struct FunctionChange {
  std::string name;
  /// The name, demangled.
  std::string label;
  FlowChange change = FlowChange::Same;
  MESSAGE_FIELDS(FunctionChange, name, label, change)
};

struct ControlFlow {
  /// Every function that has a body in either state.
  std::vector<FunctionChange> functions;
  /// The one that is drawn, unless there are none.
  Nullable<std::string> function;
  /// Its blocks in each state, with the entry first. There are none where it has no body.
  std::vector<FlowBlock> before;
  std::vector<FlowBlock> after;
  MESSAGE_FIELDS(ControlFlow, functions, function, before, after)
};

/// The blocks of one function, with nothing marked. Strips its metadata.
std::vector<FlowBlock> drawBlocks(llvm::Function &function);

/// Draws `function` or, if neither module has it, the first that changed. Strips its metadata.
ControlFlow compareControlFlow(llvm::Module &before, llvm::Module &after,
                               const std::optional<std::string> &function);

} // namespace phasewalk
