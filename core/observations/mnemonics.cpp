#include "core/observations/mnemonics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace phasewalk {

std::string countMnemonics(StringRef assembly) {
  StringMap<int64_t> counts;
  for (StringRef line : split(assembly, '\n')) {
    if (!line.consume_front("\t"))
      continue;
    StringRef mnemonic = line.take_while(
        [](char letter) { return isAlnum(letter) || letter == '.' || letter == '-'; });
    if (!mnemonic.empty())
      ++counts[mnemonic];
  }
  json::Object object;
  for (const auto &[mnemonic, count] : counts)
    object[mnemonic] = count;
  return formatv("{0}", json::Value(std::move(object)));
}

} // namespace phasewalk
