// Spaces: the sets that actions and observations are drawn from, as in Gym.
#pragma once

#include "core/spaces/datum.h"

#include "llvm/Support/Error.h"

namespace phasewalk {

class Random;

/// Both bounds are inclusive. An absent bound acts as an infinite one, but the two do not compare
/// equal.
struct Range {
  std::optional<double> min;
  std::optional<double> max;

  bool contains(double value) const { return (!min || *min <= value) && (!max || value <= *max); }
  bool operator==(const Range &) const = default;
};

struct ScalarSpace {
  Range range;
  DType dtype = DType::Float64;
  bool operator==(const ScalarSpace &) const = default;
};

struct SequenceSpace {
  DType dtype = DType::Bytes;
  Range length = {0, std::nullopt};
  std::optional<ScalarSpace> elements = std::nullopt;
  /// What opaque text or bytes hold, such as "json://".
  std::string format = {};
  /// The format that marks a space of lists of strings. Without it, a space of text holds one
  /// string.
  static constexpr llvm::StringLiteral listFormat = "list://";
  bool operator==(const SequenceSpace &) const = default;
};

struct BoxSpace {
  DType dtype = DType::Float32;
  std::vector<size_t> shape;
  /// A bound for each element.
  std::vector<double> low;
  std::vector<double> high;

  /// A vector of `size` elements that all have the same bounds.
  static BoxSpace vector(DType dtype, size_t size, double low, double high);
  bool operator==(const BoxSpace &other) const;
};

struct Space;

struct DictSpace {
  // These are defined in space.cpp, where Space is a complete type.
  DictSpace();
  explicit DictSpace(std::vector<std::pair<std::string, Space>> members);
  DictSpace(const DictSpace &);
  DictSpace &operator=(const DictSpace &);
  ~DictSpace();

  std::vector<std::pair<std::string, Space>> members;
  bool operator==(const DictSpace &other) const;
};

struct DiscreteSpace {
  size_t size = 0;
  bool operator==(const DiscreteSpace &) const = default;
};

struct NamedDiscreteSpace {
  std::vector<std::string> names;

  llvm::Expected<size_t> indexOf(llvm::StringRef name) const;
  /// The names of `indices`, joined by spaces.
  llvm::Expected<std::string> toString(llvm::ArrayRef<size_t> indices) const;
  llvm::Expected<std::vector<size_t>> fromString(llvm::StringRef text) const;
  /// The order of the names does not count.
  bool operator==(const NamedDiscreteSpace &other) const;
};

/// A named discrete space whose names are command-line flags.
struct CommandlineSpace : NamedDiscreteSpace {
  std::vector<std::string> descriptions;
};

struct Space {
  std::variant<ScalarSpace, SequenceSpace, BoxSpace, DictSpace, DiscreteSpace, NamedDiscreteSpace,
               CommandlineSpace>
      kind;
  std::optional<std::string> name = std::nullopt;

  bool contains(const Datum &value) const;
  llvm::Expected<Datum> sample(Random &random) const;
  /// Zero or empty, in this space's form.
  Datum zero() const;
  bool operator==(const Space &) const;
};

} // namespace phasewalk
