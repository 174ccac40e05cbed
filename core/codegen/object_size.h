// The sizes of an object file or executable, from its bytes.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace phasewalk {

struct ObjectSizes {
  /// The text column of `llvm-size`: code, read-only data and unwind tables. For WebAssembly, the
  /// code section.
  uint64_t text = 0;
  /// Machine code alone.
  uint64_t code = 0;
  /// Data, read-only or not, that is not merely zeroed when the program starts.
  uint64_t data = 0;
  /// The section .eh_frame, which is not in `data`.
  uint64_t unwind = 0;

  /// The bytes of each function's record in `unwind`, in the order of the functions.
  std::vector<uint64_t> unwindRecords;
  /// The bytes of each function's exception table, by the function's symbol. They are part of
  /// `data`, and are known only if each function has its own section.
  llvm::StringMap<uint64_t> exceptionTables;

  /// What CodeSizeBytes counts. For ELF it is the text and the data of `llvm-size`.
  uint64_t shipped() const { return code + data + unwind; }
};

llvm::Expected<ObjectSizes> measureObject(llvm::StringRef object);

/// The bytes of each symbol, by its name.
llvm::Expected<llvm::StringMap<uint64_t>> measureSymbols(llvm::StringRef object);

struct ShippedSymbol {
  std::string name;
  bool isFunction = false;
  uint64_t bytes = 0;
};

/// The symbols whose bytes ObjectSizes::shipped counts. Of several names for one place, the first
/// is given.
llvm::Expected<std::vector<ShippedSymbol>> listShippedSymbols(llvm::StringRef object);

} // namespace phasewalk
