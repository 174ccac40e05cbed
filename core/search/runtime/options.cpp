#include "core/search/runtime/options.h"

#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

std::string asText(const json::Value &value) {
  if (const json::Array *list = value.getAsArray())
    return join(map_range(*list, asText), ",");
  if (std::optional<StringRef> text = value.getAsString())
    return text->str();
  return formatv("{0}", value);
}

} // namespace

Expected<OptionSpec::Value> OptionSpec::read(const json::Value &given) const {
  std::string text = asText(given);
  if (kind == Text)
    return text;
  if (kind == Flag) {
    if (std::optional<bool> flag = given.getAsBoolean())
      return *flag;
    return inputError("The option " + name + " takes true or false.");
  }
  double number = 0;
  if (!StringRef(text).trim().getAsDouble(number) && min <= number && number <= max &&
      (kind == Real || number == std::trunc(number)))
    return number;
  std::string bounds = max == unbounded
                           ? formatv("of {0} or more", json::Value(min)).str()
                           : formatv("from {0} to {1}", json::Value(min), json::Value(max)).str();
  return inputError("The option " + name + " takes a " + (kind == Integer ? "whole " : "") +
                    "number " + bounds + ", not '" + StringRef(text).take_front(40) + "'.");
}

Expected<GivenOptions> readOptions(ArrayRef<OptionSpec> specs, const json::Object &given) {
  GivenOptions options;
  for (const auto &[name, value] : given) {
    TRY_SET(const OptionSpec *spec, findRow(specs, "option", name));
    if (value.getAsNull())
      continue;
    TRY_SET(options[spec->name], spec->read(value));
  }
  return options;
}

} // namespace phasewalk
