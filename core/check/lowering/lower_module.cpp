// Lowers what is outside functions' bodies: symbols, types, constants and declarations.
#include "core/check/lowering/lowering.h"
#include "core/check/machine/c_library.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Operator.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr size_t mostCellsInValue = 4096;
/// The room given to an external array whose size is not declared.
constexpr uint64_t undeclaredSize = 32 << 10;

VaListLayout vaListOf(const Triple &triple) {
  if (triple.isOSWindows())
    return VaListLayout::Pointer;
  if (triple.getArch() == Triple::x86_64)
    return VaListLayout::X86_64;
  return triple.isAArch64() && !triple.isOSDarwin() ? VaListLayout::AArch64 : VaListLayout::Pointer;
}

bool mayMove(const GlobalValue &symbol) {
  return symbol.hasLocalLinkage() || symbol.hasGlobalUnnamedAddr();
}

/// The name under which a variable gets its address. It includes the size, because `globalopt` can
/// reuse an internal variable's name for one of another type, which must not share its address.
std::string placementName(const GlobalVariable &variable, uint64_t size) {
  if (!variable.hasName())
    return "";
  bool isFlag = variable.getValueType()->isIntegerTy(1);
  return (variable.getName() + " " + Twine(size) + (isFlag ? " flag" : "")).str();
}

} // namespace

ModuleLowering::ModuleLowering(const Module &module, AddressSpace &addresses,
                               const Listing *listing)
    : layout(module.getDataLayout()), listing(listing), module(module), addresses(addresses),
      knownLibrary(Triple(module.getTargetTriple())), scratch("", module.getContext()) {
  scratch.setDataLayout(layout);
  scratch.setTargetTriple(module.getTargetTriple());
}

bool ModuleLowering::appendParts(Type *type, uint64_t offset, std::vector<Part> &parts) {
  if (parts.size() > mostCellsInValue)
    return false;
  if (auto *record = dyn_cast<StructType>(type)) {
    return record->isSized() && !record->isScalableTy() &&
           all_of(seq(record->getNumElements()), [&](unsigned field) {
             return appendParts(record->getElementType(field),
                                offset + layout.getStructLayout(record)->getElementOffset(field),
                                parts);
           });
  }
  if (isa<ArrayType, FixedVectorType>(type)) {
    Type *element = type->getContainedType(0);
    bool isArray = type->isArrayTy();
    uint64_t count =
        isArray ? type->getArrayNumElements() : cast<FixedVectorType>(type)->getNumElements();
    uint64_t stride = isArray ? layout.getTypeAllocSize(element) : layout.getTypeStoreSize(element);
    return count <= mostCellsInValue && all_of(seq(count), [&](uint64_t index) {
             return appendParts(element, offset + (index * stride), parts);
           });
  }
  if (!type->isIntOrPtrTy() && !type->isFloatingPointTy())
    return type->isVoidTy();

  uint64_t width = layout.getTypeSizeInBits(type);
  Kind kind = Kind::Integer;
  if (type->isPointerTy())
    kind = Kind::Pointer;
  else if (type->isFloatTy() || type->isDoubleTy())
    kind = Kind::Float;
  else if (width == 1)
    kind = Kind::Boolean;
  for (uint64_t low = 0; low < width; low += 64)
    parts.push_back({static_cast<uint32_t>(offset + (low / 8)),
                     static_cast<uint8_t>(std::min<uint64_t>(64, width - low)), kind});
  return parts.size() <= mostCellsInValue;
}

std::optional<ArrayRef<Part>> ModuleLowering::partsOf(Type *type) {
  auto [entry, isNew] = partsByType.try_emplace(type);
  std::optional<std::vector<Part>> &parts = entry->second;
  if (isNew && !appendParts(type, 0, parts.emplace()))
    parts.reset();
  return parts;
}

uint64_t ModuleLowering::labelOf(const BasicBlock &block) const {
  return code.highBits + region::labels +
         std::distance(block.getParent()->begin(), block.getIterator());
}

