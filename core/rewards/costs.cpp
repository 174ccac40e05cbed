#include "core/rewards/costs.h"

#include "core/codegen/object_size.h"
#include "core/execution/host_job.h"
#include "core/execution/measures.h"
#include "core/rewards/code_size.h"
#include "core/support/error.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk {
namespace {

Expected<Datum> instructionCount(const Subject &subject) {
  return Datum::integer(subject.state.instructions);
}

Expected<Datum> objectTextSize(const Subject &subject) {
  TRY_SET(std::string object, emitCode(subject, {.level = CodeGenOptLevel::None}));
  TRY_SET(ObjectSizes sizes, measureObject(object));
  return Datum::integer(static_cast<int64_t>(sizes.text));
}

Expected<Datum> codeSize(const Subject &subject) {
  TRY_SET(uint64_t bytes, measureCodeSize(subject));
  return Datum::integer(static_cast<int64_t>(bytes));
}

Expected<Datum> negatedOwnReward(const Subject &subject) {
  TRY_SET(HostAnswer answer, askHost(subject, HostTask::Score, [] { return std::string(); }));
  if (answer.error)
    return stepError(*answer.error);
  return Datum{Number{DType::Float64, 0 - answer.reward.value_or(0)}};
}

} // namespace

ArrayRef<Cost> allCosts() {
  static constexpr Cost table[] = {
      {.name = "IrInstructionCount",
       .stem = "IrInstructionCount",
       .unit = "instructions",
       .description = "The number of instructions in the module.",
       .measure = instructionCount,
       .isFree = true,
       .addsUp = true,
       .comparesIrWithOpt = true},
      {.name = "ObjectTextSizeBytes",
       .stem = "ObjectTextSize",
       .unit = "bytes",
       .description = "The text size of the object file from unoptimised code generation: code, "
                      "read-only data and unwind tables, or for WebAssembly the code section.",
       .measure = objectTextSize,
       .addsUp = true,
       .isPlatformDependent = true},
      {.name = "TextSizeBytes",
       .stem = "TextSize",
       .unit = "bytes",
       .description = "The text size of the linked program, or of the object file if the program "
                      "cannot be linked.",
       .measure = linkedTextSize,
       .isPlatformDependent = true},
      {.name = "CodeSizeBytes",
       .stem = "CodeSize",
       .unit = "bytes",
       .description =
           "What the object adds to a program, after optimised code generation: the text "
           "and data of llvm-size, or for WebAssembly code and data that is not all zero.",
       .measure = codeSize,
       .estimate = estimateCodeSize,
       .addsUp = true,
       .isPlatformDependent = true,
       .needsMinsize = true},
      {.name = "ExecutedInstructionCount",
       .stem = "ExecutedInstructionCount",
       .unit = "instructions executed",
       .description = "The number of IR instructions that a run of the program executes, not "
                      "counting those of the C and C++ libraries.",
       .measure = executedInstructions},
      {.name = "RuntimeMedian",
       .stem = "Runtime",
       .unit = "seconds",
       .description = "The median seconds of at least five runs, which are made once for a state.",
       .measure = runtimeMedian,
       .isPlatformDependent = true,
       .noise = "RuntimeNoise"},
  };
  return table;
}

const Cost &ownCost() {
  static constexpr Cost cost{.name = "own",
                             .stem = "own",
                             .unit = "points",
                             .description = "",
                             .measure = negatedOwnReward};
  return cost;
}

Expected<const Cost *> findCost(StringRef name) {
  return name == ownCost().name ? &ownCost() : findRow(allCosts(), "cost", name);
}

Expected<double> measureCost(const Cost &cost, const Subject &subject) {
  // The user's own cost is no observation, but it is kept with its state in the same way.
  auto measure = [&] { return cost.measure(subject); };
  TRY_SET(Datum value, &cost == &ownCost()
                           ? subject.program.states().remember(subject.state, cost.name, measure)
                           : subject.observe(cost.name));
  return value.as<Number>()->value;
}

Expected<Datum> measureBaseline(const Cost &cost, Baseline baseline, const Subject &subject) {
  TRY_SET(Subject optimised, subject.after(cost.baselineSteps(baseline, subject.program.isIr())));
  return optimised.observe(cost.name);
}

Expected<double> estimateCost(StringRef name, const Subject &subject) {
  TRY_SET(const Cost *cost, findCost(name));
  return cost->estimate ? cost->estimate(subject) : measureCost(*cost, subject);
}

} // namespace phasewalk
