#include "core/check/code/arithmetic.h"

#include "core/check/code/code.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr RoundingMode toNearest = RoundingMode::NearestTiesToEven;

/// An empty result means poison.
using Result = std::optional<APInt>;

APInt truthOf(bool value) { return {1, value}; }
Result unless(bool isPoison, const APInt &value) { return isPoison ? Result() : value; }

using CheckedOperation = APInt (APInt::*)(const APInt &, bool &) const;

bool overflows(CheckedOperation operation, const APInt &a, const APInt &b) {
  bool didOverflow = false;
  (void)(a.*operation)(b, didOverflow);
  return didOverflow;
}

Result integerInstruction(const Computation &what, const APInt &a, const APInt &b) {
  auto wraps = [&](CheckedOperation ifSigned, CheckedOperation ifUnsigned) {
    return ((what.flags & NoSignedWrap) && overflows(ifSigned, a, b)) ||
           ((what.flags & NoUnsignedWrap) && overflows(ifUnsigned, a, b));
  };
  bool isExact = what.flags & Exact;
  if (Instruction::isShift(what.opcode) && b.uge(a.getBitWidth()))
    return std::nullopt;
  switch (what.opcode) {
  case Instruction::Add:
    return unless(wraps(&APInt::sadd_ov, &APInt::uadd_ov), a + b);
  case Instruction::Sub:
    return unless(wraps(&APInt::ssub_ov, &APInt::usub_ov), a - b);
  case Instruction::Mul:
    return unless(wraps(&APInt::smul_ov, &APInt::umul_ov), a * b);
  case Instruction::Shl:
    return unless(wraps(&APInt::sshl_ov, &APInt::ushl_ov), a.shl(b));
  case Instruction::LShr:
    return unless(isExact && b.ugt(a.countr_zero()), a.lshr(b));
  case Instruction::AShr:
    return unless(isExact && b.ugt(a.countr_zero()), a.ashr(b));
  case Instruction::UDiv:
    return unless(isExact && !a.urem(b).isZero(), a.udiv(b));
  case Instruction::SDiv:
    return unless(isExact && !a.srem(b).isZero(), a.sdiv(b));
  case Instruction::URem:
    return a.urem(b);
  case Instruction::SRem:
    return a.srem(b);
  case Instruction::And:
    return a & b;
  case Instruction::Or:
    return unless(isExact && a.intersects(b), a | b);
  case Instruction::Xor:
    return a ^ b;
  case Instruction::ICmp:
    return truthOf(ICmpInst::compare(a, b, static_cast<CmpInst::Predicate>(what.predicate)));
  case Instruction::Trunc:
    return unless(((what.flags & NoSignedWrap) && !a.isSignedIntN(what.resultWidth)) ||
                      ((what.flags & NoUnsignedWrap) && !a.isIntN(what.resultWidth)),
                  a.trunc(what.resultWidth));
  case Instruction::ZExt:
    return unless(isExact && a.isNegative(), a.zext(what.resultWidth));
  default:
    return a.sext(what.resultWidth);
  }
}

Result integerIntrinsic(const Computation &what, const APInt &a, const APInt &b, const APInt &c) {
  unsigned width = a.getBitWidth();
  auto order = [&](bool isLess) { return APInt(what.resultWidth, isLess ? -1 : a != b, true); };
  switch (what.intrinsic) {
  case Intrinsic::abs:
    return unless(b.isOne() && a.isMinSignedValue(), a.abs());
  case Intrinsic::smin:
    return APIntOps::smin(a, b);
  case Intrinsic::smax:
    return APIntOps::smax(a, b);
  case Intrinsic::umin:
    return APIntOps::umin(a, b);
  case Intrinsic::umax:
    return APIntOps::umax(a, b);
  case Intrinsic::scmp:
    return order(a.slt(b));
  case Intrinsic::ucmp:
    return order(a.ult(b));
  case Intrinsic::ctpop:
    return APInt(width, a.popcount());
  case Intrinsic::ctlz:
    return unless(b.isOne() && a.isZero(), APInt(width, a.countl_zero()));
  case Intrinsic::cttz:
    return unless(b.isOne() && a.isZero(), APInt(width, a.countr_zero()));
  case Intrinsic::bswap:
    return a.byteSwap();
  case Intrinsic::bitreverse:
    return a.reverseBits();
  case Intrinsic::fshl:
    return a.concat(b).shl(c.urem(width)).extractBits(width, width);
  case Intrinsic::fshr:
    return a.concat(b).lshr(c.urem(width)).trunc(width);
  case Intrinsic::sadd_sat:
    return a.sadd_sat(b);
  case Intrinsic::uadd_sat:
    return a.uadd_sat(b);
  case Intrinsic::ssub_sat:
    return a.ssub_sat(b);
  case Intrinsic::usub_sat:
    return a.usub_sat(b);
  case Intrinsic::sadd_with_overflow:
    return truthOf(overflows(&APInt::sadd_ov, a, b));
  case Intrinsic::uadd_with_overflow:
    return truthOf(overflows(&APInt::uadd_ov, a, b));
  case Intrinsic::ssub_with_overflow:
    return truthOf(overflows(&APInt::ssub_ov, a, b));
  case Intrinsic::usub_with_overflow:
    return truthOf(overflows(&APInt::usub_ov, a, b));
  case Intrinsic::smul_with_overflow:
    return truthOf(overflows(&APInt::smul_ov, a, b));
  default:
    return truthOf(overflows(&APInt::umul_ov, a, b));
  }
}

