#include "core/service/methods.h"
#include "core/spaces/bounds.h"
#include "core/spaces/space_json.h"
#include "core/support/random.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

/// Nested lists, with a typed array for each innermost row that one can hold.
Datum nest(DType dtype, ArrayRef<size_t> shape, ArrayRef<double> elements) {
  if (shape.empty())
    return {Number{dtype, elements.front()}};
  auto isWide = [](double element) {
    return std::abs(element) > extremesOf(DType::Int32).greatest;
  };
  if (shape.size() == 1 && dtype != DType::Bool &&
      !(dtype == DType::Int64 && any_of(elements, isWide)))
    return {Tensor::of(dtype, elements)};
  List rows;
  for (size_t row = 0; row < shape.front(); ++row) {
    size_t width = elements.size() / shape.front();
    rows.push_back(nest(dtype, shape.drop_front(), elements.slice(row * width, width)));
  }
  return {std::move(rows)};
}

Datum forJavaScript(Datum sample) {
  if (const auto *tensor = sample.as<Tensor>())
    return nest(tensor->dtype, tensor->shape, tensor->elements());
  if (auto *dictionary = std::get_if<Dictionary>(&sample.content))
    for (auto &[key, member] : *dictionary)
      member = forJavaScript(std::move(member));
  return sample;
}

Expected<NamedDiscreteSpace> readNames(const SpaceDefinition &definition) {
  TRY_SET(Space space, readDescribedSpace(definition.json));
  if (const auto *named = std::get_if<NamedDiscreteSpace>(&space.kind))
    return *named;
  if (const auto *commandline = std::get_if<CommandlineSpace>(&space.kind))
    return static_cast<const NamedDiscreteSpace &>(*commandline);
  return inputError("Only NamedDiscrete and Commandline spaces have names for their members.");
}

} // namespace

Expected<SpaceDescription> describeSpace(Call &, SpaceRequest &request) {
  TRY_SET(Space space, readDescribedSpace(request.space.json));
  return SpaceDescription{phasewalk::describeSpace(space)};
}

Expected<SpaceRecord> serializeSpace(Call &, SpaceRequest &request) {
  TRY_SET(Space space, readDescribedSpace(request.space.json));
  return SpaceRecord{phasewalk::serializeSpace(space)};
}

Expected<SpaceDescription> deserializeSpace(Call &, RecordRequest &request) {
  TRY_SET(Space space, phasewalk::deserializeSpace(request.record.json));
  return SpaceDescription{phasewalk::describeSpace(space)};
}

Expected<bool> spaceContains(Call &, MemberRequest &request) {
  TRY_SET(Space space, readDescribedSpace(request.space.json));
  return space.contains(request.value);
}

Expected<bool> spacesAreEqual(Call &, SpacePair &pair) {
  TRY_SET(Space space, readDescribedSpace(pair.space.json));
  TRY_SET(Space other, readDescribedSpace(pair.other.json));
  return space == other;
}

Expected<Datum> sampleSpace(Call &, SampleRequest &request) {
  TRY_SET(Space space, readDescribedSpace(request.space.json));
  Random random(request.seed, request.draw);
  TRY_SET(Datum sample, space.sample(random));
  return forJavaScript(std::move(sample));
}

Expected<std::string> formatIndices(Call &, IndicesRequest &request) {
  TRY_SET(NamedDiscreteSpace space, readNames(request.space));
  if (any_of(request.indices, [](int index) { return index < 0; }))
    return inputError("An index cannot be negative.");
  return space.toString(std::vector<size_t>(request.indices.begin(), request.indices.end()));
}

Expected<std::vector<size_t>> parseIndices(Call &, NamesRequest &request) {
  TRY_SET(NamedDiscreteSpace space, readNames(request.space));
  return space.fromString(request.text);
}

} // namespace phasewalk::methods
