#include "core/service/message.h"

using namespace llvm;

namespace phasewalk {

json::Value encodeDatum(Datum value, Blobs &blobs) {
  if (const auto *number = value.as<Number>())
    return number->dtype == DType::Bool ? json::Value(number->value != 0)
                                        : json::Value(number->value);

  // It is reserved because a json::Array that grows copies all that it holds.
  json::Array encoded;
  if (auto *list = std::get_if<List>(&value.content)) {
    encoded.reserve(list->size());
    for (Datum &element : *list)
      encoded.push_back(encodeDatum(std::move(element), blobs));
    return encoded;
  }
  if (auto *dictionary = std::get_if<Dictionary>(&value.content)) {
    encoded.reserve(dictionary->size());
    for (auto &[key, member] : *dictionary)
      encoded.push_back(json::Array{key, encodeDatum(std::move(member), blobs)});
    return json::Object{{"$dictionary", std::move(encoded)}};
  }

  constexpr size_t longestInlineText = 1024;
  Tensor tensor = std::get<Tensor>(std::move(value.content));
  if (tensor.dtype == DType::Str && tensor.bytes.size() <= longestInlineText)
    return std::move(tensor.bytes);
  if (tensor.dtype == DType::Int64)
    tensor = Tensor::of(DType::Int32, tensor.elements(), tensor.shape);
  blobs.push_back(std::move(tensor.bytes));
  return json::Object{
      {"$tensor", nameOf(tensor.dtype)}, {"shape", tensor.shape}, {"blob", blobs.size() - 1}};
}

} // namespace phasewalk