APFloat converted(APFloat value, const fltSemantics &format) {
  bool losesInformation = false;
  value.convert(format, toNearest, &losesInformation);
  return value;
}

APFloat rounded(APFloat value, RoundingMode mode) {
  value.roundToIntegral(mode);
  return value;
}

APFloat floatCall(const Computation &what, APFloat a, const APFloat &b, const APFloat &c,
                  int64_t exponent, bool takesOtherChoice) {
  auto onHost = [](const APFloat &value) {
    return converted(value, APFloat::IEEEdouble()).convertToDouble();
  };
  if (what.host)
    return converted(APFloat(what.host(onHost(a), onHost(b))), a.getSemantics());
  bool areBothZero = a.isZero() && b.isZero();
  switch (what.intrinsic) {
  case Intrinsic::floor:
    return rounded(a, RoundingMode::TowardNegative);
  case Intrinsic::ceil:
    return rounded(a, RoundingMode::TowardPositive);
  case Intrinsic::trunc:
    return rounded(a, RoundingMode::TowardZero);
  case Intrinsic::round:
    return rounded(a, RoundingMode::NearestTiesToAway);
  case Intrinsic::minnum:
    return areBothZero ? (takesOtherChoice ? b : a) : minnum(a, b);
  case Intrinsic::maxnum:
    return areBothZero ? (takesOtherChoice ? b : a) : maxnum(a, b);
  case Intrinsic::minimum:
    return minimum(a, b);
  case Intrinsic::maximum:
    return maximum(a, b);
  case Intrinsic::ldexp:
    return scalbn(a, static_cast<int>(std::clamp<int64_t>(exponent, -99'999, 99'999)), toNearest);
  case Intrinsic::powi:
    return converted(APFloat(std::pow(onHost(a), static_cast<double>(exponent))), a.getSemantics());
  case Intrinsic::fmuladd:
    if (!takesOtherChoice)
      return (a * b) + c;
    [[fallthrough]];
  case Intrinsic::fma:
    a.fusedMultiplyAdd(b, c, toNearest);
    return a;
  default:
    return rounded(a, toNearest);
  }
}

/// Applies the fast-math flags to a result. With `takesOtherChoice` it also varies what IR leaves
/// open: the sign of a NaN or a zero, and the last bit of an approximate result.
Result finishFloat(const Computation &what, APFloat value, bool takesOtherChoice) {
  FastMathFlags fast = what.fastMath;
  if ((fast.noNaNs() && value.isNaN()) || (fast.noInfs() && value.isInfinity()))
    return std::nullopt;
  if (value.isNaN())
    return APFloat::getQNaN(value.getSemantics(), takesOtherChoice).bitcastToAPInt();
  bool isApproximate = fast.allowReassoc() || fast.allowReciprocal() || fast.allowContract() ||
                       fast.approxFunc() || what.intrinsic == Intrinsic::powi;
  if (takesOtherChoice && value.isZero() && fast.noSignedZeros())
    value.changeSign();
  else if (takesOtherChoice && isApproximate)
    value.next(/*nextDown=*/false);
  return value.bitcastToAPInt();
}

Result floatToInteger(const APFloat &value, unsigned width, bool isSigned, bool saturates) {
  APSInt integer(width, !isSigned);
  bool isExact = false;
  bool fits =
      value.convertToInteger(integer, RoundingMode::TowardZero, &isExact) != APFloat::opInvalidOp;
  return unless(!fits && !saturates, integer);
}