/// Evaluates an address or a constant expression of at most 64 bits. Returns nothing if it cannot.
std::optional<Cell> ModuleLowering::evaluate(const Constant &constant) {
  if (const auto *integer = dyn_cast<ConstantInt>(&constant))
    return integer->getBitWidth() <= 64 ? std::optional(Cell{integer->getZExtValue()})
                                        : std::nullopt;
  if (isa<ConstantPointerNull>(constant))
    return Cell{};
  if (const auto *alias = dyn_cast<GlobalAlias>(&constant))
    return evaluate(*alias->getAliasee());
  if (const auto *symbol = dyn_cast<GlobalValue>(&constant))
    return symbols.contains(symbol) ? std::optional(symbols.lookup(symbol)) : std::nullopt;
  if (const auto *label = dyn_cast<BlockAddress>(&constant))
    return Cell{.bits = labelOf(*label->getBasicBlock()), .isMovable = true};
  if (isa<DSOLocalEquivalent, NoCFIValue>(constant))
    return evaluate(*cast<Constant>(constant.getOperand(0)));

  const auto *expression = dyn_cast<ConstantExpr>(&constant);
  if (!expression || !constant.getType()->isIntOrPtrTy())
    return std::nullopt;
  uint64_t width = layout.getTypeSizeInBits(constant.getType());
  std::optional<Cell> value = evaluate(*expression->getOperand(0));
  if (!value || width > 64)
    return std::nullopt;
  if (const auto *address = dyn_cast<GEPOperator>(expression)) {
    APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
    if (!address->accumulateConstantOffset(layout, offset))
      return std::nullopt;
    value->bits += offset.getSExtValue();
  } else if (!expression->isCast()) {
    unsigned opcode = expression->getOpcode();
    std::optional<Cell> other = evaluate(*expression->getOperand(1));
    if (!other || (opcode != Instruction::Add && opcode != Instruction::Sub))
      return std::nullopt;
    value->bits += opcode == Instruction::Add ? other->bits : -other->bits;
    value->isMovable ^= other->isMovable;
  }
  value->bits &= lowBits(width);
  return value;
}

bool ModuleLowering::appendCells(const Constant &constant, std::vector<Cell> &cells) {
  Type *type = constant.getType();
  std::optional<ArrayRef<Part>> parts = partsOf(type);
  if (!parts)
    return false;
  if (isa<UndefValue>(constant)) {
    for (const Part &part : *parts)
      cells.emplace_back(undefinedCell(part.width)).isPoison = isa<PoisonValue>(constant);
    return true;
  }
  if (type->isAggregateType() || type->isVectorTy()) {
    size_t end = cells.size() + parts->size();
    for (unsigned index = 0; cells.size() < end; ++index) {
      const Constant *element = constant.getAggregateElement(index);
      if (!element || !appendCells(*element, cells))
        return false;
    }
    return true;
  }
  if (isa<ConstantInt, ConstantFP>(constant)) {
    APInt bits = isa<ConstantInt>(constant)
                     ? cast<ConstantInt>(constant).getValue()
                     : cast<ConstantFP>(constant).getValue().bitcastToAPInt();
    for (const Part &part : *parts)
      cells.push_back({bits.extractBitsAsZExtValue(part.width, part.offset * 8)});
    return true;
  }
  std::optional<Cell> value = evaluate(constant);
  if (value)
    cells.push_back(*value);
  return value.has_value();
}

bool ModuleLowering::writeInitializer(const Constant &constant, uint64_t offset,
                                      GlobalCode &global) {
  Type *type = constant.getType();
  if (constant.isNullValue())
    return true;
  for (std::vector<uint8_t> *image : {&global.bytes, &global.unknown, &global.marks})
    image->resize(global.size);
  if (isa<UndefValue>(constant)) {
    std::fill_n(global.unknown.data() + offset, layout.getTypeStoreSize(type), 0xFF);
    return true;
  }
  if (const auto *data = dyn_cast<ConstantDataSequential>(&constant)) {
    copy(data->getRawDataValues(), global.bytes.data() + offset);
    return true;
  }
  if (type->isAggregateType()) {
    auto *record = dyn_cast<StructType>(type);
    return all_of(constant.operands(), [&](const Use &element) {
      unsigned index = element.getOperandNo();
      uint64_t within = record ? layout.getStructLayout(record)->getElementOffset(index)
                               : layout.getTypeAllocSize(element->getType()) * index;
      return writeInitializer(*cast<Constant>(element), offset + within, global);
    });
  }

  std::vector<Cell> cells;
  if (!appendCells(constant, cells) || (type->isVectorTy() && type->getScalarSizeInBits() % 8 != 0))
    return false;
  for (auto [cell, part] : zip(cells, partsOf(type).value_or(ArrayRef<Part>())))
    for (unsigned byte : seq(part.bytes())) {
      uint64_t at = offset + part.offset + byte;
      global.bytes[at] = cell.bits >> (8 * byte);
      global.unknown[at] = cell.unknown >> (8 * byte);
      global.marks[at] = cell.isMovable ? MovableByte : 0;
    }
  return true;
}

