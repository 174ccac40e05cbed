// The operations on modules, types, values, constants and functions.
#include "core/user_passes/edit_rules.h"
#include "core/user_passes/operation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

// NOLINTBEGIN(performance-unnecessary-value-param): the table passes each argument by value.
namespace phasewalk {
namespace {

constexpr unsigned widestNewInteger = 1024;
constexpr size_t mostOutputBytes = 1 << 20;
constexpr uint64_t bytesOfDeclaration = 1000;

std::string operandText(PassSession &session, Value *value) {
  std::string text;
  raw_string_ostream out(text);
  value->printAsOperand(out, /*PrintType=*/false, session.slotsFor(*value));
  return text;
}

/// A constant such as `i32 0` is shared by all modules of its context, and the order of its uses is
/// no part of a state.
Error checkHasUses(PassSession &session, const Value &value) {
  if (isa<ConstantData>(value) || !(homeOf(value) || isa<GlobalValue>(value)))
    return inputError("The uses of a plain constant cannot be listed.");
  session.spend(value.getNumUses());
  return Error::success();
}

Error replaceAllUses(PassSession &session, Value *self, Value *replacement) {
  const Function *home = homeOf(*self);
  if (!home || catchesExceptions(*self) || self->getType()->isTokenTy())
    return inputError("Only an argument, an instruction or an ordinary block can be replaced.");
  if (self == replacement)
    return inputError("A value cannot replace itself.");
  TRY(checkOperand(*replacement, *self->getType(), *home));
  TRY(checkHasUses(session, *self));
  isa<BasicBlock>(self) ? session.noteEditOfFlow() : session.noteEdit();
  self->replaceAllUsesWith(replacement);
  return Error::success();
}

Expected<Instruction *> asInstruction(User *user) {
  if (!isa<Instruction>(user))
    return inputError("The operands of a constant cannot be changed.");
  return cast<Instruction>(user);
}

Expected<ConstantInt *> makeInteger(PassSession &session, Type *type, ExactInteger value) {
  if (!type->isIntegerTy())
    return inputError("The type should be an integer's, but is " + printType(*type) + ".");
  unsigned width = type->getIntegerBitWidth();
  StringRef digits = value.digits;
  bool isNegative = digits.consume_front("-");
  APInt bits;
  if (digits.size() > widestNewInteger || digits.getAsInteger(10, bits))
    return inputError("The number has more than " + Twine(widestNewInteger) + " digits.");
  TRY(session.allocate(width / 8));
  bits = bits.zextOrTrunc(width);
  return ConstantInt::get(type->getContext(), isNegative ? -bits : bits);
}

Expected<Function *> declareFunction(PassSession &session, Module *self, std::string name,
                                     Type *result, std::vector<Type *> parameters) {
  if (!result->isVoidTy())
    TRY(checkSized(*result));
  for (const Type *parameter : parameters)
    TRY(checkSized(*parameter));
  if (name.empty() || StringRef(name).starts_with("llvm.") || StringRef(name).contains('\0'))
    return inputError("The name must not be empty, hold a NUL or begin with `llvm.`.");
  TRY(session.allocate((bytesOfDeclaration * (1 + parameters.size())) + name.size()));
  session.noteEdit();
  FunctionType *type = FunctionType::get(result, parameters, /*isVarArg=*/false);
  auto *function = dyn_cast<Function>(self->getOrInsertFunction(name, type).getCallee());
  if (!function || function->getFunctionType() != type)
    return inputError("The module has something else with the name " + name + ".");
  return function;
}

template <unsigned Width> Type *integerType(PassSession &session) {
  return Type::getIntNTy(session.module.getContext(), Width);
}

} // namespace

ArrayRef<Operation> valueOperations() {
  static const Operation table[] = {
      {"_spend(units)", "Charges for the interpreter's own work.",
       [](PassSession &session, unsigned units) -> Error {
         session.spend(units);
         return Error::success();
       }},
      {"_print(text)", "Adds to the step's output.",
       [](PassSession &session, std::string text) -> Error {
         std::string &output = session.report.output;
         if (output.size() >= mostOutputBytes)
           return Error::success();
         output += text;
         if (output.size() >= mostOutputBytes)
           output += "[The rest of the output was cut.]\n";
         return Error::success();
       }},
      {"note(value, text)",
       "Attaches a note to a function, a block or an instruction. The page draws it beside the "
       "code and in the graph. This one is Phasewalk's own.",
       [](PassSession &session, Value *value, std::string text) -> Error {
         if (!isa<Function, BasicBlock, Instruction>(value))
           return inputError("A note goes on a function, a block or an instruction.");
         TRY(session.allocate(sizeof(PassNote) + text.size()));
         session.report.notes.push_back({value, std::move(text)});
         return Error::success();
       }},

      {"Module.begin()", "Its functions.", [](Module *self) { return listOf<Function>(*self); }},
      {"Module.functions()", "Its functions, those that are only declared included.",
       [](Module *self) { return listOf<Function>(*self); }},
      {"Module.globals()", "Its variables.",
       [](Module *self) { return listOf<GlobalVariable>(self->globals()); }},
      {"Module.getFunction(name)", "The function with that name.",
       [](Module *self, std::string name) { return OrNull<Function>{self->getFunction(name)}; }},
      {"Module.getOrInsertFunction(name, result, parameters)",
       "The function with that name and type, which is declared if need be.", declareFunction},

      {"Type::getInt1Ty()", "The type `i1`, of conditions.", integerType<1>},
      {"Type::getInt8Ty()", "The type `i8`.", integerType<8>},
      {"Type::getInt32Ty()", "The type `i32`.", integerType<32>},
      {"Type::getInt64Ty()", "The type `i64`.", integerType<64>},
      {"Type::getIntNTy(width)", "The type of integers with so many bits.",
       [](PassSession &session, unsigned width) -> Expected<Type *> {
         if (width == 0 || width > widestNewInteger)
           return inputError("The width is from 1 to " + Twine(widestNewInteger) + ".");
         return Type::getIntNTy(session.module.getContext(), width);
       }},
      {"Type::getPtrTy()", "The type `ptr`.",
       [](PassSession &session) -> Type * {
         return PointerType::get(session.module.getContext(), 0);
       }},
      {"Type::getVoidTy()", "The type `void`.",
       [](PassSession &session) { return Type::getVoidTy(session.module.getContext()); }},
      {"Type.isIntegerTy(width)", "Whether it is an integer's type, of that width if one is given.",
       [](Type *self, std::optional<unsigned> width) {
         return width ? self->isIntegerTy(*width) : self->isIntegerTy();
       }},
      {"Type.isFloatingPointTy()", "Whether it is `float`, `double` or the like.",
       [](Type *self) { return self->isFloatingPointTy(); }},
      {"Type.isPointerTy()", "Whether it is `ptr`.",
       [](Type *self) { return self->isPointerTy(); }},
      {"Type.isVectorTy()", "Whether it is a vector's type.",
       [](Type *self) { return self->isVectorTy(); }},
      {"Type.isAggregateType()", "Whether it is an array's or a struct's type.",
       [](Type *self) { return self->isAggregateType(); }},
      {"Type.isVoidTy()", "Whether it is the type of an instruction that makes no value.",
       [](Type *self) { return self->isVoidTy(); }},
      {"Type.getIntegerBitWidth()", "The width of an integer's type.",
       [](Type *self) -> Expected<unsigned> {
         if (!self->isIntegerTy())
           return inputError("The type is " + printType(*self) + ", which is no integer's.");
         return self->getIntegerBitWidth();
       }},
      {"Type.toString()", "The type as IR spells it.", [](Type *self) { return printType(*self); }},

      {"Value.getType()", "Its type.", [](Value *self) { return self->getType(); }},
      {"Value.getName()",
       "Its name, without the `%` or `@`. A value that has none gives its number. Use local names "
       "only in output, since a step's true run has only the numbers.",
       [](PassSession &session, Value *self) {
         bool isNumbered = !self->hasName() && homeOf(*self) && !self->getType()->isVoidTy();
         return isNumbered ? operandText(session, self).substr(1) : self->getName().str();
       }},
      {"Value.setName(name)", "Names an argument, a block or an instruction.",
       [](PassSession &session, Value *self, std::string name) {
         return rename(session, *self, name);
       }},
      {"Value.printAsOperand()",
       "The value as an operand spells it, such as `%sum`, `@main` or `7`.", operandText},
      {"Value.toString()", "The value as IR. `console.log` and `${value}` use this.",
       [](PassSession &session, Value *self) {
         std::string text;
         raw_string_ostream out(text);
         self->print(out, session.slotsFor(*self));
         // Printing a function leaves the tracker without that function's numbers.
         if (isa<Function>(self))
           session.noteEdit();
         return StringRef(text).trim().str();
       }},
      {"Value.users()", "What has it as an operand, once for each such use.",
       [](PassSession &session, Value *self) -> Expected<std::vector<User *>> {
         TRY(checkHasUses(session, *self));
         return listOf<User>(self->users());
       }},
      {"Value.getNumUses()", "How many times it is an operand.",
       [](PassSession &session, Value *self) -> Expected<unsigned> {
         TRY(checkHasUses(session, *self));
         return self->getNumUses();
       }},
      {"Value.use_empty()", "Whether nothing uses it.",
       [](PassSession &session, Value *self) -> Expected<bool> {
         TRY(checkHasUses(session, *self));
         return self->use_empty();
       }},
      {"Value.hasOneUse()", "Whether it is an operand exactly once.",
       [](PassSession &session, Value *self) -> Expected<bool> {
         TRY(checkHasUses(session, *self));
         return self->hasOneUse();
       }},
      {"Value.replaceAllUsesWith(replacement)",
       "Makes all its users use another value of the same type. It stays where it is, unused.",
       replaceAllUses},

      {"User.getNumOperands()", "How many operands it has.",
       [](User *self) { return self->getNumOperands(); }},
      {"User.operands()",
       "Its operands. Those of a branch include blocks, and those of a call its callee.",
       [](User *self) { return listOf<Value>(self->operand_values()); }},
      {"User.getOperand(index)", "One operand, counted from 0.",
       [](User *self, unsigned index) -> Expected<Value *> {
         TRY(checkIndex(index, self->getNumOperands()));
         return self->getOperand(index);
       }},
      {"User.setOperand(index, value)", "Changes one operand of an instruction.",
       [](PassSession &session, User *self, unsigned index, Value *value) -> Error {
         TRY_SET(Instruction * user, asInstruction(self));
         return changeOperand(session, *user, index, *value);
       }},
      {"User.replaceUsesOfWith(from, to)", "Changes each operand of an instruction that is `from`.",
       [](PassSession &session, User *self, Value *from, Value *to) -> Error {
         TRY_SET(Instruction * user, asInstruction(self));
         session.spend(user->getNumOperands());
         for (const Use &use : user->operands())
           if (use == from)
             TRY(changeOperand(session, *user, use.getOperandNo(), *to));
         return Error::success();
       }},

      {"Constant::getNullValue(type)", "Zero, null or the like.",
       [](Type *type) -> Expected<Constant *> {
         TRY(checkSized(*type));
         return Constant::getNullValue(type);
       }},
      {"Constant.isNullValue()", "Whether it is zero, null or the like.",
       [](Constant *self) { return self->isNullValue(); }},
      {"Constant.isAllOnesValue()", "Whether all its bits are set.",
       [](Constant *self) { return self->isAllOnesValue(); }},
      {"UndefValue::get(type)", "The `undef` of a type.",
       [](Type *type) -> Expected<UndefValue *> {
         TRY(checkSized(*type));
         return UndefValue::get(type);
       }},
      {"PoisonValue::get(type)", "The `poison` of a type.",
       [](Type *type) -> Expected<PoisonValue *> {
         TRY(checkSized(*type));
         return PoisonValue::get(type);
       }},
      {"ConstantInt::get(type, value)", "An integer. A value that does not fit wraps around.",
       makeInteger},
      {"ConstantInt::getTrue()", "The `i1` that is true.",
       [](PassSession &session) { return ConstantInt::getTrue(session.module.getContext()); }},
      {"ConstantInt::getFalse()", "The `i1` that is false.",
       [](PassSession &session) { return ConstantInt::getFalse(session.module.getContext()); }},
      {"ConstantInt.getSExtValue()",
       "Its exact value, read as signed. That is a bigint, such as `-1n`.",
       [](ConstantInt *self) { return ExactInteger{toString(self->getValue(), 10, true)}; }},
      {"ConstantInt.getZExtValue()",
       "Its exact value, read as unsigned. That is a bigint, such as `255n`.",
       [](ConstantInt *self) { return ExactInteger{toString(self->getValue(), 10, false)}; }},
      {"ConstantInt.getBitWidth()", "How many bits it has.",
       [](ConstantInt *self) { return self->getBitWidth(); }},
      {"ConstantInt.isZero()", "Whether it is 0.",
       [](ConstantInt *self) { return self->isZero(); }},
      {"ConstantInt.isOne()", "Whether it is 1.", [](ConstantInt *self) { return self->isOne(); }},
      {"ConstantInt.isMinusOne()", "Whether it is -1.",
       [](ConstantInt *self) { return self->isMinusOne(); }},

      {"Argument.getParent()", "Its function.", [](Argument *self) { return self->getParent(); }},
      {"Argument.getArgNo()", "Its place among the parameters, from 0.",
       [](Argument *self) { return self->getArgNo(); }},

      {"Function.begin()", "Its blocks, with the entry first.",
       [](Function *self) { return listOf<BasicBlock>(*self); }},
      {"Function.getParent()", "Its module.", [](Function *self) { return self->getParent(); }},
      {"Function.isDeclaration()", "Whether it has no body.",
       [](Function *self) { return self->isDeclaration(); }},
      {"Function.args()", "Its parameters.",
       [](Function *self) { return listOf<Argument>(self->args()); }},
      {"Function.getReturnType()", "The type of its result.",
       [](Function *self) { return self->getReturnType(); }},
      {"Function.getEntryBlock()", "The block at which it starts.",
       [](Function *self) -> Expected<BasicBlock *> {
         if (self->empty())
           return inputError("The function " + self->getName() + " is only declared.");
         return &self->getEntryBlock();
       }},
      {"Function.getInstructionCount()", "How many instructions it has.",
       [](PassSession &session, Function *self) {
         session.spendOn(*self);
         return self->getInstructionCount();
       }},
      {"instructions(F)", "All the instructions of a function, block by block.",
       [](Function *function) { return listOf<Instruction>(instructions(function)); }},
  };
  return table;
}

} // namespace phasewalk
// NOLINTEND(performance-unnecessary-value-param)
