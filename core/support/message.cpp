#include "core/support/message.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {

std::vector<std::string> splitFieldList(StringRef list) {
  std::vector<std::string> names;
  for (StringRef name : split(list, ','))
    names.emplace_back(name.trim().rtrim('_'));
  return names;
}

} // namespace phasewalk
