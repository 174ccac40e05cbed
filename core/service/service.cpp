#include "core/service/service.h"

using namespace llvm;

namespace phasewalk {

Expected<Program *> Call::program() const {
  auto &programs = service.programs;
  auto found = find_if(programs, [&](const auto &entry) { return entry.first == programId; });
  if (found == programs.end())
    return unmet(NeedsProgram{});
  programs.splice(programs.begin(), programs, found);
  return &found->second;
}

void Call::announce(StringRef work) const {
  if (service.listener)
    service.listener(work);
}

void Service::sortError(Error error, std::optional<Refusal> &refusal, std::optional<Need> &need) {
  handleAllErrors(
      std::move(error), [&](Unmet &lack) { need = std::move(lack.need); },
      [&](const Failure &failure) { refusal = {failure.kind, failure.text, failure.culprit}; },
      [&](const ErrorInfoBase &other) { refusal = {Failure::Input, other.message()}; });
}

void Service::trim() {
  constexpr size_t mostPrograms = 128;
  constexpr size_t budget = 3 * StateCache::defaultBudget;
  if (programs.empty())
    return;
  programs.front().second.trim();
  size_t memory = 0;
  for (const auto &[id, program] : programs)
    memory += program.memory();
  while (programs.size() > 1 && (programs.size() > mostPrograms || memory > budget)) {
    memory -= programs.back().second.memory();
    programs.pop_back();
  }
}

} // namespace phasewalk
