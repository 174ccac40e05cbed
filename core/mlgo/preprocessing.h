// Quantile preprocessing: a feature's value is replaced by its rank among the values that were seen
// under LLVM's own heuristic. Several inputs of the network, called channels, are made from it.
//
//   quantiles 1 2 2 7, value 2:  x = 3/4, and the channels are x, x², √x and (2 − 3) / σ
#pragma once

#include "core/mlgo/problem.h"

namespace phasewalk::mlgo {

using Quantiles = std::vector<double>;

/// Returns `count` quantiles at evenly spaced points from 0 to 1, interpolated linearly. Values
/// that are not finite are left out, and if none remain the quantiles are all 0.
Quantiles buildQuantiles(std::vector<double> values, size_t count = 1000);

/// Reads a `<feature>.buckets` file of ml-compiler-opt, which has one number on each line.
llvm::Expected<Quantiles> readBuckets(llvm::StringRef text);
std::string writeBuckets(llvm::ArrayRef<double> quantiles);

/// The shortest text that reads back as the same number.
std::string shortestText(double number);

bool isNormalised(const FeatureSpec &feature);

struct ChannelOptions {
  bool withSqrt = true;
  bool withZScore = true;
};

/// Turns one feature's value into channels. A feature that needs an embedding is one-hot encoded,
/// so that the network's first layer learns the embedding.
class Preprocessor {
public:
  /// A normalised feature needs quantiles, in ascending order.
  static llvm::Expected<Preprocessor> make(const FeatureSpec &feature, Quantiles quantiles,
                                           ChannelOptions options);

  size_t width() const;
  void append(double value, std::vector<float> &channels) const;
  const Quantiles &quantiles() const { return sorted; }

private:
  Preprocessor(const FeatureSpec &feature, Quantiles quantiles, ChannelOptions options);
  double scaled(double value) const;

  const FeatureSpec *feature;
  Quantiles sorted;
  ChannelOptions options;
  /// Added to a value before its logarithm is taken: the smallest positive quantile, or else 1.
  double offset = 1;
  double mean = 0;
  double deviation = 0;
};

} // namespace phasewalk::mlgo
