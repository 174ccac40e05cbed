// Making inputs for a module by running it, in the manner of a fuzzer.
//
// A run makes up values as it needs them. An input is kept if it ran to its end and took an edge
// that few others did. Each branch that it did not take suggests a changed input that might, and a
// run with undefined behaviour suggests a repair. The work is counted in operations and the random
// numbers are seeded, so a module always gets the same inputs.
#pragma once

#include "core/check/comparison.h"

namespace phasewalk::check {

struct TestCases {
  std::vector<TestCase> cases;
  /// Why runs were dropped, with how many.
  std::map<std::string, unsigned> obstacles;
};

TestCases makeTestCases(const Code &code, Reach reach, llvm::function_ref<void()> onProgress);

} // namespace phasewalk::check
