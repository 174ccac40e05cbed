// What crosses the boundary of the core: JSON, with large or binary parts beside it.
#pragma once

#include "core/spaces/datum.h"
#include "core/support/error.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

using Blobs = std::vector<std::string>;

/// A tensor becomes {"$tensor": dtype, shape, blob} and goes into `blobs`, and a dictionary becomes
/// {"$dictionary": [[key, value], ...]}, which keeps its order. Integers go as int32, since
/// JavaScript would read int64 as BigInt. web/engine/values.ts is the other end.
llvm::json::Value encodeDatum(Datum value, Blobs &blobs);

/// Reads the named fields of a request, and keeps the first fault for `check`.
class Fields {
public:
  explicit Fields(const llvm::json::Value &request) : mapper(request, root), isValid(mapper) {}

  template <typename Field> Field get(llvm::StringLiteral name) {
    Field field{};
    isValid = isValid && mapper.map(name, field);
    return field;
  }
  template <typename Field> Field get(llvm::StringLiteral name, Field fallback) {
    return get<std::optional<Field>>(name).value_or(std::move(fallback));
  }
  llvm::Error check() const {
    return isValid ? llvm::Error::success()
                   : inputError("Bad request: " + llvm::toString(root.getError()) + ".");
  }

private:
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper;
  bool isValid;
};

} // namespace phasewalk
