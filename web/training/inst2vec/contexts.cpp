#include "web/training/inst2vec/contexts.h"

#include "core/observations/inst2vec/inst2vec_model.h"
#include "web/training/inst2vec/flow.h"

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

/// Walks stand in for all pairs, of which a value with n uses would make n squared.
constexpr unsigned walksPerStatement = 4;
constexpr unsigned stepsPerWalk = 2;

/// A statement of one program alone says little about others, and a rare one cannot be learnt.
constexpr size_t fewestSources = 2;
constexpr uint64_t fewestOccurrences = 5;
/// What fits in 2 MB.
constexpr size_t largestVocabulary = 6000;

} // namespace

void ContextCounter::add(StringRef ir, size_t source) {
  Statements statements(ir);
  std::vector<uint32_t> wordOfForm;
  for (size_t form = 0; form < statements.formCount(); ++form) {
    std::string text = statements.length(form) <= longestStatement ? statements.text(form)
                                                                   : unknownStatement.str();
    auto [entry, isNew] = wordOfText.try_emplace(text, words.size());
    if (isNew)
      words.push_back({.text = text});
    words[entry->second].sources.insert(source);
    wordOfForm.push_back(entry->second);
  }

  auto wordAt = [&](size_t at) -> uint64_t { return wordOfForm[statements.all()[at].form]; };
  Flow flow = flowOf(statements);
  for (size_t start = 0; start < flow.size(); ++start) {
    ++words[wordAt(start)].count;
    for (unsigned walk = 0; walk < walksPerStatement && !flow[start].empty(); ++walk) {
      size_t at = start;
      for (unsigned step = 0; step < stepsPerWalk; ++step) {
        at = random.pick(flow[at]);
        if (at != start)
          ++pairs[(wordAt(start) << 32) | wordAt(at)];
      }
    }
  }
}

Contexts ContextCounter::finish() const {
  std::vector<const Word *> chosen;
  for (const Word &word : words)
    if (word.sources.size() >= fewestSources && word.count >= fewestOccurrences &&
        word.text != unknownStatement)
      chosen.push_back(&word);
  std::ranges::stable_sort(chosen, std::greater(), [](const Word *word) {
    return std::pair(word->sources.size(), word->count);
  });
  chosen.resize(std::min(chosen.size(), largestVocabulary - 1));
  std::ranges::sort(chosen, {}, &Word::text);

  Contexts contexts{.vocabulary = {unknownStatement.str()}};
  std::vector<uint32_t> entryOfWord(words.size(), unknownIndex);
  for (const Word *word : chosen) {
    entryOfWord[word - words.data()] = contexts.vocabulary.size();
    contexts.vocabulary.push_back(word->text);
  }
  for (auto [key, count] : pairs)
    contexts.pairs[{entryOfWord[key >> 32], entryOfWord[key & UINT32_MAX]}] += count;
  return contexts;
}

} // namespace phasewalk::inst2vec
