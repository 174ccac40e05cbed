#include "core/mlgo/problem.h"

#include "core/mlgo/call_context.h"
#include "core/mlgo/eviction.h"
#include "core/mlgo/inlining.h"
#include "core/mlgo/inlining_trial.h"
#include "core/support/error.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

using enum Transform;

/// In the order of LLVM's FeatureMap.
constexpr FeatureSpec inliningFeatures[] = {
    {"sroa_savings", "The cost of the accesses that vanish if a local passed by pointer is split."},
    {"sroa_losses", "The part of those savings that is lost because the pointer escapes."},
    {"load_elimination", "Whether the callee has loads that repeat an earlier one."},
    {"call_penalty", "The penalty for the calls that the callee makes."},
    {"call_argument_setup", "The cost of setting up their arguments."},
    {"load_relative_intrinsic", "The cost of its calls of llvm.load.relative."},
    {"lowered_call_arg_setup", "The cost of the arguments of what stays a call in machine code."},
    {"indirect_call_penalty", "The penalty for its indirect calls."},
    {"jump_table_penalty", "The cost of its switches that become jump tables."},
    {"case_cluster_penalty", "The cost of its switches with at most three groups of cases."},
    {"switch_default_dest_penalty", "The cost of its switches' default branches.", Unused},
    {"switch_penalty", "The cost of its switches that become trees of comparisons."},
    {"unsimplified_common_instructions", "The cost of its instructions that would not fold away."},
    {"num_loops", "The penalty for its loops."},
    {"dead_blocks", "Its blocks that this call's arguments make unreachable."},
    {"simplified_instructions", "Its instructions that would fold away or cost nothing."},
    {"constant_args", "The arguments that are constants."},
    {"constant_offset_ptr_args", "The arguments that are pointers at a constant offset."},
    {"callsite_cost", "The cost of the call itself, negated, since inlining removes it."},
    {"cold_cc_penalty", "1 if the callee has the cold calling convention."},
    {"last_call_to_static_bonus", "1 if this is the only use of an internal function."},
    {"is_multiple_blocks", "1 if the callee would still branch."},
    {"nested_inlines", "Its indirect calls that could be inlined once their target is known."},
    {"nested_inline_cost_estimate", "The cost of inlining those."},
    {"threshold", "The threshold of the analysis that computed these costs, with its bonuses."},
    {"callee_basic_block_count", "The callee's blocks."},
    {"callsite_height", "The caller's level in the initial call graph, leaves being 0."},
    {"node_count", "The functions that the module defines now."},
    {"nr_ctant_params", "The call's constant arguments."},
    {"cost_estimate", "The heuristic's cost of inlining: 5 for each instruction that is added."},
    {"edge_count", "The module's direct calls of functions that it defines."},
    {"caller_users", "The caller's uses, plus 1 unless it is internal."},
    {"caller_conditionally_executed_blocks", "The successors of the caller's conditions."},
    {"caller_basic_block_count", "The caller's blocks."},
    {"callee_conditionally_executed_blocks", "The successors of the callee's conditions."},
    {"callee_users", "The callee's uses, plus 1 unless it is internal."},
    {"is_callee_avail_external", "1 if the callee is available_externally.", Unused},
    {"is_caller_avail_external", "1 if the caller is available_externally.", Unused},
};

constexpr FeatureSpec whole(StringLiteral name, Transform transform, std::optional<int> max,
                            StringLiteral description) {
  return {name, description, transform, DType::Int64, FeatureSpec::PerPosition, max};
}

/// LLVM divides it by its largest value in the decision.
constexpr FeatureSpec share(StringLiteral name, Transform transform, StringLiteral description) {
  return {name, description, transform, DType::Float32, FeatureSpec::PerPosition};
}

