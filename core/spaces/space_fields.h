// Reading the parts that both JSON forms of a space have. Each error names the field.
#pragma once

#include "core/spaces/space.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

class SpaceFields {
public:
  static llvm::Expected<SpaceFields> of(const llvm::json::Value &value, llvm::StringRef what);

  /// Null if the field is absent or null.
  const llvm::json::Value *find(llvm::StringRef key) const;
  /// An absent record is an empty one.
  llvm::Expected<SpaceFields> record(llvm::StringRef key) const;
  /// Reads the fields "min" and "max".
  llvm::Expected<Range> range() const;
  llvm::Expected<size_t> count(llvm::StringRef key) const;
  llvm::Expected<std::vector<size_t>> shape() const;
  /// Reads a bound for each element of `shape`. The field may be one number for all of them, or a
  /// flat list. A bound that is null or missing becomes `absent`.
  llvm::Expected<std::vector<double>> bounds(llvm::StringRef key, llvm::ArrayRef<size_t> shape,
                                             double absent) const;
  /// Reads a list of at least one name.
  llvm::Expected<std::vector<std::string>> names(llvm::StringRef key) const;

private:
  explicit SpaceFields(const llvm::json::Object &object) : object(&object) {}

  const llvm::json::Object *object;
};

} // namespace phasewalk
