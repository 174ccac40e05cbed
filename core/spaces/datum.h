// What an observation is: a number, a tensor, text, bytes, or a list or dictionary of those.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace phasewalk {

enum class DType : uint8_t {
  Bool,
  Int8,
  Int32,
  Int64,
  Float32,
  Float64,
  Str,
  Bytes,
  /// A plain JavaScript number, which has no type of its own.
  Untyped,
};

llvm::StringRef nameOf(DType dtype);
std::optional<DType> dtypeNamed(llvm::StringRef name);
bool isInteger(DType dtype);

/// Whether `from` is `to`, or widens to it without loss.
bool fits(DType from, DType to);

struct Number {
  DType dtype;
  double value;
  bool operator==(const Number &) const = default;
};

/// Numbers of one type in row-major order, or text or bytes, whose shape is their length.
struct Tensor {
  DType dtype;
  std::vector<size_t> shape;
  std::string bytes;

  /// Converts each of `elements` to `dtype`. Without a shape, they make a vector.
  static Tensor of(DType dtype, llvm::ArrayRef<double> elements, std::vector<size_t> shape = {});
  std::vector<double> elements() const;
  bool operator==(const Tensor &) const = default;
};

struct Datum;
using List = std::vector<Datum>;
/// In the order in which the keys were given.
using Dictionary = std::vector<std::pair<std::string, Datum>>;

struct Datum {
  std::variant<Number, Tensor, List, Dictionary> content;

  static Datum integer(int64_t value) { return {Number{DType::Int64, static_cast<double>(value)}}; }
  static Datum text(std::string text);
  static Datum bytes(std::string bytes);

  template <typename Kind> const Kind *as() const { return std::get_if<Kind>(&content); }
  /// Roughly how many bytes it takes in memory.
  size_t memory() const;
  bool operator==(const Datum &) const;
};

} // namespace phasewalk
