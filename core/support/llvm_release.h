// The name of the LLVM that this was built with, such as "LLVM 19", for messages.
#pragma once

#include "llvm/Config/llvm-config.h"

#define PHASEWALK_QUOTE(text) #text
#define PHASEWALK_QUOTE_VALUE(macro) PHASEWALK_QUOTE(macro)
#define THIS_LLVM "LLVM " PHASEWALK_QUOTE_VALUE(LLVM_VERSION_MAJOR)
