#include "core/check/test_suite.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::check {

void Evidence::add(const Evidence &more) {
  inputs += more.inputs;
  blocks |= more.blocks;
  functions.insert(more.functions.keys().begin(), more.functions.keys().end());
}

TestSuite::TestSuite(const Module &module, std::function<void()> onProgress)
    : addresses(module.getDataLayout().getPointerSizeInBits()),
      original(lowerModule(module, addresses)), onProgress(std::move(onProgress)) {
  for (const FunctionCode &function : original.functions)
    for (const Edge &edge : function.edges)
      blockOfEdge.push_back(function.firstBlock + edge.block);
}

const TestCases &TestSuite::casesFor(Reach reach) {
  std::optional<TestCases> &made = cases[static_cast<size_t>(reach)];
  return made ? *made : made.emplace(makeTestCases(original, reach, onProgress));
}

std::string TestSuite::mainObstacle() {
  if (!original.obstacle.empty())
    return original.obstacle;
  const auto &obstacles = casesFor(Reach::FromOutside).obstacles;
  if (obstacles.empty())
    return "no function can be called from outside the module";
  return "the original " + max_element(obstacles, less_second())->first;
}

SuiteResult TestSuite::run(const Code &before, const Code &after, Reach reach) {
  SuiteResult result;
  result.evidence.blocks.resize(original.blockCount);
  if (!before.obstacle.empty() || !after.obstacle.empty())
    return result;
  Comparison comparison(before, after);
  DenseSet<const FunctionCode *> entered;
  constexpr int64_t workPerReport = 200'000;
  int64_t workUnreported = workPerReport;
  for (const TestCase &test : casesFor(reach).cases) {
    workUnreported += test.fuelUsed;
    if (workUnreported > workPerReport) {
      workUnreported = 0;
      onProgress();
    }
    Comparison::Outcome outcome = comparison.run(test);
    if (outcome == Comparison::Differs) {
      result.failed = &test;
      result.difference = std::move(comparison.difference);
      break;
    }
    if (outcome == Comparison::Inconclusive)
      continue;
    ++result.evidence.inputs;
    for (uint32_t edge : test.edges)
      result.evidence.blocks.set(blockOfEdge[edge]);
    for (const Machine *machine : {&comparison.reference, &comparison.candidate})
      entered.insert(machine->entered.begin(), machine->entered.end());
  }
  for (const FunctionCode *function : entered)
    result.evidence.functions.insert(function->name);
  return result;
}

} // namespace phasewalk::check