uint16_t ModuleLowering::accessTypeOf(const Instruction &access) {
  const MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
  if (!tag || code.accessTypes.size() > INT16_MAX)
    return 0;
  auto [entry, isNew] = accessTypes.try_emplace(tag, code.accessTypes.size());
  if (!isNew)
    return entry->second;

  // A type's node is its name, then pairs of a member's type and offset. A scalar's one member is
  // the type that may alias it, which for most is char.
  auto numberAt = [](const MDNode *node, unsigned index) {
    const auto *number = index < node->getNumOperands()
                             ? mdconst::dyn_extract<ConstantInt>(node->getOperand(index))
                             : nullptr;
    return number ? number->getZExtValue() : 0;
  };
  AccessType &path = code.accessTypes.emplace_back();
  uint64_t offset = numberAt(tag, 2);
  for (const auto *type = dyn_cast<MDNode>(tag->getOperand(0)); type;) {
    path.emplace_back(typeNumbers.try_emplace(type, typeNumbers.size()).first->second, offset);
    unsigned member = 1;
    while (member + 3 < type->getNumOperands() && numberAt(type, member + 3) <= offset)
      member += 2;
    offset -= numberAt(type, member + 1);
    type = member < type->getNumOperands() ? dyn_cast<MDNode>(type->getOperand(member)) : nullptr;
  }
  return entry->second;
}

bool ModuleLowering::appendArguments(Type *type, AttributeSet attributes, Slot slot,
                                     std::vector<Argument> &arguments) {
  std::optional<ArrayRef<Part>> parts = partsOf(type);
  if (!parts)
    return false;
  auto has = [&](auto... kinds) { return (attributes.hasAttribute(kinds) || ...); };
  for (auto [index, part] : enumerate(*parts)) {
    Argument argument{part, static_cast<Slot>(slot + index)};
    argument.use = {.reads = !has(Attribute::ReadNone, Attribute::WriteOnly, Attribute::StructRet),
                    .writes = !has(Attribute::ReadNone, Attribute::ReadOnly, Attribute::ByVal),
                    .captures = !has(Attribute::NoCapture, Attribute::ByVal, Attribute::StructRet),
                    .isNoAlias = has(Attribute::NoAlias)};
    Type *copied = attributes.getByValType();
    if (copied)
      argument.copiedBytes = layout.getTypeAllocSize(copied);
    if (index == 0)
      argument.alignment = layout.getABITypeAlign(copied ? copied : type).value();
    arguments.push_back(argument);
  }
  return true;
}

Conduct ModuleLowering::conductOf(AttributeList attributes) {
  MemoryEffects effects = attributes.getMemoryEffects();
  unsigned returned = 0;
  bool returnsArgument = attributes.hasAttrSomewhere(Attribute::Returned, &returned);
  return {.writesMemory = !effects.onlyReadsMemory(),
          .readsArguments = isRefSet(effects.getModRef(IRMemLocation::ArgMem)),
          .readsOtherMemory = isRefSet(effects.getModRef(IRMemLocation::Other)),
          .mayThrow = !attributes.hasFnAttr(Attribute::NoUnwind),
          .mayReturn = !attributes.hasFnAttr(Attribute::NoReturn),
          .returnsNewObject = attributes.hasRetAttr(Attribute::NoAlias),
          .returnedArgument = returnsArgument ? returned - AttributeList::FirstArgIndex : noIndex};
}

void ModuleLowering::describeFunction(const Function &function, FunctionCode &lowered) {
  lowered.isVariadic = function.isVarArg();
  lowered.convention = function.getCallingConv();
  lowered.conduct = conductOf(function.getAttributes());
  // A parameter of a type that the interpreter cannot hold is left out, so no call will match.
  for (const llvm::Argument &parameter : function.args())
    appendArguments(parameter.getType(),
                    function.getAttributes().getParamAttrs(parameter.getArgNo()),
                    lowered.parameters.size(), lowered.parameters);
  append_range(lowered.results, partsOf(function.getReturnType()).value_or(ArrayRef<Part>()));
}

/// Adds the attributes that LLVM knows for C library functions, since passes may rely on them
/// whether or not `inferattrs` has run.
void ModuleLowering::describeDeclaration(const Function &function, FunctionCode &lowered) {
  TargetLibraryInfo library(knownLibrary);
  Function *copy = Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage,
                                    function.getName(), scratch);
  copy->setAttributes(function.getAttributes());
  copy->setCallingConv(function.getCallingConv());
  inferNonMandatoryLibFuncAttrs(*copy, library);
  describeFunction(*copy, lowered);
  LibFunc known{};
  bool isLibraryFunction = library.getLibFunc(*copy, known);
  lowered.model = findModel(*copy, isLibraryFunction);

  StringRef name = function.getName();
  Type *type = function.getReturnType();
  if (!type->isFloatingPointTy() || !isLibraryFunction)
    return;
  // sinf and sinl are sin on other types.
  std::optional<Computation> math = findMathFunction(type->isDoubleTy() ? name : name.drop_back());
  if (!math)
    return;
  math->operandFormat = math->resultFormat = &type->getFltSemantics();
  math->resultWidth = type->getScalarSizeInBits();
  for (auto [width, parameter] : zip(math->operandWidths, function.args()))
    width = parameter.getType()->getScalarSizeInBits();
  lowered.mathFunction = math;
}

