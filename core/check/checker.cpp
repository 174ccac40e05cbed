#include "core/check/checker.h"

#include "core/check/link_rules.h"
#include "core/check/machine/describe.h"
#include "core/check/step_kinds.h"
#include "core/check/test_suite.h"
#include "core/module/structure_hasher.h"
#include "core/passes/actions.h"
#include "core/support/error.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk::check {

/// What is kept with a program between checks. It pays because the best sequences of a search,
/// which are checked one after another, share most of their steps.
struct CheckMemo {
  struct Header {
    std::string name;
    uint64_t attributes = 0;
  };

  CheckMemo(const Module &original, const WorkListener &listener)
      : suite(original,
              [listener] {
                if (listener)
                  listener("the check");
              }),
        rules(original) {}

  TestSuite suite;
  LinkRules rules;
  /// The results of earlier comparisons, by their reach and the fingerprints of the two states.
  std::map<std::tuple<Reach, Hash, Hash>, SuiteResult> results;
  /// The name and attributes of each defined function, by the hash of the module's shell (all of
  /// the module but its function bodies).
  std::unordered_map<Hash, std::vector<Header>> headers;
};

namespace {

constexpr size_t mostRemembered = 256;

class SequenceCheck {
public:
  SequenceCheck(Program &program, const CheckRequest &request, std::vector<State *> states)
      : program(program), memo(*program.checkMemo), request(request), states(std::move(states)) {}
  Expected<Verdict> run();
  Expected<std::vector<std::string>> listRunFunctions();

private:
  /// Consecutive steps, given by the indices in `states` of the state before them and the state
  /// after.
  struct Span {
    size_t first;
    size_t last;
  };

  bool hasEffect(size_t step) const {
    return states[step]->fingerprint != states[step + 1]->fingerprint;
  }
  /// The longest runs of steps that keep each function's meaning, ignoring steps with no effect.
  std::vector<Span> findDirectSpans() const;
  Expected<Code> lower(size_t state, AddressSpace &addresses);
  Expected<const SuiteResult *> compare(Span span, Reach reach);
  /// Bisects the span to find the step to blame. `differs` says how a state differs from the span's
  /// first, if it does, and `difference` is its answer for the span's last.
  Expected<Verdict> blame(Span span, Difference difference,
                          function_ref<Expected<std::optional<Difference>>(size_t)> differs);
  Expected<Verdict> blameForTest(Span span, const SuiteResult &result);
  Expected<std::optional<Difference>> findBreach(size_t state);
  Expected<ArrayRef<CheckMemo::Header>> headersOf(size_t state);
  /// The name of a function that the step changed and that no test ran, if there is one. `ran`
  /// holds the names of those that did run.
  Expected<std::optional<std::string>> findUnrun(size_t step, ArrayRef<const StringSet<> *> ran);
  Verdict failure(size_t step, const Twine &summary, const Twine &error) const;
  Verdict measured(Verdict verdict) const;

