// One run of a user's pass: its handles, its fuel, and the analyses that it has asked for.
//
// LLVM is built without assertions, so nothing that a pass sends is trusted. A handle is an index
// in a table of weak references, and every operation checks what LLVM would only assume.
#pragma once

#include "core/user_passes/user_pass.h"

#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ModuleSlotTracker.h"

#include <deque>

namespace phasewalk {

enum class PassClass : uint8_t {
#define VALUE(Name, Base, description) Name,
#define OTHER(Name, description) Name,
#include "core/user_passes/classes.def"
};
/// A handle is its place in the table times this, plus its class. So the interpreter knows the
/// class of an object without asking.
constexpr unsigned classesInHandle = 64;

llvm::StringRef nameOf(PassClass id);
inline bool isValueClass(PassClass id) {
  return id >= PassClass::Value && id < PassClass::IRBuilder;
}

/// What a handle stands for. An analysis is known by its function, a loop by its header, and a
/// builder by the instruction that it inserts before or the block that it appends to.
struct Referent {
  PassClass id = PassClass::Module;
  llvm::WeakVH value = nullptr;
  llvm::Type *type = nullptr;
};

struct FlowAnalyses {
  explicit FlowAnalyses(llvm::Function &function) : dominators(function), loops(dominators) {}
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  /// It can be quadratic in size, so it waits until it is asked for.
  std::optional<llvm::DominanceFrontier> frontiers;
};

class PassSession {
public:
  static constexpr llvm::StringLiteral outOfFuel =
      "it did not finish within its fuel. Is there a loop that never ends?";

  /// The module's handle is 0.
  explicit PassSession(llvm::Module &module);

  /// A request is a JSON list: the index of an operation, and its arguments. The answer is JSON
  /// too. In both, the first letter of a string tells a handle (h), an integer (n) and text (s)
  /// apart. An answer that begins with `e` is an error for the pass to throw.
  std::string answer(llvm::StringRef request);

  /// Null if there is no such handle.
  Referent *find(uint64_t handle);
  /// The same handle for the same thing, except that each builder is a new one.
  uint64_t handleOf(const Referent &referent);
  uint64_t handleOf(llvm::Value &value);

  /// Fuel is counted in the interpreter's jumps and calls.
  void spend(uint64_t units) { fuel -= static_cast<int64_t>(units); }
  /// Charges for work that visits each instruction of the function.
  void spendOn(const llvm::Function &function);
  bool isOutOfFuel() const { return fuel < 0; }
  /// Fails once the pass has made the module, or its report, take too much memory.
  llvm::Error allocate(uint64_t bytes);

  /// Every operation that changes code calls one of these two.
  void noteEdit() { slots.reset(); }
  void noteEditOfFlow();
  /// They are computed again after each change of control flow, so they are never stale.
  llvm::Expected<FlowAnalyses *> analysesOf(llvm::Function &function);
  const llvm::TargetLibraryInfo &libraryOf(const llvm::Function &function);
  /// The numbers by which the printer names the value, and its neighbours, if they have no names.
  llvm::ModuleSlotTracker &slotsFor(const llvm::Value &value);

  llvm::Module &module;
  PassReport report;

private:
  int64_t fuel;
  int64_t bytesLeft;
  /// A deque never moves its weak references, which is slow.
  std::deque<Referent> referents;
  llvm::DenseMap<std::pair<unsigned, const void *>, uint64_t> places;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<FlowAnalyses>> analyses;
  llvm::TargetLibraryInfoImpl knownLibrary;
  std::optional<std::pair<const llvm::Function *, llvm::TargetLibraryInfo>> library;
  std::optional<llvm::ModuleSlotTracker> slots;
};

/// The function that an argument, a block or an instruction is in. It is null for any other value.
const llvm::Function *homeOf(const llvm::Value &value);

} // namespace phasewalk
