#include "core/inspect/step_through.h"

#include "core/check/checker.h"
#include "core/check/machine/describe.h"
#include "core/check/step_kinds.h"
#include "core/check/test_suite.h"
#include "core/module/listing.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

#include <bit>

using namespace llvm;

namespace phasewalk {
namespace {

using check::Code;
using check::FunctionCode;
using check::Machine;
using check::Reach;
using check::TestCase;

constexpr size_t mostMoments = 20'000;
constexpr size_t mostInputs = 30;
/// For an input that the checker did not make, in the interpreter's operations.
constexpr int64_t fuelOfOwnInput = 3'000'000;

/// One of the two states, ready to be watched.
struct Version {
  std::vector<NamedFunction> functions;
  std::string ir;
  Code code;
};

Expected<Version> lowerToWatch(Program &program, ArrayRef<Step> steps,
                               check::AddressSpace &addresses) {
  TRY_SET(LiveModule module, program.namedCopy(steps));
  Listing listing(*module);
  Code code = check::lowerModule(*module, addresses, &listing);
  if (!code.obstacle.empty())
    return inputError("The interpreter cannot run this program: " + code.obstacle + ".");
  return Version{listFunctions(*module), std::move(listing.text), std::move(code)};
}

size_t bytesPrinted(const Machine &machine) {
  return machine.printed.empty() ? 0 : machine.printed.back().second.size();
}

/// Has the machine add its moments to `run`, which must outlive its runs.
void record(Machine &machine, RecordedRun &run) {
  machine.watcher = [&, printedBefore = size_t{0}](const check::Watch &watch,
                                                   ArrayRef<check::Cell> cells) mutable {
    // The later version borrows the functions that it has lost from the earlier one.
    const FunctionCode *function = machine.currentFunction();
    const std::vector<FunctionCode> &own = machine.code.functions;
    if (run.isCut || std::less()(function, own.data()) || std::less()(&own.back(), function))
      return;
    Moment moment{watch.row, static_cast<unsigned>(machine.callDepth()),
                  check::describeValues(machine, cells, watch.parts)};
    if (bytesPrinted(machine) > printedBefore) {
      constexpr size_t longestQuote = 80;
      moment.value = "prints \"";
      raw_string_ostream(moment.value)
              .write_escaped(
                  StringRef(machine.printed.back().second).substr(printedBefore, longestQuote))
          << '"';
    }
    printedBefore = bytesPrinted(machine);
    if (watch.isDone && !run.moments.empty() && run.moments.back().row == moment.row &&
        run.moments.back().depth == moment.depth)
      run.moments.pop_back();
    run.isCut = run.moments.size() == mostMoments;
    if (!run.isCut)
      run.moments.push_back(std::move(moment));
  };
}

Error setArgument(check::Input &input, const FunctionCode &function, size_t index, StringRef text) {
  if (index >= function.parameters.size())
    return inputError(check::readableName(function.name) + " takes only " +
                      Twine(function.parameters.size()) + " arguments.");
  const check::Argument &parameter = function.parameters[index];
  check::Choice choice{
      Machine::keyOfArgument(function, count(input.calls, function.address) - 1, index),
      parameter.width, parameter.kind};
  int64_t whole = 0;
  if (double real = 0; parameter.kind == check::Kind::Float && to_float(text, real))
    choice.value = parameter.width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(real))
                                         : std::bit_cast<uint64_t>(real);
  else if (parameter.kind == check::Kind::Pointer)
    return inputError("Argument " + Twine(index + 1) +
                      " is a pointer, which comes from the chosen input. Leave its place empty.");
  else if (parameter.kind != check::Kind::Float && to_integer(text, whole))
    choice.value = whole;
  else if (parameter.kind == check::Kind::Float || !to_integer(text, choice.value))
    return inputError("Argument " + Twine(index + 1) + ", '" + text.take_front(40) +
                      "', is not a number of its type.");
  input.write(choice);
  return Error::success();
}

class Walker {
public:
  Walker(check::TestSuite &suite, const Version &before, const Version *after, bool keepsFunctions)
      : suite(suite), before(before), after(after), keepsFunctions(keepsFunctions) {}
  Expected<Walk> walk(const WalkRequest &request);

private:
  const TestCase *findCounterexample() const;
  /// The checker's inputs that end with a call of the function, with those that run the most first.
  std::vector<TestCase> inputsOf(const FunctionCode &function) const;
  const FunctionCode *pickFunction(const std::optional<std::string> &name,
                                   const TestCase *counterexample) const;
  std::string describe(const TestCase &test) const;
  void run(const TestCase &test, Walk &walk) const;

