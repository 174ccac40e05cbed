// Whether vectors that lie close belong to statements that are alike. Training sees only which
// entries occur together, never their text, so any likeness was learnt.
#pragma once

#include "core/observations/inst2vec/inst2vec_model.h"

namespace phasewalk::inst2vec {

/// The shares of entries whose nearest neighbour, by cosine, agrees with them.
struct Agreement {
  double opcode = 0;
  /// In the first integer or floating-point type that they name, among those that name one.
  double type = 0;
};

Agreement compareNeighbours(llvm::ArrayRef<llvm::StringRef> vocabulary,
                            std::vector<Embedding> embeddings);

} // namespace phasewalk::inst2vec
