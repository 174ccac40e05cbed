// A module in memory, and the snapshots that bring one back exactly.
//
// Passes read state that printed IR hides, so a copy that merely prints the same can be optimised
// differently from its original. A snapshot therefore also keeps the order of each value's uses,
// and the counters behind the suffixes of new names (@str.3).
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace phasewalk {

struct Snapshot {
  std::string bitcode;
  /// The module's counter, then each function's if local names are kept. Missing ones are zero.
  std::vector<uint32_t> nameCounters;
};

enum class LocalNames : uint8_t { Discard, Keep };

/// A module with an LLVMContext of its own. In a shared context, its struct types would be renamed
/// to avoid those of other modules.
class LiveModule {
public:
  static llvm::Expected<LiveModule> restore(const Snapshot &snapshot,
                                            LocalNames names = LocalNames::Discard);
  LiveModule(LiveModule &&) noexcept;
  LiveModule &operator=(LiveModule &&) noexcept;
  ~LiveModule();

  Snapshot save() const;

  /// Clears what a pass can leave behind but bitcode cannot hold, so that going on from here
  /// equals going on from a snapshot.
  void settle();

  llvm::Module &operator*() const { return *module; }
  llvm::Module *operator->() const { return module.get(); }

private:
  LiveModule();
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

/// Bitcode that keeps the order of uses.
std::string writeBitcode(const llvm::Module &module);

std::string printModule(const llvm::Module &module);

/// Fails with the verifier's message if the module is invalid.
llvm::Error verify(const llvm::Module &module);

/// The counter from which LLVM takes a suffix to make a global's name unique, as in @str.3.
uint32_t globalNameCounter(const llvm::Module &module);

/// Roughly the memory that a LiveModule of this size holds.
constexpr size_t estimateModuleBytes(size_t instructions) {
  constexpr size_t bytesPerContext = size_t{128} << 10;
  constexpr size_t bytesPerInstruction = 256;
  return bytesPerContext + (instructions * bytesPerInstruction);
}

} // namespace phasewalk
