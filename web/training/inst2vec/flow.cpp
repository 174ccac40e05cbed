#include "web/training/inst2vec/flow.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace phasewalk::inst2vec {

Flow flowOf(const Statements &statements) {
  // A name without its %, with the statement that starts its function, or `global`.
  using Name = std::pair<uint32_t, StringRef>;
  constexpr uint32_t global = UINT32_MAX - 2;
  DenseMap<Name, uint32_t> definitions;
  std::vector<std::pair<uint32_t, Name>> uses;
  Flow flow(statements.all().size());
  auto join = [&](uint32_t a, uint32_t b) {
    flow[a].push_back(b);
    flow[b].push_back(a);
  };

  uint32_t function = global;
  for (uint32_t at = 0; at < flow.size(); ++at) {
    StringRef line = statements.all()[at].line;
    bool startsFunction = line.starts_with("define ");
    if (startsFunction)
      function = at;
    if (at > 0 && line.starts_with(" "))
      join(at - 1, at);

    for (line = line.ltrim(); !line.empty();) {
      StringRef token = takeToken(line);
      // A label's comment only repeats what the branches say.
      if (line.starts_with(":")) {
        definitions.try_emplace({function, token}, at);
        break;
      }
      if (token.front() != '@' && token.front() != '%')
        continue;
      Name name = token.consume_front("%") ? Name{function, token} : Name{global, token};
      if (startsFunction || line.starts_with(" = "))
        definitions.try_emplace(name, at);
      else
        uses.emplace_back(at, name);
    }
  }
  for (auto [at, name] : uses)
    if (auto found = definitions.find(name); found != definitions.end() && found->second != at)
      join(found->second, at);
  return flow;
}

} // namespace phasewalk::inst2vec
