#include "core/program/newer_ir.h"

#include "core/program/targets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Gives the text to put for a keyword and its parenthesised arguments, or nothing to keep them.
using Rewrite = std::optional<std::string> (*)(StringRef arguments);

std::optional<std::string> drop(StringRef) { return ""; }

std::optional<std::string> captures(StringRef arguments) {
  return arguments.trim() == "none" ? "nocapture" : "";
}

/// Access to a location that LLVM 19 does not tell apart becomes access to all that could hold it.
std::optional<std::string> memory(StringRef arguments) {
  static constexpr StringLiteral accesses[] = {"none", "read", "write", "readwrite"};
  StringMap<unsigned> accessTo;
  for (StringRef entry : split(arguments, ',')) {
    auto [location, access] =
        entry.contains(':') ? entry.split(':') : std::pair(StringRef(), entry);
    accessTo[location.trim()] = std::min<unsigned>(find(accesses, access.trim()) - accesses, 3);
  }
  auto access = [&](StringRef location) {
    return accessTo.lookup(accessTo.contains(location) ? location : "");
  };
  if (none_of(accessTo.keys(),
              [](StringRef key) { return key == "errnomem" || key.starts_with("target_mem"); }))
    return std::nullopt;
  return ("memory(" + accesses[access("") | access("errnomem")] +
          ", argmem: " + accesses[access("argmem")] + ", inaccessiblemem: " +
          accesses[access("inaccessiblemem") | access("target_mem0") | access("target_mem1")] + ")")
      .str();
}

constexpr std::pair<StringLiteral, Rewrite> rewrites[] = {
    {"captures", captures},
    {"dead_on_return", drop},
    {"memory", memory},
    {"samesign", drop},
};

bool isWordCharacter(char c) { return isAlnum(c) || StringRef("_.$-%@!#").contains(c); }

/// A string, a comment, a word with any sigil before it and any colon after it, or one character.
StringRef nextToken(StringRef text) {
  if (text.front() == '"')
    return text.take_front(std::min(text.find('"', 1), text.size()) + 1);
  if (text.front() == ';')
    return text.take_until([](char c) { return c == '\n'; });
  size_t length = text.take_while(isWordCharacter).size();
  return text.take_front(length == 0 || text.substr(length).starts_with(":") ? length + 1 : length);
}

} // namespace

std::string rewriteNewerIr(StringRef text, std::set<std::string> &changed) {
  std::string rewritten;
  rewritten.reserve(text.size());
  while (!text.empty()) {
    StringRef token = nextToken(text);
    const auto *row =
        find_if(rewrites, [&](const auto &rewrite) { return rewrite.first == token; });
    std::optional<std::string> replacement;
    if (row != std::end(rewrites)) {
      StringRef rest = text.drop_front(token.size());
      StringRef arguments;
      if (rest.consume_front("(")) {
        arguments = rest.take_until([](char c) { return c == ')' || c == '\n'; });
        token = text.take_front(token.size() + arguments.size() + 2);
      }
      replacement = row->second(arguments);
      if (replacement)
        changed.insert(row->first.str());
    }
    rewritten += replacement ? StringRef(*replacement) : token;
    text = text.drop_front(token.size());
  }
  return rewritten;
}

void dropUnknownFeatures(Module &module, std::set<std::string> &changed) {
  std::unique_ptr<TargetMachine> target = createTargetMachine(module.getTargetTriple());
  if (!target)
    return;
  ArrayRef<SubtargetFeatureKV> known = target->getMCSubtargetInfo()->getAllProcessorFeatures();
  for (Function &function : module) {
    SmallVector<StringRef> features;
    function.getFnAttribute("target-features")
        .getValueAsString()
        .split(features, ',', -1, /*KeepEmpty=*/false);
    size_t before = features.size();
    llvm::erase_if(features, [&](StringRef feature) {
      const auto *found = lower_bound(known, feature.drop_front());
      bool unknown = found == known.end() || found->Key != feature.drop_front();
      if (unknown)
        changed.insert(feature.str());
      return unknown;
    });
    if (features.size() != before)
      function.addFnAttr("target-features", join(features, ","));
  }
}

} // namespace phasewalk
