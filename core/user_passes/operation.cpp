#include "core/user_passes/operation.h"

#include "core/support/message_json.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

Referent *referentIn(PassSession &session, const json::Value &given) {
  StringRef text = given.getAsString().value_or("");
  uint64_t handle = 0;
  return text.consume_front("h") && to_integer(text, handle, 10) ? session.find(handle) : nullptr;
}

std::string withArticle(StringRef noun) {
  return (StringRef("AEIOaeio").contains(noun.front()) ? "an " : "a ") + noun.str();
}

std::string describeGiven(PassSession &session, const json::Value &given) {
  if (const Referent *referent = referentIn(session, given))
    return withArticle(nameOf(referent->id));
  if (std::optional<StringRef> text = given.getAsString())
    return text->starts_with("n")   ? "a bigint"
           : text->starts_with("s") ? "a string"
                                    : "another object";
  if (given.getAsArray() || given.getAsObject())
    return given.getAsArray() ? "an array" : "another object";
  return given.getAsNull() ? "null, NaN or missing" : printJson(given);
}

} // namespace

const json::Value &ArgumentReader::take() {
  static const json::Value missing = nullptr;
  return taken++ < left.size() ? left[taken - 1] : missing;
}

void ArgumentReader::refuse(const json::Value &given, StringRef expected) {
  unsigned number = taken - (isMethod ? 1 : 0);
  if (problem.empty())
    problem = (number == 0 ? "Its object" : "Argument " + std::to_string(number)) + " should be " +
              withArticle(expected) + ", but is " + describeGiven(session, given) + ".";
}

Referent *ArgumentReader::readHandle(const json::Value &given, PassClass expected,
                                     bool (*accepts)(const Referent &)) {
  Referent *found = referentIn(session, given);
  if (found && found->id >= PassClass::Value && !found->value) {
    if (problem.empty())
      problem = (isValueClass(found->id) ? "The " : "The place of the ") + nameOf(found->id).str() +
                " has been erased, so nothing can use it any more. Did a list still hold it?";
    return nullptr;
  }
  if (found && accepts(*found))
    return found;
  bool isFirstProblem = problem.empty();
  refuse(given, nameOf(expected));
  bool isNumber = given.getAsNumber() || given.getAsString().value_or("").starts_with("n");
  if (isFirstProblem && isNumber && expected == PassClass::Value)
    problem += " llvm.ConstantInt.get(type, number) makes a Value of a number.";
  return nullptr;
}

std::string ArgumentReader::readTagged(const json::Value &given, char tag, StringRef expected) {
  if (StringRef text = given.getAsString().value_or(""); text.starts_with(tag))
    return text.drop_front().str();
  refuse(given, expected);
  return "";
}

unsigned ArgumentReader::readCount(const json::Value &given) {
  int64_t number = given.getAsInteger().value_or(-1);
  if (!isUInt<32>(number))
    refuse(given, "whole number that is not negative");
  return number;
}

void writeHandle(json::OStream &out, uint64_t handle) { out.value("h" + std::to_string(handle)); }

OperationForm Operation::form() const {
  if (signature.starts_with("new "))
    return OperationForm::Constructor;
  if (name().contains("::"))
    return OperationForm::Static;
  return name().contains('.') ? OperationForm::Method : OperationForm::Free;
}

ArrayRef<Operation> allOperations() {
  static const std::vector<Operation> table = [] {
    std::vector<Operation> all;
    for (auto part : {valueOperations, instructionOperations, builderOperations, flowOperations})
      append_range(all, part());
    return all;
  }();
  return table;
}

} // namespace phasewalk
