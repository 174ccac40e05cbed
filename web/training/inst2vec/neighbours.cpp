#include "web/training/inst2vec/neighbours.h"

#include "core/observations/inst2vec/inst2vec_statements.h"
#include "web/training/inst2vec/skip_gram.h"

#include "llvm/Support/Regex.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

/// Labels, globals, definitions and the cases of a switch each count as one opcode.
StringRef opcodeOf(StringRef statement) {
  if (statement.ends_with(", label <%ID>") && statement.count(' ') == 3)
    return "case";
  statement.consume_front("<%ID> = ");
  statement.consume_front("tail ");
  return statement.split(' ').first;
}

StringRef typeOf(StringRef statement) {
  static const Regex numeric("^(i[0-9]+|float|double)$");
  while (!statement.empty())
    if (StringRef token = takeToken(statement); numeric.match(token))
      return token;
  return {};
}

std::vector<size_t> nearestOf(std::vector<Embedding> embeddings) {
  for (Embedding &embedding : embeddings) {
    float length = std::sqrt(dot(embedding, embedding));
    for (float &element : embedding)
      element /= length;
  }
  std::vector<std::pair<float, size_t>> best(embeddings.size(), {-2, 0});
  for (size_t a = 0; a < embeddings.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      float cosine = dot(embeddings[a], embeddings[b]);
      best[a] = std::max(best[a], {cosine, b});
      best[b] = std::max(best[b], {cosine, a});
    }
  }
  auto nearest = make_second_range(best);
  return {nearest.begin(), nearest.end()};
}

} // namespace

Agreement compareNeighbours(ArrayRef<StringRef> vocabulary, std::vector<Embedding> embeddings) {
  std::vector<size_t> nearest = nearestOf(std::move(embeddings));
  auto shareAlike = [&](StringRef (*traitOf)(StringRef)) {
    double judged = 0;
    double alike = 0;
    for (auto [statement, neighbour] : zip(vocabulary, nearest)) {
      StringRef trait = traitOf(statement);
      if (trait.empty())
        continue;
      ++judged;
      alike += trait == traitOf(vocabulary[neighbour]);
    }
    return alike / judged;
  };
  return {shareAlike(opcodeOf), shareAlike(typeOf)};
}

} // namespace phasewalk::inst2vec
