// The interpreter. It runs one version of a module on one input, and stops wherever the outside
// world could look: at a call of an unknown function (one with neither a body nor a model), and at
// the end.
//
//   int f(void) { return next() + 1; }
//   resume() gives CallsUnknown, answer() makes `next` return 4, and resume() gives Returned
//   with 5.
#pragma once

#include "core/check/machine/memory.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Twine.h"

#include <functional>
#include <map>

namespace phasewalk::check {

enum class Stop : uint8_t {
  None,
  /// It is at a call of an unknown function, and waits for `answer`.
  CallsUnknown,
  Returned,
  Threw,
  /// It trapped, or an unknown function did not return.
  Ended,
  // With these three the run says nothing of what the program does, and `reason` says why.
  Undefined,
  OutOfFuel,
  Unsupported,
};

/// Whether a run that stopped for this reason is a fair test: one that shows what the program does.
inline bool isFair(Stop stop) { return stop < Stop::Undefined; }

enum class Role : uint8_t {
  /// The version that defines what is correct. Any undefined behaviour stops it.
  Reference,
  /// The reference again, but choosing differently wherever IR leaves a choice, as in the addresses
  /// of locals. If the two disagree, the input has more than one correct outcome.
  OtherReference,
  /// The version under test. Like a real processor, it carries on with whatever undefined bits
  /// hold, and ignores attributes.
  Candidate,
};

/// An effect whose order the outside world can see.
struct Access {
  enum What : uint8_t { Read, Write, Update, Fence, Free, EndCatch };

  What what = Read;
  uint8_t width = 0;
  uint8_t ordering = 0;
  bool isVolatile = false;
  /// Zero for a movable object, whose address may differ between versions.
  uint64_t address = 0;
  Cell value = {};
};

struct Exception {
  Cell pointer;
  /// The address of its `type_info`.
  uint64_t type = 0;
};

/// What an unknown function does. The reference decides it, and both versions are given it.
struct Answer {
  /// Bytes that it writes, at an offset from a pointer among its arguments.
  struct Output {
    uint32_t argument;
    uint32_t offset;
    uint32_t bytes;
  };

  /// Identifies the call. The values that it makes up are kept in the input under keys derived from
  /// this.
  uint64_t identity = 0;
  Conduct conduct = {};
  llvm::SmallVector<Output, 2> outputs = {};
  std::optional<Exception> exception = std::nullopt;
};

class Machine {
public:
  /// A function whose body `code` lacks is taken from `fallback`, if there is one.
  Machine(const Code &code, Role role, const Code *fallback = nullptr);

  /// Prepares to run the input. `fuel` is roughly the number of operations that the run may take.
  void reset(const Input &input, int64_t fuel, Recorder *recorder = nullptr);
  /// Runs to the next stop. After `Returned`, it goes on with the input's next call.
  Stop resume();
  /// Whether `resume` has more to do, once an unknown call has been answered.
  bool canResume() const {
    return stop == Stop::None || (stop == Stop::Returned && callsBegun < input->calls.size());
  }
  Answer decideAnswer();
  void answer(const Answer &answer);
  /// Runs all the calls of the input with nothing to compare with.
  Stop runAlone(const Input &input, int64_t fuel, Recorder *recorder);

  /// The key under which an input keeps one cell of the arguments of a function that it calls.
  static Key keyOfArgument(const FunctionCode &function, uint32_t earlierCalls, size_t cell) {
    return keyOf(identityOfCall(function, earlierCalls), cell);
  }
  const FunctionCode *functionAt(uint64_t address) const;
  /// The running function, or null.
  const FunctionCode *currentFunction() const {
    return frames.empty() ? nullptr : frames.back().function;
  }
  /// The arguments of the unknown call, with all that its site and its declaration say of them.
  std::vector<Argument> describeArguments() const;
  Conduct conductOfCall() const;
  size_t callDepth() const { return frames.size(); }
  bool isReference() const { return role != Role::Candidate; }

  const Code &code;
  const Role role;
  Memory memory;
  Stop stop = Stop::None;
  std::string reason;
  /// The derivation of the value that caused undefined behaviour, and whether it was an address.
  uint32_t culprit = 0;
  bool isCulpritAnAddress = false;
  int64_t fuel = 0;
  /// The instructions of all the blocks that the run has entered.
  int64_t executed = 0;
  /// It is called at each Watch of the running function, with the cells that the watch shows.
  std::function<void(const Watch &, llvm::ArrayRef<Cell>)> watcher;

