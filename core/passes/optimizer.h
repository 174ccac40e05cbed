// Running LLVM's pipelines as `opt` does.
#pragma once

#include "core/passes/step.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Function;
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasewalk {

class OptionsInForce;
class UserPasses;

/// Runs pipelines on modules of one triple. It is kept between steps because the target's cost
/// models are slow to set up. Passes run with the options that their module has set.
class Optimizer {
public:
  /// `callbacks` are told of each of LLVM's passes that runs. Both pointers must outlive this.
  explicit Optimizer(llvm::StringRef triple, const UserPasses *userPasses = nullptr,
                     llvm::PassInstrumentationCallbacks *callbacks = nullptr);
  ~Optimizer();

  llvm::Error take(llvm::Module &module, const Step &step);
  /// Runs `opt -passes=` text, with no analysis carried over from an earlier run.
  llvm::Error run(llvm::Module &module, llvm::StringRef pipeline);
  /// Runs a pipeline of function passes on one function. Returns whether they claim a change.
  llvm::Expected<bool> run(llvm::Function &function, llvm::StringRef pipeline);

private:
  struct Machinery;
  /// LLVM reads some options as it sets up a target or a pass, so other options need other
  /// machinery.
  Machinery &machineryFor(const OptionsInForce &options, bool isPositionIndependent = false);

  std::string triple;
  const UserPasses *userPasses;
  llvm::PassInstrumentationCallbacks *callbacks;
  /// By whether it is position independent, and whether it has options. Of those, the latest set is
  /// kept.
  std::unique_ptr<Machinery> kept[2][2];
};

/// Fails with LLVM's message if `pipeline` is not valid text for `opt -passes=`.
llvm::Error checkPipeline(llvm::StringRef pipeline);

/// Whether LLVM takes the text as passes that run on one function at a time.
bool isFunctionPipeline(llvm::StringRef pipeline);

/// Whether the text is valid only because of a pass that Phasewalk adds, so that `opt` refuses it.
bool needsOwnPasses(llvm::StringRef pipeline);

/// A valid pipeline as LLVM prints it: with all its nesting, and `default<O2>` as its passes.
std::string expandPipeline(llvm::StringRef pipeline);

} // namespace phasewalk
