// What a step has to say: the text that it prints and, for a user's pass, its notes and its fault.
//
// The step is taken again for this, on a copy with the names of values, since a state that comes
// from the cache has run no pass and the true run has only numbers to print.
#pragma once

#include "core/state/program.h"
#include "core/user_passes/user_pass.h"

namespace phasewalk {

/// A note of a user's pass on a function, a block or an instruction.
struct PlacedNote {
  std::string text;
  /// In StepOutput's IR, counted from 1.
  unsigned row = 0;
  std::string function;
  /// The block's index in its function, and the instruction's in its block.
  Nullable<unsigned> block;
  Nullable<unsigned> instruction;
  MESSAGE_FIELDS(PlacedNote, text, row, function, block, instruction)
};

struct StepOutput {
  std::string output;
  std::vector<PlacedNote> notes;
  /// Why a user's pass failed, if it did.
  std::optional<std::string> fault;
  /// The rows of the instructions that the verifier objects to.
  std::vector<unsigned> invalidRows;
  /// The module as the pass left it. It is there only if a note or a row refers to it.
  std::optional<std::string> ir;
  /// The user's pass did something else in the true run, in which local values have no names.
  bool dependsOnNames = false;
  MESSAGE_FIELDS(StepOutput, output, notes, fault, invalidRows, ir, dependsOnNames)
};

/// Whether it is worth taking the step again for its text.
bool mayPrint(const Step &step, const UserPasses *userPasses);

/// `takePrinted` gives what LLVM has printed since the program's listener was last called.
llvm::Expected<StepOutput> watchOutput(Program &program, llvm::ArrayRef<Step> before,
                                       const Step &step,
                                       llvm::function_ref<std::string()> takePrinted);

} // namespace phasewalk
