// Counting statements, and the pairs of them that lie within two steps of flow.
#pragma once

#include "core/support/random.h"

#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>
#include <unordered_map>

namespace phasewalk::inst2vec {

struct Contexts {
  /// In byte order, so the unknown statement is first. It stands for all that were left out.
  std::vector<std::string> vocabulary;
  /// How often the second entry was met near the first.
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> pairs;
};

class ContextCounter {
public:
  /// `ir` is one state of the program that `source` numbers.
  void add(llvm::StringRef ir, size_t source);
  Contexts finish() const;

private:
  struct Word {
    std::string text;
    uint64_t count = 0;
    std::set<size_t> sources;
  };

  std::vector<Word> words;
  llvm::StringMap<uint32_t> wordOfText;
  /// The key holds two indices of `words`.
  std::unordered_map<uint64_t, uint64_t> pairs;
  Random random{1};
};

} // namespace phasewalk::inst2vec