std::optional<uint64_t> ModuleLowering::addressOf(const InlineAsm &assembly) {
  std::string name = "asm(\"" + assembly.getAsmString() + "\")";
  std::optional<uint64_t> address = addresses.placeFunction(name);
  if (address)
    assemblies.push_back({.name = name, .address = *address, .isVariadic = true});
  return address;
}

bool ModuleLowering::placeSymbols() {
  for (const Function &function : module) {
    if (function.isIntrinsic())
      continue;
    std::optional<uint64_t> address = addresses.placeFunction(function.getName());
    if (!address)
      return false;
    symbols[&function] = {.bits = *address, .isMovable = mayMove(function)};
    code.functions.push_back({.name = function.getName().str(), .address = *address});
  }
  for (const GlobalVariable &variable : module.globals()) {
    if (variable.getName().starts_with("llvm."))
      continue;
    Type *type = variable.getValueType();
    uint64_t size = type->isSized() ? layout.getTypeAllocSize(type).getKnownMinValue() : 0;
    if (size == 0 && variable.isDeclaration())
      size = undeclaredSize;
    std::optional<uint64_t> address = addresses.placeGlobal(placementName(variable, size), size);
    if (!address)
      return false;
    bool isMovable = variable.hasLocalLinkage() || (variable.isConstant() && mayMove(variable));
    symbols[&variable] = {.bits = *address, .isMovable = isMovable};
    code.globals.push_back({.name = variable.getName().str(),
                            .address = *address,
                            .size = size,
                            .isConstant = variable.isConstant(),
                            .isMovable = isMovable,
                            .hasInitializer = variable.hasInitializer()});
  }
  return true;
}

void ModuleLowering::findConstructors() {
  const GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list || !list->hasInitializer())
    return;
  std::multimap<uint64_t, uint64_t> byPriority;
  for (const Value *entry : list->getInitializer()->operand_values()) {
    const auto *fields = cast<Constant>(entry);
    std::optional<Cell> priority = evaluate(*fields->getAggregateElement(0U));
    std::optional<Cell> function = evaluate(*fields->getAggregateElement(1U));
    if (priority && function && function->bits != 0)
      byPriority.emplace(priority->bits, function->bits);
  }
  append_range(code.constructors, make_second_range(byPriority));
}

Code ModuleLowering::lower() {
  code.pointerWidth = addresses.pointerWidth;
  code.highBits = addresses.highBits;
  code.vaList = vaListOf(Triple(module.getTargetTriple()));
  auto giveUp = [&](const Twine &obstacle) {
    return Code{.pointerWidth = code.pointerWidth, .obstacle = obstacle.str()};
  };
  if (layout.isBigEndian() || !is_contained({32U, 64U}, layout.getPointerSizeInBits()))
    return giveUp("the target is big-endian, or its pointers have neither 32 nor 64 bits");
  if (!placeSymbols())
    return giveUp("the module's variables are too many or too large");

  auto variables = make_filter_range(module.globals(), [&](const GlobalVariable &variable) {
    return symbols.contains(&variable);
  });
  for (auto [variable, global] : zip(variables, code.globals))
    if (variable.hasInitializer() && !writeInitializer(*variable.getInitializer(), 0, global))
      return giveUp("the initializer of " + variable.getName() + " cannot be evaluated");

  auto functions =
      make_filter_range(module, [](const Function &function) { return !function.isIntrinsic(); });
  for (auto [function, lowered] : zip(functions, code.functions)) {
    if (function.isDeclaration()) {
      describeDeclaration(function, lowered);
      continue;
    }
    describeFunction(function, lowered);
    lowered.isEntry = !function.hasLocalLinkage() || function.hasAddressTaken();
    FunctionLowering(*this, function, lowered).lower();
    lowered.firstEdge = std::exchange(code.edgeCount, code.edgeCount + lowered.edges.size());
    lowered.firstBlock = std::exchange(code.blockCount, code.blockCount + lowered.blockCount);
  }
  append_range(code.functions, assemblies);
  findConstructors();
  return std::move(code);
}

Code lowerModule(const Module &module, AddressSpace &addresses, const Listing *listing) {
  return ModuleLowering(module, addresses, listing).lower();
}

} // namespace phasewalk::check
