// A module in the form that the interpreter runs. It holds no pointer into LLVM's module, so that
// module may be changed or freed once it is lowered.
//
// Vectors and aggregates are taken apart, so every operation works on single cells:
//
//   %sum = add <2 x i32> %a, %b   becomes   Add r4, r0, r2;  Add r5, r1, r3
#pragma once

#include "core/check/code/address_space.h"
#include "core/check/code/arithmetic.h"
#include "core/check/code/cell.h"

#include "llvm/ADT/SmallVector.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {
struct Listing;
} // namespace phasewalk

namespace phasewalk::check {

/// A register of the running function or, with `constantBit`, one of its constants.
using Slot = uint32_t;
constexpr Slot constantBit = Slot{1} << 31;
constexpr uint32_t noIndex = UINT32_MAX;

/// `a`, `b` and `c` are slots unless a comment says otherwise.
enum class Opcode : uint8_t {
  Move,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  /// `detail` is LLVM's predicate.
  Compare,
  Select,
  /// In Trunc, ZExt and SExt, `detail` is the operand's width in bits.
  Trunc,
  ZExt,
  SExt,
  /// Copies `width` bits from bit `b` of `a` to bit `c` of the result, whose lower bits stay.
  CopyBits,
  Freeze,
  /// Computes the address `a + b * c`, where `c` is a plain number. `detail` is the width of `b`.
  Offset,
  /// `a` is an index of `computations`.
  Compute,
  /// Allocates `a` elements on the stack. `c` is a plain number: the bytes in each element.
  Alloca,
  /// Loads from `a + c`, where `c` is a plain number. `detail` is log2 of the alignment.
  Load,
  /// Stores the value `b`. The address and alignment are as for Load.
  Store,
  /// Records a volatile or atomic access of the value `b` at the address `a`. `detail` is an
  /// Access::What, and `c` is LLVM's atomic ordering.
  Note,
  /// Checks a promise of an attribute or of metadata. `detail` is a Promise.
  Require,
  /// `a` is an index of `edges`.
  Jump,
  /// `b` and `c` are the edges for true and false.
  Branch,
  /// `b` is an index of `switches`.
  Switch,
  /// `a` is an index of `calls`.
  Call,
  /// Returns the cells that start at `a`. `b` is a plain number: how many there are.
  Return,
  Resume,
  Unreachable,
  /// `a` is an index of `unsupported`.
  Unsupported,
  /// `a` is an index of `watches`. Only code that was lowered with a listing has these.
  Watch,
};

enum class Promise : uint8_t {
  /// Breaking one of these three promises is undefined behaviour.
  Defined,
  True,
  Dereferenceable,
  /// Breaking one of these three promises gives poison.
  Aligned,
  InRange,
  NotOfFloatClass,
};

/// The ways in which an operation can give poison.
enum OpFlag : uint8_t {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  /// Also `disjoint` on Or, `nneg` on ZExt and `inbounds` on Offset.
  Exact = 4,
  /// On Load and Store: the address may be a device's.
  Volatile = 8,
};

struct Op {
  Opcode code;
  /// The result's width in bits. For Compare, Store, Note and Require it is the operand's width.
  uint8_t width = 0;
  uint8_t flags = 0;
  uint8_t detail = 0;
  Kind kind = Kind::Integer;
  /// An index of Code::accessTypes, or zero.
  uint16_t accessType = 0;
  Slot result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

struct Edge {
  /// The block that it leads to, and that block's operations.
  uint32_t block = 0;
  uint32_t firstOp = 0;
  uint32_t opCount = 0;
  /// How many instructions that block has in the IR.
  uint32_t instructions = 0;
  /// The assignments that the block's phis make on this edge: pairs of a register and its new
  /// value.
  llvm::SmallVector<std::pair<Slot, Slot>, 0> moves = {};
};

struct SwitchTable {
  /// Pairs of a case's value and its edge, sorted by value.
  std::vector<std::pair<uint64_t, uint32_t>> cases;
  uint32_t defaultEdge = 0;
};

/// What attributes say that a function does with a pointer.
struct PointerUse {
  bool reads = true;
  bool writes = true;
  bool captures = true;
  bool isNoAlias = false;
};

/// One cell of an argument or of a parameter.
struct Argument : Part {
  Slot slot = 0;
  PointerUse use = {};
  /// For `byval`: the size of the copy that the callee gets.
  uint32_t copiedBytes = 0;
  /// The alignment in bytes that it gets as a variadic argument. Only a value's first cell has one.
  uint32_t alignment = 0;
};

/// What attributes say of a function, or of one call.
struct Conduct {
  bool writesMemory = true;
  bool readsArguments = true;
  /// Whether it may read globals, or other memory whose address has escaped.
  bool readsOtherMemory = true;
  bool mayThrow = true;
  bool mayReturn = true;
  bool returnsNewObject = false;
  /// The index of the argument that it promises to return, if there is one.
  uint32_t returnedArgument = noIndex;
};

struct LandingPad {
  /// Two cells: the exception, and the number of the clause that caught it.
  Slot result = 0;
  /// The addresses of the types that it catches. Zero catches all.
  std::vector<uint64_t> types;
  bool isCleanup = false;
  bool hasFilter = false;
};

class LibraryCall;
/// Does the work of a function of the C library, or of an intrinsic.
using Model = Cell (*)(LibraryCall &);

struct CallSite {
  Slot callee = 0;
  /// Set for an intrinsic, which has no address.
  Model model = nullptr;
  std::vector<Argument> arguments;
  Slot result = 0;
  llvm::SmallVector<Part, 1> results;
  unsigned convention = 0;
  Conduct conduct;
  /// For an invoke.
  uint32_t unwindEdge = noIndex;
  LandingPad pad;
};

/// A place at which a run tells its watcher where it is.
struct Watch {
  /// In the listing of the module.
  unsigned row = 0;
  /// The instruction has been carried out, and is not about to be.
  bool isDone = false;
  /// The cells to show: its result, or what it stores, returns or branches on.
  Slot slot = 0;
  llvm::SmallVector<Part, 1> parts = {};
};

struct FunctionCode {
  std::string name;
  uint64_t address = 0;
  /// Their slots are the first registers.
  std::vector<Argument> parameters;
  llvm::SmallVector<Part, 1> results;
  bool isVariadic = false;
  unsigned convention = 0;
  Conduct conduct;
  /// Code outside the module can call it, by its name or through a pointer.
  bool isEntry = false;

