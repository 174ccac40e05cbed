#include "core/ir/newer_module.h"

#include "core/codegen/targets.h"
#include "core/support/error.h"
#include "core/support/llvm_release.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Builds the code that replaces the call, or returns null if it cannot.
using Lower = Value *(*)(IRBuilder<> &, CallInst &);

bool takesFloats(const CallInst &call) {
  Type *type = call.getArgOperand(0)->getType();
  return type->isFPOrFPVectorTy() &&
         all_of(call.args(), [&](const Use &argument) { return argument->getType() == type; });
}

Value *pairOf(IRBuilder<> &builder, Value *first, Value *second) {
  Value *pair = PoisonValue::get(StructType::get(first->getType(), second->getType()));
  return builder.CreateInsertValue(builder.CreateInsertValue(pair, first, 0), second, 1);
}

Value *atan2(IRBuilder<> &builder, CallInst &call) {
  Value *y = call.getArgOperand(0);
  Value *x = call.getArgOperand(1);
  Type *scalar = y->getType()->getScalarType();
  if (!takesFloats(call) || scalar->is16bitFPTy() || isa<ScalableVectorType>(y->getType()))
    return nullptr;
  StringRef name = "atan2l";
  if (scalar->isFloatTy() || scalar->isDoubleTy())
    name = scalar->isFloatTy() ? "atan2f" : "atan2";
  else if (scalar->isFP128Ty() && Triple(call.getModule()->getTargetTriple()).isX86())
    name = "atan2f128";
  FunctionCallee library = call.getModule()->getOrInsertFunction(name, scalar, scalar, scalar);
  auto angle = [&](Value *ofY, Value *ofX) {
    // These are the attributes that Clang gave the call before it had an intrinsic for it.
    CallInst *result = builder.CreateCall(library, {ofY, ofX});
    result->setDoesNotAccessMemory();
    result->setDoesNotThrow();
    return result;
  };

  auto *vector = dyn_cast<FixedVectorType>(y->getType());
  if (!vector)
    return angle(y, x);
  Value *lanes = PoisonValue::get(vector);
  for (uint64_t lane = 0; lane < vector->getNumElements(); ++lane) {
    Value *ofY = builder.CreateExtractElement(y, lane);
    Value *ofX = builder.CreateExtractElement(x, lane);
    lanes = builder.CreateInsertElement(lanes, angle(ofY, ofX), lane);
  }
  return lanes;
}

Value *sincos(IRBuilder<> &builder, CallInst &call) {
  if (!takesFloats(call))
    return nullptr;
  Value *sine = builder.CreateUnaryIntrinsic(Intrinsic::sin, call.getArgOperand(0));
  return pairOf(builder, sine, builder.CreateUnaryIntrinsic(Intrinsic::cos, call.getArgOperand(0)));
}

/// The fraction has the sign of x even when it is zero, and the fraction of an infinity is zero.
Value *modf(IRBuilder<> &builder, CallInst &call) {
  if (!takesFloats(call))
    return nullptr;
  Value *x = call.getArgOperand(0);
  Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, x);
  Value *isWhole = builder.CreateFCmpOEQ(x, whole);
  Value *fraction = builder.CreateSelect(isWhole, ConstantFP::getZero(x->getType()),
                                         builder.CreateFSub(x, whole));
  return pairOf(builder, builder.CreateCopySign(fraction, x), whole);
}

/// As `minimum` or `maximum`, but a NaN gives way to the other operand.
template <Intrinsic::ID Extremum> Value *ignoringNan(IRBuilder<> &builder, CallInst &call) {
  if (!takesFloats(call))
    return nullptr;
  auto unlessNan = [&](unsigned index) {
    Value *own = call.getArgOperand(index);
    return builder.CreateSelect(builder.CreateFCmpUNO(own, own), call.getArgOperand(1 - index),
                                own);
  };
  Value *first = unlessNan(0);
  return builder.CreateBinaryIntrinsic(Extremum, first, unlessNan(1));
}

