// The sizes of an object file or executable, from its bytes.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace phasewalk {

struct ObjectSizes {
  /// The text column of `llvm-size`: code, read-only data and unwind tables. For WebAssembly, the
  /// code section.
  uint64_t text = 0;
  /// Machine code alone.
  uint64_t code = 0;
  /// Read-only data. WebAssembly has none, so there it is the data section.
  uint64_t data = 0;

  /// What CodeSizeBytes counts.
  uint64_t shipped() const { return code + data; }
};

llvm::Expected<ObjectSizes> measureObject(llvm::StringRef object);

/// The bytes of each symbol, by its name.
llvm::Expected<llvm::StringMap<uint64_t>> measureSymbols(llvm::StringRef object);

} // namespace phasewalk
