// Making inputs for a module by running it, in the manner of a fuzzer.
//
// A run makes up values as it needs them. Its input is kept if it ran to its end and took a
// control-flow edge that few kept inputs take. Each branch that it did not take suggests a changed
// input that might take it, and a run with undefined behaviour suggests a repair:
//
//   int f(int x) { return x == 42 ? g() : 0; }
//   x = 3 is made up and kept. The branch that it missed suggests x = 42, which is tried later.
//
// Work is counted in operations and the random numbers are seeded, so a module always gets the same
// inputs.
#pragma once

#include "core/check/comparison.h"

namespace phasewalk::check {

struct TestCases {
  std::vector<TestCase> cases;
  /// Each reason for which runs were dropped, and how many it dropped.
  std::map<std::string, unsigned> obstacles;
};

TestCases makeTestCases(const Code &code, Reach reach, llvm::function_ref<void()> onProgress);

} // namespace phasewalk::check
