#include "wasm/conversion.h"

#include "core/support/message_json.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The typed array for each type of tensor. A Uint8Array is read as bytes, so that row comes first.
constexpr std::pair<DType, const char *> arrayTypes[] = {
    {DType::Bytes, "Uint8Array"},     {DType::Bool, "Uint8Array"},
    {DType::Int8, "Int8Array"},       {DType::Int32, "Int32Array"},
    {DType::Int64, "BigInt64Array"},  {DType::Float32, "Float32Array"},
    {DType::Float64, "Float64Array"},
};

/// It points into the module's memory, so it must be used before anything more is allocated.
val viewOf(StringRef bytes) {
  return val(emscripten::typed_memory_view(bytes.size(), bytes.bytes_begin()));
}

bool readTensor(const val &array, Datum &datum) {
  const auto *type = find_if(
      arrayTypes, [&](const auto &row) { return array.instanceof(val::global(row.second)); });
  if (type == std::end(arrayTypes))
    return false;
  val bytes =
      val::global("Uint8Array").new_(array["buffer"], array["byteOffset"], array["byteLength"]);
  datum = {Tensor{type->first, {array["length"].as<size_t>()}, bytes.as<std::string>()}};
  return true;
}

} // namespace

val textToJs(StringRef text) {
  // Embind decodes a string byte by byte, which is the quicker way only for a short one.
  constexpr size_t longestShortText = 256;
  static const val decoder = val::global("TextDecoder").new_();
  return text.size() <= longestShortText ? val(text.str())
                                         : decoder.call<val>("decode", viewOf(text));
}

val bytesToJs(StringRef bytes) { return viewOf(bytes).call<val>("slice"); }

val jsonToJs(const json::Value &json) {
  return val::global("JSON").call<val>("parse", textToJs(printJson(json)));
}

val pairToJs(const val &first, const val &second) {
  val pair = val::array();
  pair.set(0, first);
  pair.set(1, second);
  return pair;
}

val objectFromEntries(const val &entries) {
  static const val fromEntries = val::global("Object")["fromEntries"];
  return fromEntries(entries);
}

val entriesOf(const val &object) {
  static const val entries = val::global("Object")["entries"];
  return entries(object);
}

val tensorToJs(const Tensor &tensor) {
  if (tensor.dtype == DType::Str)
    return textToJs(tensor.bytes);
  // The contract promises ordinary numbers, never BigInt.
  if (tensor.dtype == DType::Int64)
    return tensorToJs(Tensor::of(DType::Int32, tensor.elements(), tensor.shape));
  const char *type =
      find_if(arrayTypes, [&](const auto &row) { return row.first == tensor.dtype; })->second;
  val elements = val::global(type).new_(bytesToJs(tensor.bytes)["buffer"]);
  if (tensor.shape.size() < 2)
    return elements;
  val rows = val::array();
  for (size_t row = 0, width = tensor.shape[1]; row < tensor.shape[0]; ++row)
    rows.set(row, elements.call<val>("subarray", row * width, (row + 1) * width));
  return rows;
}

val datumToJs(const Datum &datum) {
  if (const auto *number = datum.as<Number>())
    return number->dtype == DType::Bool ? val(number->value != 0) : val(number->value);
  if (const auto *list = datum.as<List>())
    return toJs(*list);
  if (const auto *dictionary = datum.as<Dictionary>())
    return objectFromEntries(toJs(*dictionary));
  return tensorToJs(*datum.as<Tensor>());
}

bool isObject(const val &js) {
  static const val objectType("object");
  return !js.isNull() && js.typeOf().strictlyEquals(objectType);
}

bool readText(const val &js, std::string &text) {
  if (js.isString())
    text = js.as<std::string>();
  return js.isString();
}

bool readBytes(const val &js, std::string &bytes) {
  if (!js.instanceof(val::global("Uint8Array")))
    return false;
  bytes = js.as<std::string>();
  return true;
}

bool readDocument(const val &js, json::Value &json) {
  std::string text;
  if (!readText(val::global("JSON").call<val>("stringify", js), text))
    return false;
  return !errorToBool(json::parse(text).moveInto(json));
}

bool readWholeNumber(const val &js, double least, double greatest, double &number) {
  constexpr double largestExact = 0x1p53;
  double given = js.isNumber() ? js.as<double>() : NAN;
  bool fits = given == std::trunc(given) && std::max(least, -largestExact) <= given &&
              given <= std::min(greatest, largestExact);
  number = fits ? given : 0;
  return fits;
}

/// A plain JavaScript number has no type of its own, so it is read as Untyped.
bool readDatum(const val &js, Datum &datum) {
  if (js.isTrue() || js.isFalse())
    datum = {Number{DType::Bool, js.isTrue() ? 1.0 : 0.0}};
  else if (js.isNumber())
    datum = {Number{DType::Untyped, js.as<double>()}};
  else if (js.isString())
    datum = Datum::text(js.as<std::string>());
  else if (js.isArray())
    return fromJs(js, datum.content.emplace<List>());
  else if (val::global("ArrayBuffer").call<bool>("isView", js))
    return readTensor(js, datum);
  else
    return isObject(js) && fromJs(entriesOf(js), datum.content.emplace<Dictionary>());
  return true;
}

} // namespace phasewalk