  /// For a declaration whose meaning is known.
  Model model = nullptr;
  std::optional<Computation> mathFunction;

  /// This member and those below it are empty for a declaration.
  std::vector<Op> ops;
  /// The first edge leads to the entry block.
  std::vector<Edge> edges;
  std::vector<Cell> constants;
  std::vector<SwitchTable> switches;
  std::vector<CallSite> calls;
  std::vector<std::pair<Computation, std::array<Slot, 3>>> computations;
  std::vector<std::string> unsupported;
  std::vector<Watch> watches;
  uint32_t registerCount = 0;
  uint32_t blockCount = 0;
  /// The numbers of its first edge and first block, when those of the whole module are counted.
  uint32_t firstEdge = 0;
  uint32_t firstBlock = 0;
  /// The addresses of the writable internal variables that it refers to.
  std::vector<uint64_t> internalVariables;

  bool hasBody() const { return !ops.empty(); }
};

/// Bits of the mark that memory keeps with each byte.
enum ByteMark : uint8_t { PoisonByte = 1, MovableByte = 2, UnreadInputByte = 4 };

struct GlobalCode {
  std::string name;
  uint64_t address = 0;
  uint64_t size = 0;
  bool isConstant = false;
  bool isMovable = false;
  bool hasInitializer = false;
  /// The initializer's bytes, with the undefined bits and the ByteMarks of each. All three are
  /// empty if the initializer is all zero.
  std::vector<uint8_t> bytes, unknown, marks;
};

/// What a type-based alias tag covers: pairs of a type and an offset in it, from the outermost
/// struct down to the accessed type and on through the types that may alias it.
using AccessType = llvm::SmallVector<std::pair<uint32_t, uint64_t>, 4>;

enum class VaListLayout : uint8_t { Pointer, X86_64, AArch64 };

/// Where a `va_list` keeps its pointer to the next argument on the stack.
inline unsigned cursorOffsetIn(VaListLayout layout) {
  return layout == VaListLayout::X86_64 ? 8 : 0;
}

struct Code {
  unsigned pointerWidth = 0;
  uint64_t highBits = 0;
  VaListLayout vaList = VaListLayout::Pointer;
  std::vector<FunctionCode> functions;
  std::vector<GlobalCode> globals;
  /// The addresses of the functions that run before `main`, in order.
  std::vector<uint64_t> constructors;
  std::vector<AccessType> accessTypes = {{}};
  uint32_t edgeCount = 0;
  uint32_t blockCount = 0;
  /// If the module cannot be run at all, this says why, and there are no functions.
  std::string obstacle;
};

/// With a listing of the module, the code can be watched as it runs.
Code lowerModule(const llvm::Module &module, AddressSpace &addresses,
                 const Listing *listing = nullptr);

} // namespace phasewalk::check
