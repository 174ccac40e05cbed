// The limits on input. docs/limits.md explains them.
#pragma once

#include <cstddef>

namespace phasewalk::limits {

constexpr size_t programBytes = size_t{128} << 20;
constexpr size_t programInstructions = 2'000'000;
constexpr size_t irNesting = 256;
constexpr size_t sequenceSteps = 100'000;
constexpr size_t stepNesting = 32;
constexpr size_t exploredStates = 2'000'000;
constexpr size_t graphEdges = 1'000'000;
constexpr size_t policyBytes = size_t{16} << 20;
constexpr size_t policyRows = 2'000;
constexpr size_t useDefDecisions = 20'000;

} // namespace phasewalk::limits
