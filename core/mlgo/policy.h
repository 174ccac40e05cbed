// A policy: a small network that scores each legal action from its row of features.
//
//   row --preprocess--> inputs --dense, ReLU--> ... --> hidden
//   score = head · [inputs, hidden]
//
// An action without a row, which is "do not inline", scores 0. The highest score wins.
#pragma once

#include "core/mlgo/preprocessing.h"

namespace phasewalk {
class Random;
}

namespace phasewalk::mlgo {

using Floats = std::vector<float>;

class Policy {
public:
  /// For each output, a weight for each input. The last input of every layer is the constant 1.
  using Layer = std::vector<Floats>;

  /// Makes a policy with random hidden layers. Its preprocessing uses the quantiles of the features
  /// in these decisions.
  static Policy untrained(const Problem &problem, llvm::ArrayRef<const Decision *> decisions,
                          Random &random);
  static llvm::Expected<Policy> read(llvm::StringRef text, const Problem &problem);
  std::string write() const;

  /// The network's input for each row of the decision.
  std::vector<Floats> inputsOf(const Decision &decision) const;
  /// Runs the network on one row. Returns the input of each layer, followed by the input of the
  /// head.
  std::vector<Floats> activate(const Floats &inputs) const;

  /// Whether any weight reads the result of a trial. Trials are slow, and version 1 had none.
  bool usesTrial() const;
  /// The score of each legal action, in order.
  Floats scores(const Decision &decision) const;
  int choose(const Decision &decision) const;

  const Problem *problem = nullptr;
  std::vector<Layer> layers;
  Floats head;
  /// How many generations of evolution it has been through.
  int64_t generations = 0;

private:
  size_t inputWidth() const;
  size_t firstTrialInput() const;

  ChannelOptions options;
  std::vector<Preprocessor> preprocessors;
};

/// Reads the text of a policy's file, or the shipped policy if `text` is "bundled". Fails with
/// NeedsAsset if that policy is not among `assets`.
llvm::Expected<Policy> readPolicy(llvm::StringRef text, const Problem &problem,
                                  const llvm::StringMap<std::string> &assets);

float dot(llvm::ArrayRef<float> a, llvm::ArrayRef<float> b);
Floats softmax(Floats scores);

} // namespace phasewalk::mlgo
