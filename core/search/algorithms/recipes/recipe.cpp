#include "core/search/algorithms/recipes/recipe.h"

#include "core/module/options_in_force.h"
#include "core/passes/searchable_options.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

bool isBackEndStep(const Step &step) {
  return step.kind() == Step::Kind::Option && isBackEndSetting(step.setting());
}

/// Whether two marks decide the same thing, so that a recipe needs only the later.
bool areRivals(const Step &a, const Step &b) {
  if (a.kind() == Step::Kind::Option && b.kind() == Step::Kind::Option)
    return nameOfSetting(a.setting()) == nameOfSetting(b.setting());
  const auto &[first, second] = std::tie(a.decision(), b.decision());
  return first && second && first->callee == second->callee && first->caller == second->caller;
}

} // namespace

std::string Change::text() const { return std::to_string(kind) + join(steps, " "); }

bool Change::actsOnlyOnBodies() const {
  return kind == Probe || all_of(steps, [](const Step &step) {
           if (step.kind() != Step::Kind::Option)
             return step.kind() == Step::Kind::Inlining || step.kind() == Step::Kind::Only;
           const SearchableOption *row = findSearchableOption(step.setting());
           return row && row->stage == SearchableOption::Passes;
         });
}

Recipe Recipe::of(ArrayRef<Step> steps) {
  ArrayRef<Step> early = steps.take_while(std::mem_fn(&Step::isMark));
  ArrayRef<Step> rest = steps.drop_front(early.size());
  Recipe recipe{.early = early};
  for (; !rest.empty() && isBackEndStep(rest.back()); rest = rest.drop_back())
    recipe.backEnd.insert(recipe.backEnd.begin(), rest.back());
  recipe.core = rest.take_until([](const Step &step) { return step.kind() == Step::Kind::Only; });
  recipe.late = rest.drop_front(recipe.core.size());
  return recipe;
}

Sequence Recipe::steps() const {
  Sequence all;
  for (const Sequence *part : {&early, &core, &late, &backEnd})
    append_range(all, *part);
  return all;
}

Recipe Recipe::with(const Change &change) const {
  Recipe next = *this;
  if (change.kind == Change::ReplaceCore) {
    next.core = change.steps;
  } else if (change.kind != Change::Toggle) {
    append_range(next.late, change.steps);
  } else {
    for (const Step &step : change.steps) {
      Sequence &part = isBackEndStep(step) ? next.backEnd : step.isMark() ? next.early : next.late;
      bool wasThere = is_contained(part, step);
      llvm::erase_if(part,
                     [&](const Step &other) { return other == step || areRivals(other, step); });
      if (!wasThere)
        part.push_back(step);
    }
  }
  return next;
}

} // namespace phasewalk
