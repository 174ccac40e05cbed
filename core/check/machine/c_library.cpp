// The models of allocation, exceptions, integer functions and intrinsics.
#include "core/check/machine/c_library.h"

#include "core/check/machine/library_call.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

template <size_t SizeAt> Cell allocateBlock(LibraryCall &call) {
  return call.allocate(call.argument(SizeAt));
}

Cell allocateZeroed(LibraryCall &call, const Cell &bytes) {
  Cell block = call.allocate(bytes);
  call.fill(block, {}, bytes);
  return block;
}

Cell allocateArray(LibraryCall &call) {
  Cell bytes = call.argument(call.number(0) > call.number(1) ? 0 : 1);
  bytes.bits = SaturatingMultiply(call.number(0), call.number(1));
  return allocateZeroed(call, bytes);
}

/// The new size is the last argument, in C and in Rust.
Cell reallocateBlock(LibraryCall &call) {
  Cell old = call.argument(0), bytes = call.argument(call.argumentCount() - 1);
  Cell block = call.allocate(bytes);
  if (call.number(0) != 0)
    call.copy(block, old, {std::min(bytes.bits, call.sizeOfBlock(old))}, /*mayOverlap=*/false);
  call.free(old);
  return block;
}

Cell freeBlock(LibraryCall &call) {
  call.free(call.argument(0));
  return {};
}

Cell throwException(LibraryCall &call) {
  call.thrown = Exception{call.argument(0), call.number(1)};
  return {};
}

Cell beginCatch(LibraryCall &call) {
  call.caught().push_back({call.argument(0), call.typeOfException(call.argument(0))});
  return call.argument(0);
}

Cell endCatch(LibraryCall &call) {
  if (!call.caught().empty())
    call.caught().pop_back();
  call.machine.accesses.push_back({Access::EndCatch});
  return {};
}

Cell throwAgain(LibraryCall &call) {
  if (call.caught().empty())
    call.halt(Stop::Ended, "");
  else
    call.thrown = call.caught().back();
  return {};
}

Cell absoluteValue(LibraryCall &call) {
  int64_t value = call.signedNumber(0);
  uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  return {.bits = magnitude, .isPoison = value < 0 && magnitude == call.number(0)};
}

Cell firstSetBit(LibraryCall &call) {
  return {call.number(0) == 0 ? 0 : countr_zero(call.number(0)) + uint64_t{1}};
}

/// The result of a test from <ctype.h>, which may return any nonzero number for true.
Cell truthFrom(LibraryCall &call, bool holds) {
  return {holds ? 1 + uint64_t{call.takesOtherChoice()} : 0};
}

template <bool (*Holds)(char)> Cell testCharacter(LibraryCall &call) {
  return truthFrom(call, call.number(0) < 128 && Holds(static_cast<char>(call.number(0))));
}

template <char (*Change)(char)> Cell changeCase(LibraryCall &call) {
  Cell character = call.argument(0);
  if (call.number(0) < 128)
    character.bits = static_cast<uint8_t>(Change(static_cast<char>(character.bits)));
  return character;
}

/// LLVM rewrites only a few of these, such as `isdigit`. The rest are modelled so that a program
/// that reads text takes the paths that it really would.
Model findCharacterModel(StringRef name) {
  return StringSwitch<Model>(name)
      .Case("isalnum", testCharacter<isAlnum>)
      .Case("isalpha", testCharacter<isAlpha>)
      .Case("isascii", testCharacter<static_cast<bool (*)(char)>(isASCII)>)
      .Case("isdigit", testCharacter<isDigit>)
      .Case("islower", testCharacter<isLower>)
      .Case("isprint", testCharacter<isPrint>)
      .Case("isspace", testCharacter<isSpace>)
      .Case("isupper", testCharacter<isUpper>)
      .Case("isxdigit", testCharacter<isHexDigit>)
      .Case("tolower", changeCase<toLower>)
      .Case("toupper", changeCase<toUpper>)
      .Case("toascii", [](LibraryCall &call) { return Cell{call.number(0) & 127}; })
      .Default(nullptr);
}

Cell cannotRun(LibraryCall &call) {
  call.halt(Stop::Unsupported, call.machine.functionAt(call.machine.callee)->name);
  return {};
}

Cell startVariableArguments(LibraryCall &call) {
  VaListLayout layout = call.machine.code.vaList;
  Cell list = call.argument(0);
  // Set the offsets into the register save area to say that every register is used up, so that
  // `va_arg` reads from the stack.
  if (layout == VaListLayout::X86_64) {
    call.fill(list, {}, {24});
    call.write(list, 0, 4, {48});
    call.write(list, 4, 4, {176});
  } else if (layout == VaListLayout::AArch64) {
    call.fill(list, {}, {32});
  }
  call.write(list, cursorOffsetIn(layout), call.pointerBytes(), call.variableArguments());
  return {};
}