/// Calls the intrinsic, or returns null if it does not take these types. They must be checked here,
/// since the module has not been verified yet.
Value *callIntrinsic(IRBuilder<> &builder, Intrinsic::ID id, Type *result,
                     ArrayRef<Value *> arguments) {
  auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
  SmallVector<Type *> overloads;
  if (!Intrinsic::getIntrinsicSignature(id, FunctionType::get(result, types, false), overloads))
    return nullptr;
  return builder.CreateIntrinsic(id, overloads, arguments);
}

template <Intrinsic::ID Older> Value *renamed(IRBuilder<> &builder, CallInst &call) {
  return callIntrinsic(builder, Older, call.getType(), SmallVector<Value *>(call.args()));
}

/// Restores the size argument of a lifetime marker. LLVM 22 dropped it, since a marker always
/// covers its whole object.
Value *withSize(IRBuilder<> &builder, CallInst &call) {
  uint64_t wholeObject = ~uint64_t{0};
  if (auto *object = dyn_cast<AllocaInst>(call.getArgOperand(0)))
    if (auto size = object->getAllocationSize(call.getDataLayout()); size && !size->isScalable())
      wholeObject = size->getFixedValue();
  return callIntrinsic(builder, call.getIntrinsicID(), call.getType(),
                       {builder.getInt64(wholeObject), call.getArgOperand(0)});
}

/// LLVM 22 moved the alignment from an argument to an attribute of the pointer.
template <unsigned Pointer> Value *withAlignment(IRBuilder<> &builder, CallInst &call) {
  SmallVector<Value *> arguments(call.args());
  arguments.insert(arguments.begin() + Pointer + 1,
                   builder.getInt32(call.getParamAlign(Pointer).valueOrOne().value()));
  return callIntrinsic(builder, call.getIntrinsicID(), call.getType(), arguments);
}

/// Expands `memset.pattern` into the loop of stores that it was made from. Clang emits the
/// intrinsic when it optimises for macOS.
Value *fillWithPattern(IRBuilder<> &builder, CallInst &call) {
  Value *start = call.getArgOperand(0);
  Value *pattern = call.getArgOperand(1);
  Value *count = call.getArgOperand(2);
  auto *isVolatile = dyn_cast<ConstantInt>(call.getArgOperand(3));
  Type *type = pattern->getType();
  if (!start->getType()->isPointerTy() || !type->isSized() || type->isScalableTy() ||
      !count->getType()->isIntegerTy() || !isVolatile)
    return nullptr;
  Align alignment = commonAlignment(call.getParamAlign(0).valueOrOne(),
                                    call.getDataLayout().getTypeAllocSize(type));
  Instruction *unlessEmpty =
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, /*Unreachable=*/false);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, unlessEmpty);
  builder.SetInsertPoint(body);
  return builder.CreateAlignedStore(pattern, builder.CreateGEP(type, start, index), alignment,
                                    !isVolatile->isZero());
}

struct Lowering {
  /// The intrinsic's name, without the suffix of its types.
  StringLiteral name;
  /// How many parameters the newer form has.
  unsigned parameters;
  /// Null for an intrinsic that only informs a debugger or linker, whose calls are simply removed.
  Lower lower;
};

constexpr Lowering lowerings[] = {
    {"llvm.atan2", 2, atan2},
    {"llvm.experimental.memset.pattern", 4, fillWithPattern},
    {"llvm.fake.use", 0, nullptr},
    {"llvm.lifetime.end", 1, withSize},
    {"llvm.lifetime.start", 1, withSize},
    {"llvm.masked.gather", 3, withAlignment<0>},
    {"llvm.masked.load", 3, withAlignment<0>},
    {"llvm.masked.scatter", 3, withAlignment<1>},
    {"llvm.masked.store", 3, withAlignment<1>},
    {"llvm.maximumnum", 2, ignoringNan<Intrinsic::maximum>},
    {"llvm.minimumnum", 2, ignoringNan<Intrinsic::minimum>},
    {"llvm.modf", 1, modf},
    {"llvm.sincos", 1, sincos},
    {"llvm.stepvector", 0, renamed<Intrinsic::experimental_stepvector>},
    {"llvm.vector.partial.reduce.add", 2,
     renamed<Intrinsic::experimental_vector_partial_reduce_add>},
};

