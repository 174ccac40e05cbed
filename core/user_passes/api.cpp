#include "core/user_passes/api.h"

#include "core/user_passes/operation.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

ApiOperation describeOperation(const Operation &operation) {
  std::vector<std::string> types = operation.types();
  ApiOperation described{.form = operation.form(),
                         .name = operation.name().str(),
                         .result = types.front(),
                         .description = operation.description.str()};
  bool isMethod = described.form == OperationForm::Method;
  if (described.form == OperationForm::Constructor) {
    described.owner = described.name = types.front();
  } else if (described.form != OperationForm::Free) {
    auto [owner, name] = operation.name().split(isMethod ? "." : "::");
    described.owner = owner;
    described.name = name;
  }
  SmallVector<StringRef> names;
  SplitString(operation.signature.split('(').second, names, ", )");
  for (auto [name, fullType] : zip(names, drop_begin(types, isMethod ? 2 : 1))) {
    StringRef type = fullType;
    bool isOptional = type.consume_back(" | null");
    described.parameters.push_back(
        {name.str(), type == "bigint" ? "bigint | number" : type.str(), isOptional});
  }
  return described;
}

} // namespace

PassApi describePassApi() {
  PassApi api{.classesInHandle = classesInHandle};
  api.classes = {
#define VALUE(Name, Base, description) {#Name, StringRef(#Name) == #Base ? "" : #Base, description},
#define OTHER(Name, description) {#Name, "", description},
#include "core/user_passes/classes.def"
  };
  api.classes[static_cast<size_t>(PassClass::Instruction)].constants = {
#define HANDLE_INST(number, Opcode, Class) {#Opcode, number},
#define HANDLE_USER_INST(number, Opcode, Class)
#include "llvm/IR/Instruction.def"
  };
  for (CmpInst::Predicate predicate : CmpInst::ICmpPredicates())
    api.classes[static_cast<size_t>(PassClass::CmpInst)].constants.emplace_back(
        "ICMP_" + CmpInst::getPredicateName(predicate).upper(), predicate);
  append_range(api.operations, map_range(allOperations(), describeOperation));
  return api;
}

} // namespace phasewalk
