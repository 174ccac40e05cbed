// The steps `clang<O0>` to `clang<Oz>`, which do to a module what clang does at that level.
//
// `default<Oz>` is only the list of passes. Clang also marks every function `minsize`, which many
// passes and the back end obey, it tunes the list differently, and it tells the back end the level:
//
//   define i32 @f() {...}   clang<Oz>   define i32 @f() minsize optsize {...}
//   define i32 @f() minsize optsize     clang<O3>   define i32 @f() {...}, compiled as by llc -O3
#pragma once

namespace llvm {
class Module;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace phasewalk {

/// Teaches the builder these steps. `target` is the builder's own, and may be null.
void registerClangLevels(llvm::PassBuilder &builder, llvm::TargetMachine *target);

/// Marks the module's functions as `clang -Oz` does.
void markMinsize(llvm::Module &module);

} // namespace phasewalk