Result floatOperation(const Computation &what, const std::array<APInt, 3> &operands,
                      bool takesOtherChoice) {
  if (!what.operandFormat) {
    if ((what.flags & Exact) && operands[0].isNegative())
      return std::nullopt;
    APFloat value(*what.resultFormat);
    value.convertFromAPInt(operands[0], what.opcode == Instruction::SIToFP, toNearest);
    return value.bitcastToAPInt();
  }

  bool takesInteger = is_contained<unsigned>(
      {Intrinsic::ldexp, Intrinsic::powi, Intrinsic::is_fpclass}, what.intrinsic);
  auto operand = [&](size_t index) {
    bool isFloat = what.operandWidths[index] != 0 && (index == 0 || !takesInteger);
    return isFloat ? APFloat(*what.operandFormat, operands[index]) : APFloat(*what.operandFormat);
  };
  APFloat a = operand(0), b = operand(1), c = operand(2);
  for (const APFloat *value : {&a, &b, &c})
    if ((what.fastMath.noNaNs() && value->isNaN()) ||
        (what.fastMath.noInfs() && value->isInfinity()))
      return std::nullopt;

  auto finish = [&](const APFloat &value) { return finishFloat(what, value, takesOtherChoice); };
  switch (what.opcode) {
  case Instruction::FNeg:
    return neg(a).bitcastToAPInt();
  case Instruction::FAdd:
    return finish(a + b);
  case Instruction::FSub:
    return finish(a - b);
  case Instruction::FMul:
    return finish(a * b);
  case Instruction::FDiv:
    return finish(a / b);
  case Instruction::FRem:
    a.mod(b);
    return finish(a);
  case Instruction::FCmp:
    return truthOf(FCmpInst::compare(a, b, static_cast<CmpInst::Predicate>(what.predicate)));
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return finish(converted(a, *what.resultFormat));
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return floatToInteger(a, what.resultWidth, what.opcode == Instruction::FPToSI, false);
  default:
    break;
  }
  switch (what.intrinsic) {
  case Intrinsic::fabs:
    return abs(a).bitcastToAPInt();
  case Intrinsic::copysign:
    return APFloat::copySign(a, b).bitcastToAPInt();
  case Intrinsic::is_fpclass:
    return truthOf((a.classify() & operands[1].getZExtValue()) != 0);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return floatToInteger(a, what.resultWidth, what.intrinsic == Intrinsic::fptosi_sat, true);
  default:
    return finish(
        floatCall(what, a, b, c, takesInteger ? operands[1].getSExtValue() : 0, takesOtherChoice));
  }
}

/// A fast path: does the commonest operations on floats and doubles with the host's own arithmetic.
/// Returns nothing for other operations, and for a result that is NaN.
template <typename Float, typename Bits>
std::optional<uint64_t> computeOnHost(const Computation &what,
                                      const std::array<const Cell *, 3> &operands) {
  auto operand = [&](size_t index) {
    return std::bit_cast<Float>(static_cast<Bits>(operands[index]->bits));
  };
  Float value = 0;
  if (what.opcode == Instruction::FAdd) {
    value = operand(0) + operand(1);
  } else if (what.opcode == Instruction::FSub) {
    value = operand(0) - operand(1);
  } else if (what.opcode == Instruction::FMul) {
    value = operand(0) * operand(1);
  } else if (what.opcode == Instruction::FDiv) {
    value = operand(0) / operand(1);
  } else if (what.intrinsic == Intrinsic::fmuladd) {
    // Two statements, so that the compiler of this file does not fuse them.
    value = operand(0) * operand(1);
    value += operand(2);
  } else {
    return std::nullopt;
  }
  return std::isnan(value) ? std::nullopt : std::optional<uint64_t>(std::bit_cast<Bits>(value));
}

} // namespace

bool isComputable(unsigned intrinsic) {
  using namespace Intrinsic;
  return is_contained<unsigned>({Intrinsic::abs,
                                 smin,
                                 smax,
                                 umin,
                                 umax,
                                 scmp,
                                 ucmp,
                                 ctpop,
                                 ctlz,
                                 cttz,
                                 bswap,
                                 bitreverse,
                                 fshl,
                                 fshr,
                                 sadd_sat,
                                 uadd_sat,
                                 ssub_sat,
                                 usub_sat,
                                 sadd_with_overflow,
                                 uadd_with_overflow,
                                 ssub_with_overflow,
                                 usub_with_overflow,
                                 smul_with_overflow,
                                 umul_with_overflow,
                                 Intrinsic::minnum,
                                 Intrinsic::maxnum,
                                 Intrinsic::minimum,
                                 Intrinsic::maximum,
                                 powi,
                                 fmuladd,
                                 is_fpclass,
                                 fptosi_sat,
                                 fptoui_sat},
                                intrinsic);
}

