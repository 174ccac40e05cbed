// Skip-gram with negative sampling: an entry's vector learns to tell the entries that lie near it
// from entries drawn at random.
#pragma once

#include "core/observations/inst2vec/inst2vec_model.h"
#include "web/training/inst2vec/contexts.h"

namespace phasewalk::inst2vec {

float dot(const Embedding &a, const Embedding &b);

/// Small and uniform: where training starts, and what it is judged against.
std::vector<Embedding> randomEmbeddings(size_t count, Random &random);

/// An embedding for each entry of the vocabulary. The same contexts give the same result.
std::vector<Embedding> trainSkipGram(const Contexts &contexts);

} // namespace phasewalk::inst2vec
