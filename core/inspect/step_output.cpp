#include "core/inspect/step_output.h"

#include "core/inspect/labels.h"
#include "core/module/listing.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The notes in the order of their rows. Those on values that were erased later are dropped.
std::vector<PlacedNote> placeNotes(const Module &module, const Listing &listing,
                                   ArrayRef<PassNote> notes) {
  DenseMap<const Value *, SmallVector<StringRef, 1>> texts;
  for (const PassNote &note : notes)
    texts[note.value].push_back(note.text);
  std::vector<PlacedNote> placed;
  for (const Function &function : module) {
    auto place = [&](const Value &value, Nullable<unsigned> block, Nullable<unsigned> instruction) {
      for (StringRef text : texts.lookup(&value))
        placed.push_back(
            {text.str(), listing.rowOf(value), symbolOf(function), block, instruction});
    };
    if (!function.isDeclaration())
      place(function, std::nullopt, std::nullopt);
    for (auto [blockIndex, block] : enumerate(function)) {
      place(block, blockIndex, std::nullopt);
      for (auto [index, instruction] : enumerate(block))
        place(instruction, blockIndex, index);
    }
  }
  return placed;
}

/// The verifier gives no positions, but it quotes the instructions and blocks that it objects to.
std::vector<unsigned> findInvalidRows(const Module &module, const Listing &listing) {
  SmallVector<StringRef> rows(split(listing.text, '\n'));
  // Metadata is numbered afresh each time that it is printed.
  auto plain = [](StringRef row) { return row.split(", !").first.split(" #").first.trim(); };
  std::vector<unsigned> found;
  for (const Function &function : module) {
    std::string complaint;
    raw_string_ostream out(complaint);
    if (function.isDeclaration() || !verifyFunction(function, &out))
      continue;
    DenseSet<StringRef> quoted;
    for (StringRef row : split(complaint, '\n'))
      quoted.insert(plain(row));
    for (const BasicBlock &block : function) {
      if (!block.getTerminator())
        found.push_back(listing.rowOf(block.empty() ? cast<Value>(block) : block.back()));
      for (const Instruction &instruction : block)
        if (unsigned row = listing.rowOf(instruction); quoted.contains(plain(rows[row - 1])))
          found.push_back(row);
    }
  }
  llvm::sort(found);
  return found;
}

Expected<StepOutput> watchUserPass(Program &program, ArrayRef<Step> before, const Step &step,
                                   LiveModule &module) {
  PassReport report = runUserPass(*module, step.passName(), program.userPasses());
  StepOutput result{.output = std::move(report.output), .fault = report.fault};
  if (report.leftInvalidIr || (!report.notes.empty() && !report.fault)) {
    Listing listing(*module);
    result.notes = placeNotes(*module, listing, report.notes);
    if (report.leftInvalidIr)
      result.invalidRows = findInvalidRows(*module, listing);
    result.ir = std::move(listing.text);
  }
  if (report.fault)
    return result;
  StateCache &states = program.states();
  TRY_SET(State * earlier, states.advance(states.start(), before));
  std::optional<State *> reached = expectedToStdOptional(states.advance(*earlier, step));
  module.settle();
  result.dependsOnNames = !reached || (*reached)->fingerprint != digestModule(*module).fingerprint;
  return result;
}

} // namespace

bool mayPrint(const Step &step, const UserPasses *userPasses) {
  if (step.kind() == Step::Kind::UserPass) {
    const PassFile *file = userPasses ? userPasses->find(step.passName()) : nullptr;
    return file && StringRef(file->source).contains("console");
  }
  static constexpr StringLiteral signs[] = {"print", "aa-eval", "lint", "helloworld"};
  return !step.action() &&
         any_of(signs, [&](StringRef sign) { return step.pipeline().contains(sign); });
}

Expected<StepOutput> watchOutput(Program &program, ArrayRef<Step> before, const Step &step,
                                 function_ref<std::string()> takePrinted) {
  TRY_SET(LiveModule module, program.namedCopy(before));
  if (program.workListener())
    program.workListener()(step);
  if (step.kind() == Step::Kind::UserPass)
    return watchUserPass(program, before, step, module);
  TRY(Optimizer(module->getTargetTriple()).take(*module, step));
  // The host hears only of whole lines, so a last one is ended here, and that break is dropped.
  outs().flush();
  errs() << '\n';
  std::string printed = takePrinted();
  if (StringRef(printed).ends_with("\n"))
    printed.pop_back();
  return StepOutput{.output = std::move(printed)};
}

} // namespace phasewalk
