// The two classes that turn LLVM's module into Code (see code/code.h for an example). Only the
// lower_*.cpp files use them. An instruction that cannot be lowered becomes an Unsupported
// operation, which stops only the runs that reach it.
#pragma once

#include "core/check/code/code.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace phasewalk::check {

class ModuleLowering {
public:
  ModuleLowering(const llvm::Module &module, AddressSpace &addresses, const Listing *listing);
  Code lower();

  /// The cells that make up a value of the type. Returns nothing for a type that the interpreter
  /// cannot hold, such as a scalable vector.
  std::optional<llvm::ArrayRef<Part>> partsOf(llvm::Type *type);
  /// Appends the constant's cells. Returns false if it cannot be evaluated.
  bool appendCells(const llvm::Constant &constant, std::vector<Cell> &cells);
  /// Inline assembly is treated as a call of an unknown function. This returns that function's
  /// address.
  std::optional<uint64_t> addressOf(const llvm::InlineAsm &assembly);
  uint64_t labelOf(const llvm::BasicBlock &block) const;
  uint16_t accessTypeOf(const llvm::Instruction &access);
  /// Appends one Argument for each of the type's cells. Returns false if the interpreter cannot
  /// hold the type.
  bool appendArguments(llvm::Type *type, llvm::AttributeSet attributes, Slot slot,
                       std::vector<Argument> &arguments);
  static Conduct conductOf(llvm::AttributeList attributes);

  const llvm::DataLayout &layout;
  const Listing *listing;
  Code code;

private:
  bool placeSymbols();
  bool appendParts(llvm::Type *type, uint64_t offset, std::vector<Part> &parts);
  std::optional<Cell> evaluate(const llvm::Constant &constant);
  bool writeInitializer(const llvm::Constant &constant, uint64_t offset, GlobalCode &global);
  void describeFunction(const llvm::Function &function, FunctionCode &lowered);
  void describeDeclaration(const llvm::Function &function, FunctionCode &lowered);
  void findConstructors();

  const llvm::Module &module;
  AddressSpace &addresses;
  llvm::TargetLibraryInfoImpl knownLibrary;
  /// Holds copies of declarations, to which LLVM adds what it knows of the C library.
  llvm::Module scratch;
  llvm::DenseMap<const llvm::GlobalValue *, Cell> symbols;
  std::map<llvm::Type *, std::optional<std::vector<Part>>> partsByType;
  llvm::DenseMap<const llvm::MDNode *, uint16_t> accessTypes;
  llvm::DenseMap<const llvm::MDNode *, uint32_t> typeNumbers;
  std::vector<FunctionCode> assemblies;
};

class FunctionLowering {
public:
  FunctionLowering(ModuleLowering &module, const llvm::Function &function, FunctionCode &code)
      : module(module), function(function), code(code) {}
  void lower();

private:
  /// A value's first slot and its type.
  struct Operand {
    Slot slot = 0;
    llvm::Type *type = nullptr;
  };

  // Each of these sets `failed` on meeting something that the interpreter cannot run.
  llvm::ArrayRef<Part> partsOf(llvm::Type *type);
  Slot slotOf(const llvm::Value *value);
  Operand operandOf(const llvm::Value *value) { return {slotOf(value), value->getType()}; }
  /// One element of a vector. A scalar operand is returned as it is, whatever the lane.
  Operand laneOf(Operand operand, unsigned lane);
  unsigned widthOf(llvm::Type *scalar) const;
  static unsigned laneCount(llvm::Type *type);
  Slot newRegisters(size_t count);
  Operand newValue(llvm::Type *type) { return {newRegisters(partsOf(type).size()), type}; }
  Slot constant(Cell cell);
  uint32_t edgeTo(const llvm::BasicBlock *from, const llvm::BasicBlock *to);

  void emit(Op op) { code.ops.push_back(op); }
  void emitMoves(Slot to, Slot from, size_t count);
  void emitUndefined(Operand result);
  void emitSelect(Operand result, Slot condition, Slot ifTrue, Slot ifFalse);
  /// Emits one operation on scalars, and fills in the widths and formats of `what` from their
  /// types.
  void emitScalar(Computation what, Operand result, llvm::ArrayRef<Operand> operands);
  void emitLanes(const Computation &what, Operand result, llvm::ArrayRef<Operand> operands);
  void emitBitCast(Operand result, Operand operand);
  void emitAccess(Opcode opcode, const llvm::Instruction &access, Slot address, Operand value,
                  llvm::Align alignment);
  void emitNote(const llvm::Instruction &access, uint8_t what, Slot address, Operand value,
                llvm::AtomicOrdering ordering);
  /// Emits checks of what the attributes promise about the value, such as `nonnull`. Returns the
  /// slot of the checked value, which is poison if a promise is broken. If a check can give poison,
  /// that slot is `into` or else a new register. Otherwise it is the value's own.
  Slot emitPromises(Operand value, llvm::AttributeSet attributes,
                    std::optional<Slot> into = std::nullopt);

  // These two emit nothing unless the module has a listing.
  void emitWatch(const llvm::Value &place, Watch watch);
  void emitWatchOfValue(const llvm::Instruction &instruction);

  void lowerInstruction(const llvm::Instruction &instruction);
  void lowerTerminator(const llvm::Instruction &instruction);
  void lowerElementAccess(const llvm::Instruction &instruction);
  void lowerAddress(const llvm::GetElementPtrInst &address);
  void lowerLoad(const llvm::LoadInst &load);
  void lowerStore(const llvm::StoreInst &store);
  void lowerAtomicUpdate(const llvm::AtomicRMWInst &update);
  void lowerCompareExchange(const llvm::AtomicCmpXchgInst &exchange);
  void lowerNextArgument(const llvm::VAArgInst &next);
  void lowerCall(const llvm::CallBase &call);
  void emitCall(const llvm::CallBase &call, Model model);
  void lowerIntrinsic(const llvm::CallBase &call);
  bool lowerReduction(const llvm::CallBase &call);
  static Computation computationOf(const llvm::Instruction &instruction);

  ModuleLowering &module;
  const llvm::Function &function;
  FunctionCode &code;
  llvm::DenseMap<const llvm::Value *, Slot> slots;
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> blockNumbers;
  /// Locals that are only ever loaded and stored whole live in registers, which is far quicker.
  llvm::DenseMap<const llvm::Value *, Operand> localsInRegisters;
  bool failed = false;
};

} // namespace phasewalk::check