/// In the order of LLVM's RA_EVICT_FEATURES_LIST.
constexpr FeatureSpec evictionFeatures[] = {
    whole("mask", Discard, {}, "1 if the position may be chosen."),
    whole("is_free", Identity, {}, "1 if nothing would be evicted."),
    share("nr_urgent", Discard, "The evictions that are allowed only because they are urgent."),
    share("nr_broken_hints", Plain, "The ranges that would lose the register they prefer."),
    whole("is_hint", Identity, {}, "1 if the range being allocated prefers this register."),
    whole("is_local", Identity, {}, "The ranges within one block that have nowhere else to go."),
    share("nr_rematerializable", Plain, "The ranges whose value can be computed again."),
    share("nr_defs_and_uses", Log, "Their definitions and uses."),
    share("weighed_reads_by_max", Log, "How often instructions only read them."),
    share("weighed_writes_by_max", Log, "How often instructions only write them."),
    share("weighed_read_writes_by_max", Log, "How often instructions both read and write them."),
    share("weighed_indvars_by_max", Log, "How often they are updated as a loop's counter."),
    share("hint_weights_by_max", Log, "How often they are copied to or from a hinted register."),
    share("start_bb_freq_by_max", Log, "The frequency of the block where the first starts."),
    share("end_bb_freq_by_max", Log, "The frequency of the block where the last ends."),
    share("hottest_bb_freq_by_max", Log, "The frequency of their hottest use or definition."),
    share("liverange_size", Log, "The distance from the first start to the last end."),
    share("use_def_density", FlaggedLog, "Their largest spill weight; NaN if it is infinite."),
    whole("max_stage", Embedding, 6, "The latest stage that one has reached: 0 is new, 6 is done."),
    whole("min_stage", Embedding, 6, "The earliest stage that one is in."),
    {"progress", "The ranges still queued, as a share of those at the start.", Plain,
     DType::Float32, FeatureSpec::Scalar, 1},
};

constexpr FeatureSpec useDefFlag(StringLiteral name, StringLiteral description) {
  return {name, description, Identity, DType::Int64, FeatureSpec::PerUseDef, 1};
}

constexpr FeatureSpec liveRangeFeatures[] = {
    {"lr_use_def_opcode", "The opcode of each instruction that names the ranges; 0 pads.", Identity,
     DType::Int64, FeatureSpec::PerUseDef, 20000},
    useDefFlag("lr_use_def_read", "1 if it reads the range."),
    useDefFlag("lr_use_def_write", "1 if it writes the range."),
    useDefFlag("lr_use_def_is_use", "1 if the range is an operand that it uses."),
    useDefFlag("lr_use_def_is_def", "1 if the range is an operand that it defines."),
    useDefFlag("lr_use_def_is_implicit", "1 if the range is an implicit operand."),
    useDefFlag("lr_use_def_is_renamable", "1 if the operand's register could later be changed."),
    useDefFlag("lr_use_def_is_ind_var_update", "1 if it updates the range where a loop may exit."),
    useDefFlag("lr_use_def_is_hint", "1 if it is a copy that suggests a register."),
    {"lr_use_def_freq", "Its block's frequency, relative to the entry block.", Plain,
     DType::Float32, FeatureSpec::PerUseDef},
};
static_assert(std::size(liveRangeFeatures) == std::tuple_size_v<UseDef>);

} // namespace

ArrayRef<Problem> allProblems() {
  static constexpr Problem table[] = {
      {.name = "inlining",
       .description = "Whether to inline each call during -Oz, for the smallest object file.",
       .unit = "bytes",
       .features = inliningFeatures,
       .actionName = "inlining_decision",
       .actions = 2,
       .compile = compileWithInliner,
       .needsMinsize = true,
       .defaultTarget = "wasm32",
       .canProbe = true,
       .contextWidth = callContextWidth + trialWidth,
       .trialWidth = trialWidth,
       .bundledPolicy = builtInInliner},
      {.name = "regalloc",
       .description = "Which live ranges give up their register after -O3, for the fewest loads, "
                      "stores and copies executed.",
       .unit = "allocation score",
       .features = evictionFeatures,
       .useDefFeatures = liveRangeFeatures,
       .actionName = "index_to_evict",
       .actions = evictionPositions,
       .compile = compileWithEvictor,
       .defaultTarget = "x86-64",
       .bundledPolicy = "regalloc-2.policy"},
  };
  return table;
}

Expected<const Problem *> findProblem(StringRef name) {
  for (const Problem &problem : allProblems())
    if (name.trim().equals_insensitive(problem.name))
      return &problem;
  return inputError("Unknown problem_type: " + name.take_front(80));
}

std::vector<size_t> shapeOf(const FeatureSpec &feature) {
  std::vector shape{evictionPositions, useDefSlots};
  shape.resize(feature.shape);
  return shape;
}

double total(const Costs &costs) {
  double sum = 0;
  for (const auto &[key, cost] : costs)
    sum += cost;
  return sum;
}

} // namespace phasewalk::mlgo
