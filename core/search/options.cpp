#include "core/search/options.h"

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

Expected<json::Value> readValue(const OptionSpec &spec, const json::Value &value) {
  std::string text = asText(value);
  if (spec.kind == OptionSpec::Text)
    return text;
  if (spec.kind == OptionSpec::Flag) {
    if (!value.getAsBoolean())
      return inputError("The option " + spec.name + " takes true or false.");
    return value;
  }
  double number = 0;
  bool isInteger = spec.kind == OptionSpec::Integer;
  if (!StringRef(text).trim().getAsDouble(number) && spec.min <= number && number <= spec.max &&
      (!isInteger || number == std::trunc(number)))
    return number;
  std::string bounds =
      spec.max == OptionSpec::unbounded
          ? formatv("of {0} or more", json::Value(spec.min)).str()
          : formatv("from {0} to {1}", json::Value(spec.min), json::Value(spec.max)).str();
  return inputError("The option " + spec.name + " takes a " + (isInteger ? "whole " : "") +
                    "number " + bounds + ", not '" + StringRef(text).take_front(40) + "'.");
}

} // namespace

Expected<Options> Options::read(ArrayRef<OptionSpec> specs, const json::Object &given) {
  Options options;
  for (const OptionSpec &spec : specs)
    if (!spec.defaultValue.getAsNull())
      options.values[spec.name] = spec.defaultValue;
  for (const auto &[name, value] : given) {
    TRY_SET(const OptionSpec *spec, findRow(specs, "option", name));
    if (value.getAsNull())
      continue;
    TRY_SET(options.values[spec->name], readValue(*spec, value));
  }
  return options;
}

} // namespace phasewalk
