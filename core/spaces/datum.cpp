#include "core/spaces/datum.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral dtypeNames[] = {"bool",    "int8", "int32", "int64", "float32",
                                        "float64", "str",  "bytes", "number"};

/// Calls `use` with a zero of the C++ type that holds one element.
template <typename Use> void withElementType(DType dtype, Use use) {
  switch (dtype) {
  case DType::Int8:
    return use(int8_t{});
  case DType::Int32:
    return use(int32_t{});
  case DType::Int64:
    return use(int64_t{});
  case DType::Float32:
    return use(float{});
  case DType::Float64:
  case DType::Untyped:
    return use(double{});
  case DType::Bool:
  case DType::Str:
  case DType::Bytes:
    return use(uint8_t{});
  }
}

} // namespace

StringRef nameOf(DType dtype) { return dtypeNames[static_cast<size_t>(dtype)]; }

std::optional<DType> dtypeNamed(StringRef name) {
  const auto *found = find(dtypeNames, name);
  if (found == std::end(dtypeNames))
    return std::nullopt;
  return static_cast<DType>(found - dtypeNames);
}

bool isInteger(DType dtype) { return dtype <= DType::Int64; }

bool fits(DType from, DType to) {
  if (from > DType::Float64 || to > DType::Float64)
    return from == to;
  // Each type fits those after it, except where a float has too few digits for the integer.
  bool losesDigits =
      !isInteger(to) && (from == DType::Int64 || (from == DType::Int32 && to == DType::Float32));
  return from <= to && !losesDigits;
}

Tensor Tensor::of(DType dtype, ArrayRef<double> elements, std::vector<size_t> shape) {
  Tensor tensor{dtype, shape.empty() ? std::vector{elements.size()} : std::move(shape), {}};
  withElementType(dtype, [&](auto element) {
    tensor.bytes.resize(elements.size() * sizeof(element));
    for (size_t i = 0; i < elements.size(); ++i) {
      element = static_cast<decltype(element)>(elements[i]);
      std::memcpy(&tensor.bytes[i * sizeof(element)], &element, sizeof(element));
    }
  });
  return tensor;
}

std::vector<double> Tensor::elements() const {
  std::vector<double> result;
  withElementType(dtype, [&](auto element) {
    for (size_t at = 0; at + sizeof(element) <= bytes.size(); at += sizeof(element)) {
      std::memcpy(&element, &bytes[at], sizeof(element));
      result.push_back(static_cast<double>(element));
    }
  });
  return result;
}

Datum Datum::text(std::string text) { return {Tensor{DType::Str, {text.size()}, std::move(text)}}; }
Datum Datum::bytes(std::string bytes) {
  return {Tensor{DType::Bytes, {bytes.size()}, std::move(bytes)}};
}

size_t Datum::memory() const {
  size_t total = sizeof(Datum);
  if (const auto *tensor = as<Tensor>())
    total += tensor->bytes.size();
  if (const auto *list = as<List>())
    for (const Datum &element : *list)
      total += element.memory();
  if (const auto *dictionary = as<Dictionary>())
    for (const auto &[key, member] : *dictionary)
      total += key.size() + member.memory();
  return total;
}

bool Datum::operator==(const Datum &) const = default;

} // namespace phasewalk
