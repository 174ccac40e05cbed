// Printed IR as the tokens of LLVM's own lexer, in four lists of equal length.
//
//   ret i32 %5    token_kind      kw_ret   Type   LocalVarID
//                 token_category  keyword  type   uintval
//                 token_value     ret      i32    %5
//
// token_id is the kind's number in llvm::lltok::Kind.
#pragma once

#include "core/spaces/space.h"

namespace phasewalk {

Space lexedIrSpace();
Datum lexIr(const std::string &ir);

} // namespace phasewalk
