// The least and greatest value of each numeric type.
#pragma once

#include "core/spaces/datum.h"

#include <limits>

namespace phasewalk {

struct Extremes {
  double least;
  double greatest;
};

/// A double cannot hold 2^63 - 1, so int64's greatest is rounded up, as JavaScript rounds it.
constexpr Extremes extremesOf(DType dtype) {
  switch (dtype) {
  case DType::Bool:
    return {0, 1};
  case DType::Int8:
    return {-0x1p7, 0x1p7 - 1};
  case DType::Int32:
    return {-0x1p31, 0x1p31 - 1};
  case DType::Int64:
    return {-0x1p63, 0x1p63};
  default:
    return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  }
}

} // namespace phasewalk