  Program &program;
  CheckMemo &memo;
  const CheckRequest &request;
  /// The start, and the state after each step.
  std::vector<State *> states;
  Evidence evidence;
};

std::vector<SequenceCheck::Span> SequenceCheck::findDirectSpans() const {
  std::vector<Span> spans;
  bool isOpen = false;
  for (size_t step : seq(request.steps.size())) {
    if (!hasEffect(step) || request.steps[step].isMark())
      continue;
    bool keeps = keepsEachFunction(request.steps[step]);
    if (keeps && !isOpen)
      spans.push_back({step, step});
    if (keeps)
      spans.back().last = step + 1;
    isOpen = keeps;
  }
  // If no step changed anything, compare the start with itself, so that the verdict's coverage
  // still says how much of this program a check can reach.
  if (states.front()->fingerprint == states.back()->fingerprint ||
      all_of(request.steps, std::mem_fn(&Step::isMark)))
    spans = {{0, 0}};
  return spans;
}

Expected<Code> SequenceCheck::lower(size_t state, AddressSpace &addresses) {
  TRY_SET(const Module *module, program.states().moduleOf(*states[state]));
  return lowerModule(*module, addresses);
}

Expected<const SuiteResult *> SequenceCheck::compare(Span span, Reach reach) {
  std::tuple key(reach, states[span.first]->fingerprint, states[span.last]->fingerprint);
  if (auto known = memo.results.find(key); known != memo.results.end())
    return &known->second;
  AddressSpace addresses = memo.suite.addresses;
  bool isFromStart = states[span.first]->fingerprint == states[0]->fingerprint;
  Code before;
  if (!isFromStart) {
    TRY_SET(before, lower(span.first, addresses));
  }
  TRY_SET(Code after, lower(span.last, addresses));
  SuiteResult &result = memo.results[key] =
      memo.suite.run(isFromStart ? memo.suite.original : before, after, reach);
  // There is no step to blame where the code is the same.
  if (states[span.first]->fingerprint == states[span.last]->fingerprint)
    result.failed = nullptr;
  return &result;
}

Verdict SequenceCheck::measured(Verdict verdict) const {
  verdict.inputs = evidence.inputs;
  verdict.coverage = static_cast<double>(evidence.blocks.count()) /
                     std::max<uint32_t>(memo.suite.original.blockCount, 1);
  return verdict;
}

Verdict SequenceCheck::failure(size_t step, const Twine &summary, const Twine &error) const {
  return measured({.status = Verdict::Failed,
                   .errors = {error.str()},
                   .summary = ("Failed. " + summary + " step " + Twine(step + 1) + ", " +
                               request.steps[step].text() + ".")
                                  .str(),
                   .culprit = Culprit{step + 1, request.steps[step]}});
}

Expected<Verdict>
SequenceCheck::blame(Span span, Difference difference,
                     function_ref<Expected<std::optional<Difference>>(size_t)> differs) {
  while (span.last - span.first > 1) {
    size_t middle = (span.first + span.last) / 2;
    TRY_SET(std::optional<Difference> found, differs(middle));
    (found ? span.last : span.first) = middle;
    difference = found.value_or(difference);
  }
  std::string subject = difference.input.empty() ? difference.function : difference.input;
  Verdict verdict = failure(span.first, "The program first goes wrong at",
                            subject + ": after the step it " + difference.after + "; before, it " +
                                difference.before + ".");
  verdict.difference = std::move(difference);
  return verdict;
}

Expected<Verdict> SequenceCheck::blameForTest(Span span, const SuiteResult &result) {
  AddressSpace addresses = memo.suite.addresses;
  TRY_SET(Code before, lower(span.first, addresses));
  return blame(span, result.difference, [&](size_t state) -> Expected<std::optional<Difference>> {
    TRY_SET(Code after, lower(state, addresses));
    Comparison comparison(before, after);
    if (comparison.run(*result.failed) == Comparison::Differs)
      return comparison.difference;
    return std::nullopt;
  });
}

Expected<std::optional<Difference>> SequenceCheck::findBreach(size_t state) {
  TRY_SET(const Module *module, program.states().moduleOf(*states[state]));
  return memo.rules.findBreach(*module);
}

Expected<ArrayRef<CheckMemo::Header>> SequenceCheck::headersOf(size_t state) {
  if (auto known = memo.headers.find(states[state]->shell); known != memo.headers.end())
    return known->second;
  TRY_SET(const Module *module, program.states().moduleOf(*states[state]));
  std::vector<CheckMemo::Header> &headers = memo.headers[states[state]->shell];
  StructureHasher hasher(*module);
  for (const Function &function : *module)
    if (!function.isDeclaration())
      headers.push_back({function.getName().str(), hasher.ofAttributes(function.getAttributes())});
  return headers;
}

Expected<std::optional<std::string>> SequenceCheck::findUnrun(size_t step,
                                                              ArrayRef<const StringSet<> *> ran) {
  TRY_SET(ArrayRef<CheckMemo::Header> before, headersOf(step));
  TRY_SET(ArrayRef<CheckMemo::Header> after, headersOf(step + 1));
  DenseSet<std::pair<uint64_t, uint64_t>> unchanged;
  for (auto [header, body] : zip(before, states[step]->bodies))
    unchanged.insert({body.fingerprint.low, header.attributes});
  for (auto [header, body] : zip(after, states[step + 1]->bodies)) {
    const std::string &name = header.name;
    if (!unchanged.contains({body.fingerprint.low, header.attributes}) &&
        (name.empty() || none_of(ran, [&](const StringSet<> *set) { return set->contains(name); })))
      return name;
  }
  return std::nullopt;
}

Expected<Verdict> SequenceCheck::run() {
  Span whole{0, request.steps.size()};
  TRY_SET(std::optional<Difference> breach, findBreach(whole.last));
  TRY_SET(const SuiteResult *outside, compare(whole, Reach::FromOutside));
  evidence = outside->evidence;
  if (breach)
    return blame(whole, *breach, [&](size_t state) { return findBreach(state); });
  if (outside->failed)
    return blameForTest(whole, *outside);

  // For each step, the functions that ran in the comparisons that span it.
  std::vector<SmallVector<const StringSet<> *, 2>> ran(whole.last, {&outside->evidence.functions});
  for (Span span : findDirectSpans()) {
    TRY_SET(const SuiteResult *direct, compare(span, Reach::Direct));
    if (direct->failed)
      return blameForTest(span, *direct);
    unsigned inputs = std::max(evidence.inputs, outside->evidence.inputs + direct->evidence.inputs);
    evidence.add(direct->evidence);
    evidence.inputs = inputs;
    for (size_t step : seq(span.first, span.last))
      ran[step].push_back(&direct->evidence.functions);
  }

  bool isAllDirect = true;
  for (auto [index, step] : enumerate(request.steps)) {
    if (!hasEffect(index))
      continue;
    isAllDirect &= keepsEachFunction(step);
    if (request.needsEvidence && step.has(Action::ChangesMeaning))
      return failure(index, "The program's meaning changes at",
                     step.text() +
                         " changes what programs do by design. To use it, turn validation off.");
    if (!request.needsEvidence || isRunByClang(step) || is_contained(request.exempt, step))
      continue;
    // The pass that an option turns on runs inside the pipelines that follow it.
    bool isOption = step.kind() == Step::Kind::Option;
    for (size_t acting : seq(index, isOption ? whole.last : index + 1)) {
      if (isOption && request.steps[acting].kind() != Step::Kind::Pipeline)
        continue;
      TRY_SET(std::optional<std::string> unrun, findUnrun(acting, ran[acting]));
      if (unrun)
        return failure(index, "There is no evidence for",
                       "Clang never runs " + step.text() + ", and it changed " +
                           readableName(*unrun) + ", which the check could not run.");
    }
  }

  if ((isAllDirect ? evidence : outside->evidence).inputs == 0)
    return Verdict{.summary =
                       "Not checked. No input ran to its end: " + memo.suite.mainObstacle() + "."};
  Verdict verdict = measured({.status = Verdict::Passed});
  verdict.summary = formatv("Passed. The code behaved as the original on {0:N} generated input{1}, "
                            "which ran {2}% of its blocks.",
                            verdict.inputs, verdict.inputs == 1 ? "" : "s",
                            static_cast<int>(100 * verdict.coverage));
  return verdict;
}

Expected<std::vector<std::string>> SequenceCheck::listRunFunctions() {
  size_t last = request.steps.size();
  TRY_SET(const SuiteResult *outside, compare({0, last}, Reach::FromOutside));
  TRY_SET(const SuiteResult *direct, compare({last, last}, Reach::Direct));
  std::vector<std::string> names;
  for (const SuiteResult *result : {outside, direct})
    for (StringRef name : result->evidence.functions.keys())
      names.push_back(name.str());
  return names;
}

Expected<SequenceCheck> prepareCheck(Program &program, const CheckRequest &request) {
  StateCache &cache = program.states();
  TRY(suiteOf(program).takeError());
  if (CheckMemo &memo = *program.checkMemo;
      memo.results.size() + memo.headers.size() > mostRemembered) {
    memo.results.clear();
    memo.headers.clear();
  }

  std::vector<State *> states = {&cache.start()};
  for (const Step &step : request.steps) {
    TRY_SET(State * next, cache.advance(*states.back(), step));
    states.push_back(next);
  }
  return SequenceCheck(program, request, std::move(states));
}

} // namespace

Expected<TestSuite *> suiteOf(Program &program) {
  if (!program.checkMemo) {
    // Takes a copy, because moduleOf would replace the cache's live module with the start.
    TRY_SET(LiveModule original, program.states().copyOf(program.states().start()));
    program.checkMemo = std::make_shared<CheckMemo>(*original, program.workListener());
  }
  return &program.checkMemo->suite;
}

Expected<Verdict> checkSteps(Program &program, const CheckRequest &request) {
  TRY_SET(SequenceCheck check, prepareCheck(program, request));
  return check.run();
}

Expected<std::vector<std::string>> listRunFunctions(Program &program, const ReachRequest &request) {
  CheckRequest plain{request.steps};
  TRY_SET(SequenceCheck check, prepareCheck(program, plain));
  return check.listRunFunctions();
}

} // namespace phasewalk::check
