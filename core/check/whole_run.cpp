#include "core/check/whole_run.h"

#include "core/check/machine/machine.h"
#include "core/module/entry_point.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

/// Beyond about this many operations, linking the program and running it is quicker.
constexpr int64_t fuelOfOriginal = 10'000'000;
/// Steps such as `reg2mem` make a program slower, and it should still be counted in the same way.
constexpr int64_t fuelAfterSteps = 8 * fuelOfOriginal;

} // namespace

std::optional<WholeRun> runMain(const Module &module, bool isOriginal) {
  const Function *main = findMain(module);
  if (!main)
    return std::nullopt;
  AddressSpace addresses(module.getDataLayout().getPointerSizeInBits());
  Code code = lowerModule(module, addresses);
  auto entry = find_if(code.functions,
                       [&](const FunctionCode &each) { return each.name == main->getName(); });
  if (entry == code.functions.end())
    return std::nullopt;

  Input input;
  input.calls = {entry->address};
  input.startsFromInitializers = true;
  Machine machine(code, isOriginal ? Role::Reference : Role::Candidate);
  machine.reset(input, isOriginal ? fuelOfOriginal : fuelAfterSteps);
  Stop stop = machine.resume();
  const FunctionCode *callee = machine.functionAt(machine.callee);
  bool exits = stop == Stop::CallsUnknown && callee && callee->name == "exit";
  if ((stop != Stop::Returned && !exits) || machine.memory.hasReadInput)
    return std::nullopt;

  std::string behaviour;
  for (const Cell &status : exits ? machine.arguments : machine.results)
    behaviour += std::to_string(status.bits) + "\n";
  for (const auto &[stream, text] : machine.printed)
    behaviour += text;
  return WholeRun{machine.executed, Hash::of(behaviour)};
}

} // namespace phasewalk::check
