// Seeded random numbers that are the same in every build, which <random>'s distributions are not.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <numeric>
#include <random>

namespace phasewalk {

class Random {
public:
  /// Streams of one seed are independent of each other.
  explicit Random(uint64_t seed, uint32_t stream = 0) {
    std::seed_seq seeds{static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32), stream};
    engine.seed(seeds);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(engine() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }
  /// In [0, count).
  size_t below(size_t count) { return static_cast<size_t>(engine() % count); }

  template <typename Items> const auto &pick(const Items &items) {
    return items[below(std::size(items))];
  }

  /// An index, drawn in proportion to its weight.
  size_t weighted(llvm::ArrayRef<double> weights) {
    double left = uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
    size_t index = 0;
    for (; index + 1 < weights.size() && left >= weights[index]; ++index)
      left -= weights[index];
    return index;
  }

private:
  std::mt19937_64 engine;
};

} // namespace phasewalk
