#include "core/passes/legacy_passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral needless =
    "aa asan-globals-md assumption-cache-tracker assumption-tracker basic-aa basicaa basiccg "
    "basictti block-freq branch-prob cfl-aa cfl-anders-aa cfl-steens-aa cost-model cycles da "
    "datalayout delinearize demanded-bits divergence domfrontier domtree external-aa globals-aa "
    "globalsmodref-aa inline-cost intervals ir-similarity-identifier iv-users lazy-block-freq "
    "lazy-branch-prob lazy-value-info lcssa-verification loop-accesses loops memdep memoryssa "
    "module-summary-analysis no-aa notti objc-arc-aa opt-remark-emitter phi-values postdomtree "
    "preverify print-module profile-summary-info regions scalar-evolution scev-aa scoped-noalias "
    "scoped-noalias-aa stack-safety stack-safety-local targetdata targetlibinfo targetpassconfig "
    "tbaa tti verify-di write-bitcode x86tti";

constexpr StringLiteral removed = "bb-vectorize load-combine loop-index-split";

constexpr std::pair<StringLiteral, StringLiteral> renamed[] = {
    {"expandmemcmp", "expand-memcmp"},
    {"function-specialization", "ipsccp<func-spec>"},
    {"loop-extract-single", "loop-extract<single>"},
    {"lower-matrix-intrinsics-minimal", "lower-matrix-intrinsics<minimal>"},
    {"openmpopt", "openmp-opt-cgscc"},
    {"scalarrepl", "sroa"},
    {"scalarrepl-ssa", "sroa"},
    {"simplify-cfg", "simplifycfg"},
    {"simplify-libcalls", "instcombine"},
    {"unswitch", "simple-loop-unswitch"},
};

} // namespace

std::optional<LegacyPass> findLegacyPass(StringRef name) {
  if (is_contained(split(needless, " "), name))
    return LegacyPass{LegacyPass::Needless, ""};
  if (is_contained(split(removed, " "), name))
    return LegacyPass{LegacyPass::Removed, ""};
  for (auto [old, successor] : renamed)
    if (name == old)
      return LegacyPass{LegacyPass::Renamed, successor};
  return std::nullopt;
}

} // namespace phasewalk
