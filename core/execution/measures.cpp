#include "core/execution/measures.h"

#include "core/execution/executable.h"
#include "core/execution/host_job.h"
#include "core/program/entry_point.h"
#include "core/program/object_size.h"
#include "core/support/error.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// A job of web/engine/jobs.ts, and the code that it is given.
struct JobKind {
  StringLiteral name;
  /// For the message if it aborts.
  StringLiteral work;
  ExecutableOptions code = {};
};

// The size is taken as ObjectTextSizeBytes is, and the count does not depend on the machine code.
constexpr JobKind linking = {"link", "linking", {.level = CodeGenOptLevel::None}};
constexpr JobKind counting = {"count", "counting", {CodeGenOptLevel::None, /*countsBlocks=*/true}};
constexpr JobKind sampling = {"sample", "timing"};
constexpr JobKind timing = {"time", "timing"};
constexpr JobKind building = {"build", "building"};

Expected<JobAnswer> ask(const Subject &subject, const JobKind &job) {
  return askHost(subject, job.name, [&] { return emitForLinking(subject, job.code); });
}

/// The answer's fields, with a digest of its body. The job is done once for a state.
Expected<json::Object> askOnce(const Subject &subject, const JobKind &job) {
  auto compute = [&]() -> Expected<Datum> {
    json::Object fields;
    TRY_SET(const Module *module, subject.module());
    if (std::optional<std::string> reason = whyNotRunnable(*module)) {
      fields["error"] = *reason;
    } else {
      TRY_SET(JobAnswer answer, ask(subject, job));
      fields = std::move(answer.fields);
      fields["digest"] = Hash::of(answer.body);
      if (&job == &linking && !fields.get("error")) {
        TRY_SET(ObjectSizes sizes, measureObject(answer.body));
        fields["text"] = sizes.text;
      }
    }
    return Datum::text(formatv("{0}", json::Value(std::move(fields))));
  };
  TRY_SET(Datum text, subject.program.states().remember(subject.state, job.work, compute));
  TRY_SET(json::Value fields, json::parse(text.as<Tensor>()->bytes));
  return std::move(*fields.getAsObject());
}

Expected<json::Object> askOfStart(const Subject &subject, const JobKind &job) {
  TRY_SET(Subject start, subject.atBaseline(Baseline::O0));
  return askOnce(start, job);
}

Error checkDone(const json::Object &fields) {
  std::optional<StringRef> error = fields.getString("error");
  return error ? stepError(*error) : Error::success();
}

/// The run's fields, if it did as the unoptimised program does.
Expected<json::Object> faithfulRun(const Subject &subject, const JobKind &job) {
  TRY_SET(json::Object original, askOfStart(subject, job));
  if (std::optional<StringRef> error = original.getString("error"))
    return inputError("Speed cannot be measured. " + *error);
  TRY_SET(json::Object run, askOnce(subject, job));
  TRY(checkDone(run));
  if (run["ending"] != original["ending"] || run["digest"] != original["digest"])
    return stepError(
        "Once optimised, the program behaves differently, so its speed does not count. "
        "The usual cause is undefined behaviour. Validate the steps, or default<O3> "
        "and default<Oz>, which are the baselines.");
  return run;
}

std::vector<double> secondsIn(const json::Object &fields) {
  std::vector<double> seconds;
  if (const json::Array *list = fields.getArray("seconds"))
    for (const json::Value &value : *list)
      seconds.push_back(value.getAsNumber().value_or(0));
  return seconds;
}

Expected<std::vector<double>> sortedSamples(const Subject &subject) {
  TRY_SET(json::Object run, faithfulRun(subject, sampling));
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
  TRY_SET(json::Object linked, askOfStart(subject, linking));
  return truthOf(!linked.get("error"));
}

Expected<Datum> isRunnable(const Subject &subject) {
  TRY_SET(json::Object linked, askOfStart(subject, linking));
  return truthOf(linked.getBoolean("importsOnlyWasi").value_or(false));
}

Expected<Datum> linkedTextSize(const Subject &subject) {
  TRY_SET(Datum buildable, isBuildable(subject));
  if (buildable == truthOf(false))
    return subject.observe("ObjectTextSizeBytes");
  TRY_SET(json::Object linked, askOnce(subject, linking));
  TRY(checkDone(linked));
  return Datum::integer(linked.getInteger("text").value_or(0));
}

Expected<Datum> measureBuildtime(const Subject &subject) {
  TRY_SET(Datum buildable, isBuildable(subject));
  if (buildable == truthOf(false))
    return secondsOf({});
  // The host's clock is read before code generation, and again after linking.
  TRY_SET(JobAnswer before, askHost(subject, "clock", [] { return std::string(); }));
  TRY_SET(JobAnswer after, ask(subject, building));
  TRY(checkDone(after.fields));
  return secondsOf(after.fields.getNumber("clock").value_or(0) -
                   before.fields.getNumber("clock").value_or(0));
}

Expected<Datum> measureRuntime(const Subject &subject) {
  TRY_SET(Datum runnable, isRunnable(subject));
  if (runnable == truthOf(false))
    return secondsOf({});
  TRY_SET(JobAnswer run, ask(subject, timing));
  TRY(checkDone(run.fields));
  return secondsOf(secondsIn(run.fields));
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
  TRY_SET(json::Object run, faithfulRun(subject, counting));
  return Datum::integer(run.getInteger("executed").value_or(0));
}

} // namespace phasewalk
