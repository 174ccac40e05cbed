// The table of operations as data. The interpreter's classes, their TypeScript types, the editor's
// completion and the reference are all made from it.
#pragma once

#include "core/support/message.h"

namespace phasewalk {

enum class OperationForm : uint8_t { Method, Static, Constructor, Free };
SPELLINGS(OperationForm, "method", "static", "constructor", "free")

struct ApiParameter {
  std::string name;
  std::string type;
  bool isOptional = false;
  MESSAGE_FIELDS(ApiParameter, name, type, isOptional)
};

struct ApiOperation {
  OperationForm form = OperationForm::Free;
  /// Its class, unless it is free.
  std::string owner;
  /// A method named `begin` is what a loop over the object calls. A name that begins with `_` is
  /// the interpreter's own.
  std::string name;
  std::vector<ApiParameter> parameters;
  std::string result;
  std::string description;
  MESSAGE_FIELDS(ApiOperation, form, owner, name, parameters, result, description)
};

struct ApiClass {
  std::string name;
  /// It is empty for a class that extends none.
  std::string base;
  std::string description;
  /// Its enumerators, such as `Add` of `Instruction`.
  std::vector<std::pair<std::string, unsigned>> constants = {};
  MESSAGE_FIELDS(ApiClass, name, base, description, constants)
};

/// Requests name operations, and handles name classes, by their indices in these lists.
struct PassApi {
  std::vector<ApiClass> classes;
  std::vector<ApiOperation> operations;
  unsigned classesInHandle = 0;
  MESSAGE_FIELDS(PassApi, classes, operations, classesInHandle)
};

PassApi describePassApi();

} // namespace phasewalk
