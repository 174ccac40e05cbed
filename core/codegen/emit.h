// Code generation, as `llc` does it, by the back end that the module's triple names.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace llvm {
class MachineFunction;
class Module;
class Pass;
class TargetMachine;
class TargetPassConfig;
namespace legacy {
class PassManagerBase;
}
} // namespace llvm

namespace phasewalk {

/// Clang does not record -ffunction-sections and -fdata-sections in the IR, so a prepared module
/// carries them as these module flags.
constexpr llvm::StringLiteral functionSectionsFlag = "phasewalk-function-sections";
constexpr llvm::StringLiteral dataSectionsFlag = "phasewalk-data-sections";

/// The level at which the module's code is generated. It is `Default`, as for -O2 and -Oz, unless a
/// step such as `clang<O3>` has set another. It too is carried as a module flag.
llvm::CodeGenOptLevel codegenLevelOf(const llvm::Module &module);
void setCodegenLevel(llvm::Module &module, llvm::CodeGenOptLevel level);

enum class CodeForm : uint8_t { Object, Assembly, MachineIr };

struct EmitOptions {
  CodeForm form = CodeForm::Object;
  /// It replaces the module's own level. `None` is what `clang -c` uses.
  std::optional<llvm::CodeGenOptLevel> level = std::nullopt;
  /// As -ffunction-sections.
  bool functionSections = false;
  /// Shown each function once its machine code is final.
  llvm::function_ref<void(const llvm::MachineFunction &)> inspect = {};
  /// Runs LLVM's machine verifier after register allocation, and on the final code.
  bool verify = false;
  /// May add passes of its own, before the pipeline is built.
  llvm::function_ref<void(llvm::legacy::PassManagerBase &, llvm::TargetPassConfig &)> addPasses =
      {};
  /// It is called just before each pass is added to the pipeline, and may give one to go first.
  llvm::function_ref<llvm::Pass *(const llvm::Pass &)> precede = {};
};

/// A function's machine code as text.
std::string printMachineIr(const llvm::MachineFunction &function);

/// Generates code for a copy of the module. It is position independent if the module's flags say
/// so.
llvm::Expected<std::string> emitCode(const llvm::Module &module, const EmitOptions &options = {});

/// Generates code many times over, keeping the target's tables, which are slow to set up.
class CodeGenerator {
public:
  CodeGenerator();
  ~CodeGenerator();

  /// Compiles the module itself and not a copy. That changes it, so it must be thrown away
  /// afterwards.
  llvm::Expected<std::string> consume(llvm::Module &module, const EmitOptions &options = {});

private:
  llvm::Expected<llvm::TargetMachine *>
  machineFor(const llvm::Module &module, llvm::CodeGenOptLevel level, llvm::StringRef optionsKey);

  struct Kept {
    std::string settings;
    std::unique_ptr<llvm::TargetMachine> target;
  };
  /// The last target machine used at each optimisation level.
  Kept kept[4];
};

} // namespace phasewalk
