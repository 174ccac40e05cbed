#include "core/rewards/costs.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {
namespace {

Expected<Datum> instructionCount(const Subject &subject) {
  return Datum::integer(subject.state.instructions);
}

} // namespace

ArrayRef<Cost> allCosts() {
  static constexpr Cost table[] = {
      {.name = "IrInstructionCount",
       .stem = "IrInstructionCount",
       .unit = "instructions",
       .description = "The number of instructions in the module.",
       .measure = instructionCount,
       .isFree = true},
  };
  return table;
}

Expected<double> measureCost(const Cost &cost, const Subject &subject) {
  TRY_SET(Datum value, subject.observe(cost.name));
  return value.as<Number>()->value;
}

} // namespace phasewalk
