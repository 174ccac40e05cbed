#include "core/execution/measures.h"

#include "core/check/whole_run.h"
#include "core/codegen/object_size.h"
#include "core/execution/executable.h"
#include "core/execution/host_job.h"
#include "core/module/entry_point.h"
#include "core/support/error.h"
#include "core/support/message_json.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// A task for the engine, and the code that it is given.
struct HostJob {
  HostTask task;
  /// Names the work in the message, if it aborts.
  StringLiteral work;
  ExecutableOptions code = {};
};

// The size is taken as ObjectTextSizeBytes is, and the count does not depend on the machine code.
constexpr HostJob linking = {HostTask::Link, "linking", {.level = CodeGenOptLevel::None}};
constexpr HostJob counting = {
    HostTask::Count, "counting", {CodeGenOptLevel::None, /*countsBlocks=*/true}};
constexpr HostJob sampling = {HostTask::Sample, "timing"};
constexpr HostJob timing = {HostTask::Time, "timing"};
constexpr HostJob building = {HostTask::Build, "building"};

/// What a state keeps of an answer. The output can be large, so only its hash and size are kept.
struct KeptAnswer {
  HostAnswer answer;
  Hash outputHash;
  uint64_t textBytes = 0;
  MESSAGE_FIELDS(KeptAnswer, answer, outputHash, textBytes)
};

Expected<HostAnswer> ask(const Subject &subject, const HostJob &job) {
  return askHost(subject, job.task, [&] { return emitForLinking(subject, job.code); });
}

/// The job is done only once for a state.
Expected<KeptAnswer> askOnce(const Subject &subject, const HostJob &job) {
  auto compute = [&]() -> Expected<Datum> {
    KeptAnswer kept;
    TRY_SET(const Module *module, subject.module());
    kept.answer.error = whyNotRunnable(*module);
    if (!kept.answer.error) {
      TRY_SET(kept.answer, ask(subject, job));
    }
    if (std::optional<Bytes> output = std::exchange(kept.answer.output, std::nullopt)) {
      kept.outputHash = Hash::of(output->data);
      if (job.task == HostTask::Link) {
        TRY_SET(ObjectSizes sizes, measureObject(output->data));
        kept.textBytes = sizes.text;
      }
    }
    return Datum::text(encode(kept));
  };
  TRY_SET(Datum text, subject.program.states().remember(subject.state, job.work, compute));
  return decodeText<KeptAnswer>(text.as<Tensor>()->bytes);
}

Expected<KeptAnswer> askOfStart(const Subject &subject, const HostJob &job) {
  return askOnce(subject.atStart(), job);
}

Error checkDone(const HostAnswer &answer) {
  return answer.error ? stepError(*answer.error) : Error::success();
}

Error behavesDifferently() {
  return stepError("Once optimised, the program behaves differently, so its speed does not count. "
                   "The usual cause is undefined behaviour. Validate the steps, or clang<O3> "
                   "and clang<Oz>, which are the baselines.");
}

/// Runs the state, and fails unless it prints and ends as the unoptimised program does.
Expected<HostAnswer> faithfulRun(const Subject &subject, const HostJob &job) {
  TRY_SET(KeptAnswer original, askOfStart(subject, job));
  if (original.answer.error)
    return inputError("Speed cannot be measured. " + *original.answer.error);
  TRY_SET(KeptAnswer run, askOnce(subject, job));
  TRY(checkDone(run.answer));
  auto behaviourOf = [](const KeptAnswer &kept) {
    return std::tie(kept.answer.exitCode, kept.answer.stdoutBytes, kept.outputHash);
  };
  if (behaviourOf(run) != behaviourOf(original))
    return behavesDifferently();
  return run.answer;
}

