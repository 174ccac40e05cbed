#include "core/observations/observations.h"

#include "core/observations/autophase.h"
#include "core/rewards/costs.h"
#include "core/support/names.h"

#include <limits>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
const Space textSpace = {SequenceSpace{DType::Str}};
const Space countSpace = {ScalarSpace{{0, std::nullopt}, DType::Int64}};

/// An observation that needs nothing but the module.
template <typename Compute> auto ofModule(Compute compute) {
  return [compute](const Subject &subject) -> Expected<Datum> {
    TRY_SET(const Module *module, subject.module());
    return compute(*module);
  };
}

Expected<Datum> namedIr(const Subject &subject) {
  TRY_SET(ArrayRef<Step> steps, subject.steps());
  TRY_SET(std::string text, subject.program.namedIr(steps));
  return Datum::text(std::move(text));
}

/// Adds a row for each cost, and one for its value at each baseline.
void addCosts(std::vector<Observation> &table) {
  for (const Cost &cost : allCosts()) {
    uint8_t traits = cost.isPlatformDependent ? Observation::PlatformDependent : 0;
    table.push_back({cost.name.str(), cost.description.str(), countSpace, cost.measure,
                     static_cast<uint8_t>(traits | (cost.isFree ? Observation::Uncached : 0))});
    for (Baseline baseline : allBaselines) {
      auto measure = [&cost, baseline](const Subject &subject) -> Expected<Datum> {
        TRY_SET(Subject optimised, subject.atBaseline(baseline));
        return optimised.observe(cost.name);
      };
      table.push_back({(cost.stem + nameOf(baseline)).str(),
                       (cost.name + " of the program at -" + nameOf(baseline) + ".").str(),
                       countSpace, measure, static_cast<uint8_t>(traits | Observation::Uncached)});
    }
  }
}

std::vector<Observation> buildTable() {
  std::vector<Observation> table = {
      {"Ir", "The printed module, with numbered values.", textSpace,
       ofModule([](const Module &module) { return Datum::text(printModule(module)); })},
      {"NamedIr",
       "The printed module, with the names that the front end and the passes gave its values.",
       textSpace, namedIr, Observation::Uncached},
      {"Fingerprint", "A 128-bit hash in hex that is equal for states whose code is the same.",
       textSpace,
       [](const Subject &subject) { return Datum::text(subject.state.fingerprint.hex()); },
       Observation::Uncached},
      {"Autophase",
       "The 56 counts of the Autophase paper.",
       {BoxSpace::vector(DType::Int64, autophaseFeatures().size(), 0, infinity)},
       ofModule([](const Module &module) {
         return Datum{Tensor::of(DType::Int64, countAutophase(module))};
       })},
  };
  addCosts(table);
  for (Observation &observation : table)
    observation.space.name = observation.name;
  return table;
}

} // namespace

ArrayRef<Observation> allObservations() {
  static const std::vector<Observation> table = buildTable();
  return table;
}

Expected<const Observation *> findObservation(StringRef name) {
  return findRow(allObservations(), "observation", name);
}

} // namespace phasewalk