Cell copyVariableArguments(LibraryCall &call) {
  const uint64_t bytesByLayout[] = {call.pointerBytes(), 24, 32};
  call.copy(call.argument(0), call.argument(1),
            {bytesByLayout[static_cast<size_t>(call.machine.code.vaList)]}, /*mayOverlap=*/false);
  return {};
}

template <bool MayOverlap> Cell copyIntrinsic(LibraryCall &call) {
  call.machine.hasCopiedVolatile |= call.number(3) != 0;
  call.copy(call.argument(0), call.argument(1), call.argument(2), MayOverlap);
  return {};
}

Cell fillIntrinsic(LibraryCall &call) {
  call.machine.hasCopiedVolatile |= call.number(3) != 0;
  call.fill(call.argument(0), call.argument(1), call.argument(2));
  return {};
}

template <bool IsAlive> Cell markLifetime(LibraryCall &call) {
  call.setAlive(call.argument(1), IsAlive);
  return {};
}

/// Functions that say by an attribute that they allocate, as Rust's and C++'s do.
Model findAllocatorModel(const Function &declaration) {
  Attribute attribute = declaration.getFnAttribute(Attribute::AllocKind);
  auto is = [&](AllocFnKind kind) {
    return attribute.isValid() && (attribute.getAllocKind() & kind) != AllocFnKind::Unknown;
  };
  if (is(AllocFnKind::Free))
    return freeBlock;
  if (is(AllocFnKind::Realloc))
    return reallocateBlock;
  if (is(AllocFnKind::Zeroed))
    return [](LibraryCall &call) { return allocateZeroed(call, call.argument(0)); };
  return is(AllocFnKind::Alloc) ? allocateBlock<0> : nullptr;
}

} // namespace

Model findModel(const Function &declaration, bool isLibraryFunction) {
  StringRef name = declaration.getName();
  if (Model model = StringSwitch<Model>(name)
                        .Case("__cxa_allocate_exception", allocateBlock<0>)
                        .Case("__cxa_free_exception", freeBlock)
                        .Case("__cxa_throw", throwException)
                        .Case("__cxa_begin_catch", beginCatch)
                        .Case("__cxa_end_catch", endCatch)
                        .Case("__cxa_rethrow", throwAgain)
                        // `globalopt` drops the registration of a destructor that does nothing.
                        .Cases("__cxa_atexit", "atexit", [](LibraryCall &) { return Cell(); })
                        .Default(nullptr))
    return model;
  if (Model model = findCharacterModel(name))
    return model;
  if (!isLibraryFunction)
    return findAllocatorModel(declaration);
  for (Model model : {findStringModel(name), findPrintingModel(name)})
    if (model)
      return model;
  return StringSwitch<Model>(name)
      .Cases("malloc", "valloc", allocateBlock<0>)
      .Cases("aligned_alloc", "memalign", allocateBlock<1>)
      .Case("calloc", allocateArray)
      .StartsWith("_Znw", allocateBlock<0>)
      .StartsWith("_Zna", allocateBlock<0>)
      .StartsWith("_Zdl", freeBlock)
      .StartsWith("_Zda", freeBlock)
      .Cases("abs", "labs", "llabs", absoluteValue)
      .Cases("ffs", "ffsl", "ffsll", firstSetBit)
      // LLVM rewrites these too, so treating them as unknown functions would raise false alarms.
      .EndsWith("_chk", cannotRun)
      .Cases("strlcpy", "memccpy", "wcslen", "cabs", "cabsf", "cabsl", "fls", "flsl", cannotRun)
      .Default(findAllocatorModel(declaration));
}

Model findIntrinsicModel(unsigned intrinsic) {
  switch (intrinsic) {
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
    return copyIntrinsic<false>;
  case Intrinsic::memmove:
    return copyIntrinsic<true>;
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    return fillIntrinsic;
  case Intrinsic::lifetime_start:
    return markLifetime<true>;
  case Intrinsic::lifetime_end:
    return markLifetime<false>;
  case Intrinsic::vastart:
    return startVariableArguments;
  case Intrinsic::vacopy:
    return copyVariableArguments;
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    return [](LibraryCall &call) {
      call.halt(Stop::Ended, "");
      return Cell();
    };
  case Intrinsic::load_relative:
    return [](LibraryCall &call) {
      return call.argument(0) +
             SignExtend64<32>(call.read(call.argument(0), call.signedNumber(1), 4).bits);
    };
  // What these two give depends on how far the code has been optimised.
  case Intrinsic::is_constant:
    return [](LibraryCall &call) { return Cell{call.takesOtherChoice()}; };
  case Intrinsic::objectsize:
    return [](LibraryCall &call) {
      return Cell{(call.number(1) != 0 ? 0 : UINT64_MAX) ^ uint64_t{call.takesOtherChoice()}};
    };
  default:
    return nullptr;
  }
}

} // namespace phasewalk::check