const Lowering *loweringFor(const Function &function) {
  const Lowering *row = find_if(lowerings, [&](const Lowering &lowering) {
    StringRef types = function.getName();
    return types.consume_front(lowering.name) && (types.empty() || types.starts_with(".")) &&
           function.arg_size() == lowering.parameters;
  });
  return row == std::end(lowerings) ? nullptr : row;
}

/// Returns whether every use was a call that could be replaced.
bool lowerCalls(Function &function, Lower lower) {
  for (Use &use : make_early_inc_range(function.uses())) {
    auto *call = dyn_cast<CallInst>(use.getUser());
    if (!call || !call->isCallee(&use) || call->getFunctionType() != function.getFunctionType())
      return false;
    IRBuilder<> builder(call);
    Value *replacement = lower ? lower(builder, *call) : PoisonValue::get(call->getType());
    if (!replacement || replacement->getType() != call->getType())
      return false;
    call->replaceAllUsesWith(replacement);
    call->eraseFromParent();
  }
  return true;
}

/// LLVM 19 takes only a constant number of bytes as dereferenceable.
bool assumesVariableSize(const User *user) {
  const auto *call = dyn_cast<AssumeInst>(user);
  return call && any_of(call->bundle_op_infos(), [&](const CallBase::BundleOpInfo &bundle) {
           return bundle.Tag->getKey() == "dereferenceable" && bundle.End - bundle.Begin == 2 &&
                  !isa<ConstantInt>(call->getOperand(bundle.Begin + 1));
         });
}

} // namespace

Error lowerNewerIntrinsics(Module &module, std::set<std::string> &changed) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (assumesVariableSize(&instruction) && instruction.use_empty()) {
        instruction.eraseFromParent();
        changed.insert("llvm.assume");
      }

  for (Function &function : make_early_inc_range(module)) {
    const Lowering *row = function.isIntrinsic() ? loweringFor(function) : nullptr;
    if (!row && (!function.isIntrinsic() || function.getIntrinsicID() || function.use_empty()))
      continue;
    std::string name = function.getName().str();
    // The older form may need this name, so move the newer out of the way. LLVM still recognises an
    // intrinsic that has a suffix.
    function.setName(name + ".newer");
    if (!row || !lowerCalls(function, row->lower))
      return inputError("it calls " + name + ", an intrinsic that " THIS_LLVM " does not have.");
    changed.insert(row->name.str());
    function.eraseFromParent();
  }
  return Error::success();
}

void respellAttributes(Module &module, std::set<std::string> &changed) {
  // LLVM 22's default for AArch64. The older value merely keeps one more register reserved.
  constexpr StringLiteral newer = "non-leaf-no-reserve";
  Attribute older = Attribute::get(module.getContext(), "frame-pointer", "non-leaf");
  for (Function &function : module)
    if (function.getFnAttribute("frame-pointer").getValueAsString() == newer) {
      function.addFnAttr(older);
      changed.insert(newer.str());
    }
}

void dropUnknownFeatures(Module &module, std::set<std::string> &changed) {
  std::unique_ptr<TargetMachine> target = createTargetMachine(module.getTargetTriple());
  if (!target)
    return;
  const MCSubtargetInfo &known = *target->getMCSubtargetInfo();
  for (Function &function : module) {
    for (StringRef kind : {"target-cpu", "tune-cpu"}) {
      StringRef processor = function.getFnAttribute(kind).getValueAsString();
      if (!processor.empty() && !known.isCPUStringValid(processor)) {
        changed.insert(processor.str());
        function.removeFnAttr(kind);
      }
    }

    SmallVector<StringRef> features;
    function.getFnAttribute("target-features")
        .getValueAsString()
        .split(features, ',', -1, /*KeepEmpty=*/false);
    size_t before = features.size();
    llvm::erase_if(features, [&](StringRef feature) {
      ArrayRef<SubtargetFeatureKV> all = known.getAllProcessorFeatures();
      const auto *found = lower_bound(all, feature.drop_front());
      bool unknown = found == all.end() || found->Key != feature.drop_front();
      if (unknown)
        changed.insert(feature.str());
      return unknown;
    });
    if (features.size() != before)
      function.addFnAttr("target-features", join(features, ","));
  }
}

} // namespace phasewalk
