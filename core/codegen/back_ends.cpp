// Registers the back ends of one executable. The build compiles this file again for each, with
// PHASEWALK_BACK_ENDS set to a list such as `BACK_END(ARM) BACK_END(X86)`.
//
// The native LLVM has more back ends than targets.def. They stay unregistered, so that the native
// and WebAssembly builds behave alike.
#include "core/codegen/targets.h"

#define INITIALIZERS(NAME, EACH)                                                                   \
  EACH(LLVMInitialize##NAME##TargetInfo)                                                           \
  EACH(LLVMInitialize##NAME##Target)                                                               \
  EACH(LLVMInitialize##NAME##TargetMC)                                                             \
  EACH(LLVMInitialize##NAME##AsmPrinter) EACH(LLVMInitialize##NAME##AsmParser)
#define DECLARE_INITIALIZER(function) extern "C" void function();
#define CALL_INITIALIZER(function) function();

#define BACK_END(NAME) INITIALIZERS(NAME, DECLARE_INITIALIZER)
PHASEWALK_BACK_ENDS
#undef BACK_END

void phasewalk::registerBackEnds() {
#define BACK_END(NAME) INITIALIZERS(NAME, CALL_INITIALIZER)
  PHASEWALK_BACK_ENDS
#undef BACK_END
}
