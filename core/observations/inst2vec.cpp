#include "core/observations/inst2vec.h"

#include "core/observations/inst2vec/inst2vec_statements.h"
#include "core/support/error.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

constexpr StringLiteral textName = "Inst2vecPreprocessedText";
constexpr StringLiteral indicesName = "Inst2vecEmbeddingIndices";
constexpr StringLiteral embeddingsName = "Inst2vec";

/// The text and the embeddings can be hundreds of times the size of the program.
Error checkSize(StringRef name, uint64_t bytes) {
  constexpr uint64_t mebibytes = 512;
  if (bytes <= mebibytes << 20)
    return Error::success();
  return inputError(name + " would be over the limit of " + Twine(mebibytes) +
                    " MiB for this program. " + indicesName + " has no limit.");
}

Expected<Model> modelOf(const Subject &subject) {
  TRY_SET(StringRef file, subject.asset(assetName));
  return Model::read(file);
}

Expected<Datum> observeText(const Subject &subject) {
  TRY_SET(const Module *module, subject.module());
  std::string ir = printWithNamedTypes(*module);
  Statements statements(ir);
  uint64_t bytes = 0;
  for (const auto &statement : statements.all())
    bytes = SaturatingAdd(bytes, statements.length(statement.form));
  TRY(checkSize(textName, bytes));

  List texts;
  texts.reserve(statements.all().size());
  for (const auto &statement : statements.all())
    texts.push_back(Datum::text(statements.text(statement.form)));
  return Datum{std::move(texts)};
}

Expected<Datum> observeIndices(const Subject &subject) {
  TRY_SET(Model model, modelOf(subject));
  TRY_SET(const Module *module, subject.module());
  std::vector<uint32_t> indices = encode(printWithNamedTypes(*module), model);
  return Datum{Tensor::of(DType::Int32, std::vector<double>(indices.begin(), indices.end()))};
}

Datum defaultIndices() { return {Tensor::of(DType::Int32, {unknownIndex})}; }

Expected<Datum> embed(const Subject &subject, const Datum &indices) {
  TRY_SET(Model model, modelOf(subject));
  std::vector<double> rows = indices.as<Tensor>()->elements();
  TRY(checkSize(embeddingsName, uint64_t{rows.size()} * sizeof(Embedding)));
  std::string bytes(rows.size() * sizeof(Embedding), '\0');
  for (auto [row, index] : enumerate(rows)) {
    Embedding embedding = model.embedding(static_cast<size_t>(index));
    std::memcpy(&bytes[row * sizeof(Embedding)], embedding.data(), sizeof(Embedding));
  }
  return Datum{Tensor{DType::Float32, {rows.size(), width}, std::move(bytes)}};
}

Expected<Datum> observeEmbeddings(const Subject &subject) {
  TRY_SET(Datum indices, subject.observe(indicesName));
  return embed(subject, indices);
}

} // namespace

std::vector<uint32_t> encode(StringRef ir, const Model &model) {
  Statements statements(ir);
  std::vector<uint32_t> indexOfForm(statements.formCount(), unknownIndex);
  for (size_t form = 0; form < indexOfForm.size(); ++form)
    if (statements.length(form) <= longestStatement)
      indexOfForm[form] = model.indexOf(statements.text(form));
  std::vector<uint32_t> indices;
  indices.reserve(statements.all().size());
  for (const auto &statement : statements.all())
    indices.push_back(indexOfForm[statement.form]);
  return indices;
}

void addObservations(std::vector<Observation> &table) {
  table.push_back({
      .name = textName.str(),
      .description = "Each statement of the IR, with placeholders for its names and values.",
      .space = {SequenceSpace{.dtype = DType::Str, .format = SequenceSpace::listFormat.str()}},
      .compute = observeText,
  });
  table.push_back({
      .name = indicesName.str(),
      .description = "Each statement's index in the Inst2vec vocabulary, or 0 if it is unknown.",
      .space = {SequenceSpace{.dtype = DType::Int32,
                              .elements = ScalarSpace{{0, std::nullopt}, DType::Int32}}},
      .compute = observeIndices,
      .computeDefault = [](const Subject &) { return defaultIndices(); },
  });
  // Only the indices are cached. The matrix is large enough to push snapshots out of the cache, and
  // is quick to make again from them.
  table.push_back({
      .name = embeddingsName.str(),
      .description = "A row of 200 numbers for each statement, learnt from control and data flow.",
      .space = {SequenceSpace{DType::Float32}},
      .compute = observeEmbeddings,
      .traits = Observation::Uncached,
      .computeDefault = [](const Subject &subject) { return embed(subject, defaultIndices()); },
  });
}

} // namespace phasewalk::inst2vec