/// The state's run in the checker's interpreter, if that can make it. It is made only once.
Expected<std::optional<check::WholeRun>> interpretOnce(const Subject &subject) {
  auto compute = [&]() -> Expected<Datum> {
    TRY_SET(const Module *module, subject.module());
    bool isOriginal = &subject.state == &subject.program.states().start();
    return Datum::text(encode(check::runMain(*module, isOriginal)));
  };
  TRY_SET(Datum text, subject.program.states().remember(subject.state, "interpreting", compute));
  return decodeText<std::optional<check::WholeRun>>(text.as<Tensor>()->bytes);
}

std::vector<double> secondsIn(const HostAnswer &run) {
  return run.seconds.value_or(std::vector<double>());
}

Expected<std::vector<double>> sortedSamples(const Subject &subject) {
  TRY_SET(HostAnswer run, faithfulRun(subject, sampling));
  std::vector<double> seconds = secondsIn(run);
  if (seconds.empty())
    return inputError("Bad request: a timed run has seconds.");
  sort(seconds);
  return seconds;
}

Datum truthOf(bool value) { return {Number{DType::Bool, value ? 1.0 : 0.0}}; }
Datum secondsOf(ArrayRef<double> seconds) { return {Tensor::of(DType::Float64, seconds)}; }

} // namespace

Expected<Datum> isBuildable(const Subject &subject) {
  TRY_SET(KeptAnswer linked, askOfStart(subject, linking));
  return truthOf(!linked.answer.error);
}

Expected<Datum> isRunnable(const Subject &subject) {
  TRY_SET(KeptAnswer linked, askOfStart(subject, linking));
  return truthOf(linked.answer.importsOnlyWasi.value_or(false));
}

Expected<Datum> linkedTextSize(const Subject &subject) {
  TRY_SET(Datum buildable, isBuildable(subject));
  if (buildable == truthOf(false))
    return subject.observe("ObjectTextSizeBytes");
  TRY_SET(KeptAnswer linked, askOnce(subject, linking));
  TRY(checkDone(linked.answer));
  return Datum::integer(static_cast<int64_t>(linked.textBytes));
}

Expected<Datum> measureBuildtime(const Subject &subject) {
  TRY_SET(Datum buildable, isBuildable(subject));
  if (buildable == truthOf(false))
    return secondsOf({});
  // The host's clock is read before code generation, and again after linking.
  TRY_SET(HostAnswer before, askHost(subject, HostTask::Clock, [] { return std::string(); }));
  TRY_SET(HostAnswer after, ask(subject, building));
  TRY(checkDone(after));
  return secondsOf(after.clock.value_or(0) - before.clock.value_or(0));
}

Expected<Datum> measureRuntime(const Subject &subject) {
  TRY_SET(Datum runnable, isRunnable(subject));
  if (runnable == truthOf(false))
    return secondsOf({});
  TRY_SET(HostAnswer run, ask(subject, timing));
  TRY(checkDone(run));
  return secondsOf(secondsIn(run));
}

Expected<Datum> runtimeMedian(const Subject &subject) {
  TRY_SET(std::vector<double> seconds, sortedSamples(subject));
  double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
  return Datum{Number{DType::Float64, median}};
}

Expected<Datum> runtimeNoise(const Subject &subject) {
  TRY_SET(std::vector<double> seconds, sortedSamples(subject));
  return Datum{Number{DType::Float64, (seconds.back() - seconds.front()) / 2}};
}

Expected<Datum> executedInstructions(const Subject &subject) {
  TRY_SET(std::optional<check::WholeRun> original, interpretOnce(subject.atStart()));
  if (original) {
    TRY_SET(std::optional<check::WholeRun> interpreted, interpretOnce(subject));
    if (interpreted && interpreted->behaviour != original->behaviour)
      return behavesDifferently();
    if (interpreted)
      return Datum::integer(interpreted->executed);
  }
  TRY_SET(HostAnswer run, faithfulRun(subject, counting));
  return Datum::integer(run.executed.value_or(0));
}

} // namespace phasewalk
