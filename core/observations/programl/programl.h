// The graph of "ProGraML" (Cummins et al., 2021): instructions, variables and constants, joined by
// edges of control, data and calls.
//
//   %1 = add i32 %0, 7     [i32 %0] -data 0-> [add] <-data 1- [i32 7]
//   ret i32 %1             [add] -control-> [ret]      [add] -data-> [i32 %1] -data 0-> [ret]
//                          [external] -call-> [add]    [ret] -call-> [external]
#pragma once

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// JSON, in NetworkX's node-link form.
std::string programlJson(const llvm::Module &module);

} // namespace phasewalk