  check::TestSuite &suite;
  const Version &before;
  const Version *after;
  /// Whether internal functions, too, must behave alike in both versions.
  bool keepsFunctions;
};

const TestCase *Walker::findCounterexample() const {
  const TestCase *found =
      after ? suite.run(before.code, after->code, Reach::FromOutside).failed : nullptr;
  // A direct call is the shorter way to the fault, if it finds one.
  const TestCase *direct =
      after && keepsFunctions ? suite.run(before.code, after->code, Reach::Direct).failed : nullptr;
  return direct ? direct : found;
}

std::vector<TestCase> Walker::inputsOf(const FunctionCode &function) const {
  std::vector<TestCase> inputs;
  Reach reach = function.isEntry ? Reach::FromOutside : Reach::Direct;
  for (const TestCase &test : suite.casesFor(reach).cases)
    if (test.input.calls.back() == function.address)
      inputs.push_back(test);
  // Small numbers are the easiest to follow.
  auto rank = [](const TestCase &test) {
    auto isLarge = [](const check::Choice &choice) {
      return choice.kind == check::Kind::Integer && choice.value > UINT8_MAX;
    };
    return std::tuple(-std::ssize(test.edges), count_if(test.firstChoices, isLarge), test.fuelUsed);
  };
  llvm::stable_sort(inputs,
                    [&](const TestCase &a, const TestCase &b) { return rank(a) < rank(b); });
  if (inputs.size() > mostInputs)
    inputs.resize(mostInputs);
  if (inputs.empty()) {
    TestCase &own = inputs.emplace_back(TestCase{.fuelUsed = fuelOfOwnInput});
    own.input.calls = {function.address};
    own.input.reach = reach;
    own.input.startsFromInitializers = true;
  }
  return inputs;
}

const FunctionCode *Walker::pickFunction(const std::optional<std::string> &name,
                                         const TestCase *counterexample) const {
  // A function with parameters shows more than `main`, which tends to take long.
  StringSet<> kept;
  for (const NamedFunction &function : after ? after->functions : before.functions)
    kept.insert(function.name);
  auto merit = [&](const FunctionCode &function) {
    return std::tuple(function.hasBody(), function.name == name,
                      counterexample && counterexample->input.calls.back() == function.address,
                      kept.contains(function.name), function.isEntry || keepsFunctions,
                      !function.parameters.empty());
  };
  auto best = max_element(before.code.functions,
                          [&](const auto &a, const auto &b) { return merit(a) < merit(b); });
  return best != before.code.functions.end() && best->hasBody() ? &*best : nullptr;
}

std::string Walker::describe(const TestCase &test) const {
  Machine machine(before.code, check::Role::Reference);
  machine.runAlone(test.input, 3 * fuelOfOwnInput, nullptr);
  return machine.entry ? check::describeInput(machine, test.input, test.firstChoices) : "";
}

void Walker::run(const TestCase &test, Walk &walk) const {
  walk.before.ir = before.ir;
  check::Comparison comparison(before.code, after ? after->code : before.code);
  record(comparison.reference, walk.before);
  if (!after || !comparison.canCall(test.input) ||
      (test.input.reach == Reach::Direct && !keepsFunctions)) {
    comparison.reference.runAlone(test.input, 3 * fuelOfOwnInput, nullptr);
    walk.before.ending = check::describeStop(comparison.reference);
    return;
  }
  RecordedRun &later = walk.after.emplace(RecordedRun{.ir = after->ir});
  record(comparison.candidate, later);
  walk.differs = comparison.run(test) == check::Comparison::Differs;
  if (walk.differs) {
    walk.before.ending = comparison.difference.before;
    later.ending = comparison.difference.after;
    return;
  }
  walk.before.ending = check::describeStop(comparison.reference);
  later.ending = check::isFair(comparison.reference.stop)
                     ? check::describeStop(comparison.candidate)
                     : "may do anything on this input";
}

Expected<Walk> Walker::walk(const WalkRequest &request) {
  const TestCase *counterexample = findCounterexample();
  const FunctionCode *function = pickFunction(request.function, counterexample);
  if (!function)
    return inputError("No function has a body, so there is nothing to run.");
  std::vector<TestCase> inputs = inputsOf(*function);
  if (counterexample && counterexample->input.calls.back() == function->address)
    inputs.insert(inputs.begin(), *counterexample);

  Walk walk{.functions = before.functions, .function = json::fixUTF8(function->name)};
  walk.input = request.input.value_or(0) < inputs.size() ? request.input.value_or(0) : 0;
  TestCase &chosen = inputs[walk.input];
  for (auto [index, text] : enumerate(request.arguments))
    if (!text.empty()) {
      TRY(setArgument(chosen.input, *function, index, text));
      chosen.fuelUsed = fuelOfOwnInput;
    }
  walk.inputs.reserve(inputs.size());
  for (const TestCase &test : inputs)
    walk.inputs.push_back(describe(test));
  run(chosen, walk);
  return walk;
}

} // namespace

Expected<Walk> stepThrough(Program &program, const WalkRequest &request) {
  TRY_SET(check::TestSuite * suite, check::suiteOf(program));
  check::AddressSpace addresses = suite->addresses;
  TRY_SET(Version before, lowerToWatch(program, request.before, addresses));
  if (!request.step)
    return Walker(*suite, before, nullptr, /*keepsFunctions=*/true).walk(request);
  Sequence steps = request.before;
  steps.push_back(*request.step);
  TRY_SET(Version after, lowerToWatch(program, steps, addresses));
  return Walker(*suite, before, &after, check::keepsEachFunction(*request.step)).walk(request);
}

} // namespace phasewalk