std::optional<Computation> findMathFunction(StringRef name) {
  using Host = double (*)(double, double);
#define UNARY(function) Case(#function, +[](double x, double) { return std::function(x); })
#define BINARY(function) Case(#function, +[](double x, double y) { return std::function(x, y); })
  // clang-format off
  Host host = StringSwitch<Host>(name)
      .UNARY(sqrt).UNARY(cbrt).UNARY(exp).UNARY(exp2).UNARY(expm1).UNARY(erf)
      .UNARY(log).UNARY(log2).UNARY(log10).UNARY(log1p).UNARY(logb)
      .UNARY(sin).UNARY(cos).UNARY(tan).UNARY(asin).UNARY(acos).UNARY(atan)
      .UNARY(sinh).UNARY(cosh).UNARY(tanh).UNARY(asinh).UNARY(acosh).UNARY(atanh)
      .BINARY(pow).BINARY(atan2).BINARY(hypot).BINARY(remainder)
      .Case("exp10", +[](double x, double) { return std::pow(10.0, x); })
      .Default(nullptr);
  // clang-format on
#undef UNARY
#undef BINARY
  unsigned intrinsic = StringSwitch<unsigned>(name)
                           .Case("fabs", Intrinsic::fabs)
                           .Case("copysign", Intrinsic::copysign)
                           .Case("floor", Intrinsic::floor)
                           .Case("ceil", Intrinsic::ceil)
                           .Case("trunc", Intrinsic::trunc)
                           .Case("round", Intrinsic::round)
                           .Cases("rint", "nearbyint", "roundeven", Intrinsic::rint)
                           .Case("fmin", Intrinsic::minnum)
                           .Case("fmax", Intrinsic::maxnum)
                           .Case("fma", Intrinsic::fma)
                           .Case("ldexp", Intrinsic::ldexp)
                           .Default(0);
  if (name == "fmod")
    return Computation{Instruction::FRem};
  if (host || intrinsic != 0)
    return Computation{Instruction::Call, intrinsic, host};
  return std::nullopt;
}

bool compute(const Computation &what, std::array<const Cell *, 3> operands, Cell *result,
             bool takesOtherChoice) {
  Cell shared;
  for (auto [cells, width] : zip(operands, what.operandWidths))
    for (const Cell &cell : ArrayRef(cells, cellsFor(width))) {
      shared.unknown |= cell.unknown;
      shared.isPoison |= cell.isPoison;
      shared.isMovable |= cell.isMovable && !what.resultFormat;
    }

  if (shared.isDefined() && !takesOtherChoice && !what.fastMath.any()) {
    std::optional<uint64_t> bits;
    if (what.operandFormat == &APFloat::IEEEdouble())
      bits = computeOnHost<double, uint64_t>(what, operands);
    else if (what.operandFormat == &APFloat::IEEEsingle())
      bits = computeOnHost<float, uint32_t>(what, operands);
    if (bits) {
      *result = {*bits};
      return true;
    }
  }

  std::array<APInt, 3> values;
  for (auto [value, cells, width] : zip(values, operands, what.operandWidths))
    if (width != 0)
      value = APInt(width, to_vector<2>(map_range(ArrayRef(cells, cellsFor(width)),
                                                  [](const Cell &cell) { return cell.bits; })));
  if (Instruction::isIntDivRem(what.opcode)) {
    bool isSigned = what.opcode == Instruction::SDiv || what.opcode == Instruction::SRem;
    if (values[1].isZero() || (isSigned && values[0].isMinSignedValue() && values[1].isAllOnes()))
      return false;
  }

  Result value;
  if (what.operandFormat || what.resultFormat)
    value = floatOperation(what, values, takesOtherChoice);
  else if (what.opcode == Instruction::Call)
    value = integerIntrinsic(what, values[0], values[1], values[2]);
  else
    value = integerInstruction(what, values[0], values[1]);

  for (unsigned low = 0; low < what.resultWidth; low += 64) {
    unsigned width = std::min(64U, what.resultWidth - low);
    // Poison that came only from the junk in undefined operand bits says nothing about the program,
    // so such a result is marked as undefined and not as poison.
    *result++ = {value ? value->extractBitsAsZExtValue(width, low) : junk & lowBits(width),
                 shared.unknown != 0 ? lowBits(width) : 0, 0,
                 shared.isPoison || (!value && shared.unknown == 0), shared.isMovable};
  }
  return true;
}

} // namespace phasewalk::check
