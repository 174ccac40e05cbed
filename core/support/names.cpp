#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {

Error unknownName(StringRef kind, StringRef name, ArrayRef<StringRef> known) {
  constexpr size_t longestShown = 80;
  constexpr size_t mostListed = 8;
  name = name.take_front(longestShown);

  StringRef closest;
  size_t closestDistance = 2 + (name.size() / 4);
  for (StringRef candidate : known) {
    size_t distance = name.edit_distance_insensitive(candidate);
    if (distance < closestDistance) {
      closest = candidate;
      closestDistance = distance;
    }
  }

  std::string hint;
  if (!closest.empty())
    hint = " Did you mean '" + closest.str() + "'?";
  else if (known.size() <= mostListed)
    hint = " Choose from: " + join(known, ", ") + ".";
  return inputError("Unknown " + kind + " '" + name + "'." + hint);
}

} // namespace phasewalk
