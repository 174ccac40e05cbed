#include "core/observations/inst2vec/inst2vec_model.h"

#include "core/support/error.h"

#include "llvm/Support/EndianStream.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

constexpr StringLiteral magic = "inst2vec";
constexpr uint32_t formatVersion = 1;
constexpr size_t headerBytes = magic.size() + (3 * sizeof(uint32_t));
/// A scale, then a signed byte for each element.
constexpr size_t rowBytes = sizeof(float) + width;

} // namespace

Expected<Model> Model::read(StringRef file) {
  auto damaged = [] { return inputError("The Inst2vec file is damaged or cut short."); };
  auto field = [&](size_t index) {
    return support::endian::read32le(file.data() + magic.size() + (index * sizeof(uint32_t)));
  };
  if (file.size() < headerBytes || !file.starts_with(magic))
    return damaged();
  if (field(0) != formatVersion)
    return inputError("The Inst2vec file has version " + Twine(field(0)) +
                      ", and this engine reads version " + Twine(formatVersion) + ".");
  size_t count = field(1);
  StringRef body = file.drop_front(headerBytes);
  if (field(2) != width || count > body.size() / rowBytes)
    return damaged();

  Model model;
  model.rows = body.take_front(count * rowBytes);
  StringRef text = body.drop_front(model.rows.size());
  if (!text.consume_back("\n"))
    return damaged();
  model.statements.reserve(count);
  text.split(model.statements, '\n');
  if (model.statements.size() != count || model.statements[unknownIndex] != unknownStatement)
    return damaged();
  return model;
}

std::string Model::write(const std::map<std::string, Embedding> &entries) {
  std::string file;
  raw_string_ostream out(file);
  support::endian::Writer writer(out, endianness::little);
  out << magic;
  for (size_t field : {size_t{formatVersion}, entries.size(), width})
    writer.write(static_cast<uint32_t>(field));
  for (const Embedding &embedding : make_second_range(entries)) {
    auto [least, most] = std::ranges::minmax(embedding);
    float scale = std::max(most, -least) / INT8_MAX;
    writer.write(scale);
    for (float element : embedding)
      writer.write(static_cast<int8_t>(scale == 0 ? 0 : std::lround(element / scale)));
  }
  for (const std::string &statement : make_first_range(entries))
    out << statement << '\n';
  return file;
}

uint32_t Model::indexOf(StringRef statement) const {
  const StringRef *found = lower_bound(statements, statement);
  bool isKnown = found != statements.end() && *found == statement;
  return isKnown ? static_cast<uint32_t>(found - statements.begin()) : unknownIndex;
}

Embedding Model::embedding(size_t index) const {
  const char *row = rows.data() + (index * rowBytes);
  auto scale = bit_cast<float>(support::endian::read32le(row));
  Embedding embedding;
  for (size_t i = 0; i < width; ++i)
    embedding[i] = scale * static_cast<float>(static_cast<int8_t>(row[sizeof(float) + i]));
  return embedding;
}

} // namespace phasewalk::inst2vec
