#include "core/passes/searchable_options.h"

#include "core/module/options_in_force.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace phasewalk {

ArrayRef<SearchableOption> allSearchableOptions() {
  using enum SearchableOption::Stage;
  static constexpr SearchableOption table[] = {
#define OPTION(name, stage, values, backEnds, description)                                         \
  {name, stage, values, backEnds, description},
#include "core/passes/searchable_options.def"
#undef OPTION
  };
  return table;
}

const SearchableOption *findSearchableOption(StringRef setting) {
  ArrayRef<SearchableOption> table = allSearchableOptions();
  const auto *row = find_if(
      table, [&](const SearchableOption &each) { return each.name == nameOfSetting(setting); });
  return row == table.end() ? nullptr : row;
}

bool isBackEndSetting(StringRef setting) {
  const SearchableOption *row = findSearchableOption(setting);
  return row && row->stage == SearchableOption::BackEnd;
}

} // namespace phasewalk
