// The bitcode that clang's -fembed-bitcode and -ffat-lto-objects leave in an object file.
#pragma once

#include "core/ir/read_ir.h"

namespace phasewalk {

/// Whether the data is an object file, a linked program or an archive, of any platform.
bool isMachineCode(llvm::StringRef data);

/// The part of the file's data that is bitcode. Without one, the error says how to get it.
llvm::Expected<llvm::StringRef> findEmbeddedBitcode(const IrFile &file);

} // namespace phasewalk
