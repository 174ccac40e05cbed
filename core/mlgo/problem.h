// The problem registry: the decisions inside LLVM that a policy can take over.
//
// A compilation cannot pause, so it calls back for each decision and runs to its end.
#pragma once

#include "core/mlgo/scene.h"
#include "core/spaces/datum.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <array>
#include <functional>
#include <map>

namespace phasewalk {
class Program;
}

namespace phasewalk::mlgo {

enum class Transform : uint8_t { Plain, Log, FlaggedLog, Identity, Discard, Embedding, Unused };
SPELLINGS(Transform, "plain", "log", "flagged-log", "identity", "discard", "embedding", "unused")

struct FeatureSpec {
  enum Shape : uint8_t { Scalar, PerPosition, PerUseDef };

  llvm::StringLiteral name;
  llvm::StringLiteral description;
  Transform transform = Transform::Plain;
  DType dtype = DType::Int64;
  Shape shape = Scalar;
  /// If it has one, it is also at least 0.
  std::optional<int> max = std::nullopt;
};

constexpr size_t evictionPositions = 33;
constexpr size_t useDefSlots = 64;
/// One instruction of a live range, in the order of Problem::useDefFeatures.
using UseDef = std::array<float, 10>;

struct Decision {
  /// Decisions with the same key share a cost.
  std::string key;
  std::string label;
  /// In ascending order.
  std::vector<int> legal;
  int heuristic = 0;
  int action = 0;
  /// Rows of Problem::features that describe the last of the legal actions: one for "inline", and
  /// one for each position that may be evicted.
  std::vector<double> rows;
  /// For each row, if they were asked for.
  std::vector<std::vector<UseDef>> useDefs;
  /// What a policy is told beside LLVM's features: Problem::contextWidth numbers, already scaled.
  /// The last Problem::trialWidth of them are 0 until Details::makeTrial is called.
  std::vector<double> context;

  /// For inlining. A discardable callee is deleted with its last use.
  std::string caller;
  std::string callee;
  bool isDiscardable = false;
};

/// What is slow to compute, and can be had only while LLVM waits for the answer.
struct Details {
  llvm::function_ref<Scene()> scene;
  llvm::function_ref<std::vector<std::vector<UseDef>>()> useDefs = {};
  /// Tries the action out, and puts the result in the decision's context.
  llvm::function_ref<void()> makeTrial = {};
};

/// Sets the decision's action, which must be legal.
using Decider = llvm::function_ref<void(Decision &, const Details &)>;

struct CompileOptions {
  /// Without it, this is LLVM's stock compilation.
  Decider decide = {};
  bool keepNames = false;
  bool asAssembly = false;
  /// Fails unless the code passes LLVM's machine verifier.
  bool verify = false;
  /// If there are any, the other keys' costs may be left out.
  llvm::ArrayRef<std::string> onlyKeys = {};
};

using Costs = std::map<std::string, double>;

struct Compilation {
  Costs costs;
  /// An object file, or assembly.
  std::string code;
  /// For inlining: the module after -Oz, and the bytes of each function with its unwind table.
  std::string bitcode;
  Costs functionSizes;
};

double total(const Costs &costs);

struct Problem {
  llvm::StringLiteral name;
  llvm::StringLiteral description;
  llvm::StringLiteral unit;
  llvm::ArrayRef<FeatureSpec> features;
  llvm::ArrayRef<FeatureSpec> useDefFeatures;
  llvm::StringLiteral actionName;
  int actions;
  llvm::Expected<Compilation> (*compile)(Program &, const CompileOptions &);

  /// The program's options that it needs, and the target that it takes unless told.
  bool needsMinsize = false;
  llvm::StringLiteral defaultTarget;
  /// Whether a decision can be overruled and judged by itself (probing.h).
  bool canProbe = false;
  size_t contextWidth = 0;
  size_t trialWidth = 0;
  /// The file of the policy that is shipped.
  llvm::StringLiteral bundledPolicy;
};

llvm::ArrayRef<Problem> allProblems();
llvm::Expected<const Problem *> findProblem(llvm::StringRef name);

std::vector<size_t> shapeOf(const FeatureSpec &feature);

} // namespace phasewalk::mlgo
