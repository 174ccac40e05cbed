// A prepared program that is open in this instance, with what has been learnt about it.
#pragma once

#include "core/state/state_cache.h"

namespace phasewalk {

class EvaluatorWorkbenches;
struct CodeMemo;
namespace check {
struct CheckMemo;
} // namespace check

class Program {
public:
  /// `source` is what the program was compiled from, if anything.
  static llvm::Expected<Program> open(std::string bitcode, std::string source = {},
                                      WorkListener listener = {},
                                      std::shared_ptr<const UserPasses> userPasses = {});

  StateCache &states() { return *cache; }
  EvaluatorWorkbenches &workbenches() { return *openWorkbenches; }
  const UserPasses *userPasses() const { return ownPasses.get(); }
  const std::string &source() const { return sourceText; }
  /// It came as IR, and none of it as C or C++.
  bool isIr() const { return sourceText.empty(); }

  /// The IR after `steps` with its values' names. Names are dropped elsewhere because they are
  /// slow, and because their suffixes would tell equal states apart.
  llvm::Expected<std::string> namedIr(llvm::ArrayRef<Step> steps);
  /// The module that namedIr prints, to do with as you like.
  llvm::Expected<LiveModule> namedCopy(llvm::ArrayRef<Step> steps);

  /// A program of some of this one's functions (see sample.h). The latest one is kept.
  llvm::Expected<Program *> sample(size_t instructions);

  const WorkListener &workListener() const { return listener; }
  void trim();
  size_t memory() const;

  /// What code generation keeps between states, within a bound of its own.
  std::shared_ptr<CodeMemo> codeMemo;
  /// The checker's inputs and its latest results, likewise.
  std::shared_ptr<check::CheckMemo> checkMemo;

private:
  Program() = default;
  llvm::Expected<std::pair<StateCache *, State *>> namedState(llvm::ArrayRef<Step> steps);

  std::string sourceText;
  WorkListener listener;
  std::shared_ptr<const UserPasses> ownPasses;
  std::unique_ptr<StateCache> cache;
  std::unique_ptr<StateCache> namedCache;
  std::shared_ptr<EvaluatorWorkbenches> openWorkbenches;
  std::unique_ptr<Program> openSample;
  size_t sampleSize = 0;
};

} // namespace phasewalk
