// Inst2vec: a program as a list of statements, each with a vector that was learnt from the
// statements around it in control and data flow.
//
//   %3 = add i32 %2, 7   ->   <%ID> = add i32 <%ID>, <INT>   ->   an index   ->   200 numbers
#pragma once

#include "core/observations/inst2vec/inst2vec_model.h"
#include "core/observations/observations.h"

namespace phasewalk::inst2vec {

/// The asset that holds the model. Released indices never change, so another model gets another
/// name.
constexpr llvm::StringLiteral assetName = "inst2vec-1.bin";

/// The index of each statement of `ir`, which is from printWithNamedTypes.
std::vector<uint32_t> encode(llvm::StringRef ir, const Model &model);

/// Adds Inst2vec's three observations to the table: the text, the indices and the embeddings.
void addObservations(std::vector<Observation> &table);

} // namespace phasewalk::inst2vec
