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
  /// Of the fields "min" and "max".
  llvm::Expected<Range> range() const;
  llvm::Expected<size_t> count(llvm::StringRef key) const;
  llvm::Expected<std::vector<size_t>> shape() const;
  /// One bound for all of `shape`, or a list with one for each element. `absent` stands for null.
  llvm::Expected<std::vector<double>> bounds(llvm::StringRef key, llvm::ArrayRef<size_t> shape,
                                             double absent) const;
  /// At least one.
  llvm::Expected<std::vector<std::string>> names(llvm::StringRef key) const;

private:
  explicit SpaceFields(const llvm::json::Object &object) : object(&object) {}

  const llvm::json::Object *object;
};

} // namespace phasewalk
