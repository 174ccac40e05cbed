// The inputs that were made for a module, and running all of them on two of its versions.
#pragma once

#include "core/check/input_search.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

namespace phasewalk::check {

/// What was covered by the inputs on which two versions agreed.
struct Evidence {
  unsigned inputs = 0;
  /// The original's blocks that those inputs run, by their numbers in the whole module.
  llvm::BitVector blocks;
  /// The functions that they ran in either version.
  llvm::StringSet<> functions;

  void add(const Evidence &more);
};

struct SuiteResult {
  Evidence evidence;
  /// The first input on which they differ. No later one was tried.
  const TestCase *failed = nullptr;
  Difference difference;
};

class TestSuite {
public:
  /// `onProgress` is called often, so that a long check is not taken for one that hangs.
  explicit TestSuite(const llvm::Module &module, std::function<void()> onProgress = [] {});

  /// Versions that are to be compared must be lowered with one copy of `addresses`.
  SuiteResult run(const Code &before, const Code &after, Reach reach);
  /// The inputs for that reach, which are made when they are first asked for.
  const TestCases &casesFor(Reach reach);
  /// The commonest reason for dropping a run from outside, such as "does not finish".
  std::string mainObstacle();

  AddressSpace addresses;
  const Code original;

private:
  std::function<void()> onProgress;
  std::array<std::optional<TestCases>, 2> cases;
  std::vector<uint32_t> blockOfEdge;
};

} // namespace phasewalk::check
