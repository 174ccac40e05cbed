// Ranks the most frequent words using C++ strings, maps and vectors.
#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Counts = std::map<std::string, int>;

struct Entry {
  const char *word; // Owned by the map of counts.
  int count;
};

constexpr std::string_view passage =
    "One pass cleans up after another pass, and the next pass finds what the "
    "last pass left behind. Change the order of the passes and the code "
    "changes too, so the best order for one program is not the best order "
    "for the next program.";

Counts count_words(std::string_view text) {
  Counts counts;
  std::string word;
  for (unsigned char character : text) {
    if (std::isalpha(character)) {
      word += static_cast<char>(std::tolower(character));
    } else if (!word.empty()) {
      counts[word]++;
      word.clear();
    }
  }
  if (!word.empty())
    counts[word]++;
  return counts;
}

// Ties go by the alphabet, so that every library gives the same ranking.
bool ranks_higher(const Entry &a, const Entry &b) {
  if (a.count != b.count)
    return a.count > b.count;
  return std::strcmp(a.word, b.word) < 0;
}

std::vector<Entry> most_frequent(const Counts &counts, std::ptrdiff_t limit) {
  std::vector<Entry> entries(counts.size());
  std::transform(
      counts.begin(), counts.end(), entries.begin(),
      [](const auto &pair) { return Entry{pair.first.c_str(), pair.second}; });
  auto cutoff = entries.begin() + std::min(limit, std::ssize(entries));
  std::partial_sort(entries.begin(), cutoff, entries.end(), ranks_higher);
  entries.erase(cutoff, entries.end());
  return entries;
}

} // namespace

int main(void) {
  const Counts counts = count_words(passage);
  std::printf("%zu different words\n", counts.size());
  for (const Entry &entry : most_frequent(counts, 6))
    std::printf("%2d %s\n", entry.count, entry.word);
  return 0;
}