  /// The call that is being made.
  uint64_t callee = 0;
  std::vector<Cell> arguments;
  /// The input's latest call, with its arguments, and what it returned or threw.
  const FunctionCode *entry = nullptr;
  std::vector<Cell> entryArguments;
  std::vector<Cell> results;
  Exception exception;

  /// The text printed and the accesses made since these were last cleared. Text is paired with its
  /// stream, which is zero for the standard output.
  std::vector<std::pair<uint64_t, std::string>> printed;
  std::vector<Access> accesses;
  /// Set by a volatile `memcpy` or `memset`. A pass may split one into any accesses, so `accesses`
  /// cannot then be compared.
  bool hasCopiedVolatile = false;
  /// The functions that the run has entered, each once.
  llvm::SmallSetVector<const FunctionCode *, 16> entered;

private:
  friend class LibraryCall;

  struct Frame {
    const FunctionCode *function = nullptr;
    /// Where to go on, once the call that it is making returns.
    const Op *next = nullptr;
    const CallSite *site = nullptr;
    size_t firstRegister = 0;
    size_t firstLocal = 0;
    size_t firstRestricted = 0;
    Cell variableArguments = {};
    /// It, or a caller, has promised to write no memory.
    bool isPure = false;
  };

  // machine.cpp: the loop, and the operations on cells and memory.
  Stop run();
  void halt(Stop why, const llvm::Twine &what);
  void undefined(const llvm::Twine &what, const Cell &cause = {}, bool isAddress = false);
  /// Call this before relying on a value. It stops the run and returns false if the value is poison
  /// or, in the reference, has undefined bits. `what` begins the message, as in "branches on".
  bool use(const Cell &value, const char *what) {
    return (!value.isPoison && (value.unknown == 0 || !isReference())) || refuse(value, what);
  }
  bool refuse(const Cell &value, const char *what);
  const Op *take(const FunctionCode &function, uint32_t edge, Cell *frameRegisters);
  uint32_t derive(const Op &op, const Cell &left, const Cell &right) {
    return (left.derivation | right.derivation) == 0
               ? 0
               : recorder->derivations.addOperation(op, left, right);
  }
  Cell divide(const Op &op, const Cell &left, const Cell &right);
  Cell offset(const Op &op, const Cell &base, const Cell &index);
  Cell require(const Op &op, Cell value, uint64_t first, uint64_t second);
  uint32_t chooseCase(const FunctionCode &function, const SwitchTable &table, const Cell &value);
  /// The object that holds the bytes. Null if the access is wrong, which may have stopped the run.
  Object *reach(const Cell &pointer, uint64_t offset, uint64_t bytes, bool writes,
                bool isVolatile = false);
  Object *reachFor(const Op &op, const Cell &pointer, bool writes);
  void note(const Op &op, const Cell &pointer, const Cell &value);
  Cell allocate(Object::Home home, uint64_t size);

  // machine_calls.cpp: calls, returns and exceptions.
  static uint64_t identityOfCall(const FunctionCode &function, uint32_t earlierCalls) {
    return ~function.address + (uint64_t{earlierCalls} << 48);
  }
  void begin(const FunctionCode &function);
  void call(const CallSite &site);
  void enter(const FunctionCode &function, llvm::ArrayRef<Argument> passed);
  Cell spillArguments(llvm::ArrayRef<Argument> passed, size_t first);
  void restrictParameters(const FunctionCode &function);
  void leave();
  void finishCall(llvm::ArrayRef<Cell> values);
  void callMathFunction(const Computation &what);
  void callUnknown(const CallSite &site);
  std::optional<Exception> chooseException(uint64_t identity);
  std::optional<uint64_t> selectorOf(const LandingPad &pad, uint64_t type);
  void unwind(Exception thrown);
  Cell readMadeUp(uint64_t identity, uint64_t number, Part part);

  const Input *input = nullptr;
  Recorder *recorder = nullptr;
  size_t constructorsBegun = 0;
  size_t callsBegun = 0;
  std::vector<const FunctionCode *> functions;
  std::vector<Frame> frames;
  std::vector<Cell> registers;
  std::vector<Cell> phiValues;
  std::vector<Object *> locals;
  std::vector<uint64_t> restricted;
  /// How often the input has called each function (keyed by its address with the bits inverted),
  /// and how often each unknown function has been called (keyed by its address).
  llvm::SmallDenseMap<uint64_t, uint32_t, 16> callCounts;
  std::map<uint64_t, uint64_t> typeOfException;
  std::vector<Exception> caught;
};

} // namespace phasewalk::check
