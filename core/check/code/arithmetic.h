// The arithmetic that the interpreter's own loop leaves out: floating point, integers of more than
// 64 bits, and intrinsics. LLVM's APInt and APFloat do the work.
#pragma once

#include "core/check/code/cell.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/FMF.h"

#include <array>
#include <optional>

namespace phasewalk::check {

struct Computation {
  /// An instruction's opcode. For Call, `intrinsic` or `host` says what is computed.
  unsigned opcode = 0;
  unsigned intrinsic = 0;
  double (*host)(double, double) = nullptr;
  unsigned predicate = 0;
  /// A set of OpFlag bits.
  uint8_t flags = 0;
  llvm::FastMathFlags fastMath = {};

  /// In bits. Zero for an operand that the operation does not have.
  std::array<unsigned, 3> operandWidths = {};
  unsigned resultWidth = 0;
  /// Null for integers.
  const llvm::fltSemantics *operandFormat = nullptr;
  const llvm::fltSemantics *resultFormat = nullptr;
};

/// Whether `compute` knows the intrinsic. For the `*.with.overflow` intrinsics it computes only the
/// overflow bit.
bool isComputable(unsigned intrinsic);

/// The computation that a function of <math.h> stands for, with no widths or formats yet.
std::optional<Computation> findMathFunction(llvm::StringRef name);

/// Writes the result's cells, and returns false for a division that is undefined. Where IR allows
/// more than one result, as for the sign of a NaN, `takesOtherChoice` picks a different one from
/// the usual.
bool compute(const Computation &computation, std::array<const Cell *, 3> operands, Cell *result,
             bool takesOtherChoice);

inline unsigned cellsFor(unsigned width) { return (width + 63) / 64; }

} // namespace phasewalk::check
