#include "core/spaces/space_fields.h"

#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t mostBoxElements = size_t{1} << 22;
constexpr double largestCount = 0x1p31;

Error mustBe(StringRef key, const Twine &what) {
  return inputError("A space's '" + key + "' must be " + what + ".");
}

/// Text stands for what JSON's numbers cannot hold: "inf", or a 64-bit integer.
Expected<double> readNumber(const json::Value &value, StringRef key) {
  if (std::optional<bool> flag = value.getAsBoolean())
    return *flag;
  if (std::optional<double> number = value.getAsNumber())
    return *number;
  double number = 0;
  std::optional<StringRef> text = value.getAsString();
  if (text && !text->empty() && to_float(*text, number) && !std::isnan(number))
    return number;
  return mustBe(key, "a number");
}

Expected<size_t> readCount(const json::Value &value, StringRef key) {
  TRY_SET(double number, readNumber(value, key));
  if (number < 0 || number > largestCount || number != std::trunc(number))
    return mustBe(key, "a whole number from 0 to 2^31");
  return static_cast<size_t>(number);
}

} // namespace

Expected<SpaceFields> SpaceFields::of(const json::Value &value, StringRef what) {
  if (const json::Object *object = value.getAsObject())
    return SpaceFields(*object);
  return inputError(what + " must be an object.");
}

const json::Value *SpaceFields::find(StringRef key) const {
  const json::Value *value = object->get(key);
  return value && !value->getAsNull() ? value : nullptr;
}

Expected<SpaceFields> SpaceFields::record(StringRef key) const {
  static const json::Object empty;
  const json::Value *value = find(key);
  return value ? of(*value, ("A space's '" + key + "'").str()) : SpaceFields(empty);
}

Expected<Range> SpaceFields::range() const {
  Range range;
  for (auto [key, bound] : {std::pair{"min", &range.min}, std::pair{"max", &range.max}}) {
    if (const json::Value *value = find(key)) {
      TRY_SET(*bound, readNumber(*value, key));
    }
  }
  return range;
}

Expected<size_t> SpaceFields::count(StringRef key) const {
  const json::Value *value = find(key);
  return value ? readCount(*value, key) : mustBe(key, "given");
}

Expected<std::vector<size_t>> SpaceFields::shape() const {
  const json::Array *lengths = object->getArray("shape");
  if (!lengths)
    return mustBe("shape", "a list of lengths");
  std::vector<size_t> shape;
  uint64_t elements = 1;
  for (const json::Value &length : *lengths) {
    TRY_SET(shape.emplace_back(), readCount(length, "shape"));
    elements *= std::max<size_t>(shape.back(), 1);
    if (elements > mostBoxElements)
      return inputError("A Box may have " + Twine(mostBoxElements) + " elements at most.");
  }
  return shape;
}

Expected<std::vector<double>> SpaceFields::bounds(StringRef key, ArrayRef<size_t> shape,
                                                  double absent) const {
  size_t size = 1;
  for (size_t length : shape)
    size *= length;
  const json::Value *value = find(key);
  const json::Array *list = value ? value->getAsArray() : nullptr;
  if (!list) {
    TRY_SET(double bound, value ? readNumber(*value, key) : absent);
    return std::vector(size, bound);
  }
  if (list->size() != size)
    return mustBe(key, "one bound, or a flat list of " + Twine(size));
  std::vector<double> bounds;
  for (const json::Value &bound : *list) {
    TRY_SET(bounds.emplace_back(), bound.getAsNull() ? absent : readNumber(bound, key));
  }
  return bounds;
}

Expected<std::vector<std::string>> SpaceFields::names(StringRef key) const {
  std::vector<std::string> names;
  const json::Value *value = find(key);
  if (json::Path::Root root; !value || !fromJSON(*value, names, root) || names.empty())
    return mustBe(key, "a list of at least one name");
  return names;
}

} // namespace phasewalk
