#include "core/inspect/lines.h"

#include "core/codegen/emit.h"
#include "core/codegen/object_size.h"
#include "core/ir/line_tables.h"
#include "core/module/digest.h"
#include "core/module/listing.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Lists the files and the origins of a module's code in a LineMap.
class OriginFinder {
public:
  explicit OriginFinder(LineMap &map) : map(map) { map.origins.emplace_back(); }

  /// The origin of each function and instruction.
  DenseMap<const Value *, unsigned> find(const Module &module) {
    DenseMap<const Value *, unsigned> found;
    for (const Function &function : module) {
      if (DISubprogram *scope = function.getSubprogram())
        found[&function] =
            originOf(DILocation::get(module.getContext(), scope->getLine(), 0, scope));
      for (const Instruction &instruction : instructions(function))
        found[&instruction] = originOf(instruction.getDebugLoc());
    }
    return found;
  }

private:
  unsigned originOf(const DILocation *location) {
    if (!location)
      return 0;
    unsigned call = originOf(location->getInlinedAt());
    // Line 0 marks code that was merged from several lines. It still belongs to its call.
    if (location->getLine() == 0)
      return call;
    auto [file, isNewFile] = files.try_emplace(fileOf(*location), map.files.size());
    if (isNewFile) {
      std::optional<StringRef> text = location->getSource();
      map.files.push_back({json::fixUTF8(file->first()),
                           text ? std::optional(json::fixUTF8(*text)) : std::nullopt});
    }
    auto [origin, isNew] =
        origins.try_emplace({file->second, location->getLine(), call}, map.origins.size());
    if (isNew)
      map.origins.push_back({file->second, location->getLine(), call});
    return origin->second;
  }

  LineMap &map;
  StringMap<unsigned> files;
  DenseMap<std::tuple<unsigned, unsigned, unsigned>, unsigned> origins;
};

LinkedText linkIr(const Module &module, const DenseMap<const Value *, unsigned> &origins) {
  Listing listing(module);
  std::vector<unsigned> ofRow(StringRef(listing.text).count('\n') + 1);
  for (const auto &[value, rows] : listing.rows)
    if (!isa<BasicBlock>(value))
      std::fill(&ofRow[rows.first - 1], &ofRow[rows.last], origins.lookup(value));
  return {std::move(listing.text), std::move(ofRow)};
}

/// Leaves out comments, the directives that add no bytes, and the labels of debug information.
bool isWorthShowing(StringRef row) {
  StringRef word = getToken(row).first;
  if (word.ends_with(":"))
    return !word.starts_with(".Ltmp") && !word.starts_with(".Lfunc_");
  if (word.starts_with("."))
    return is_contained({".byte", ".short", ".hword", ".half", ".word", ".long", ".quad", ".xword",
                         ".local", ".inst", ".inst.n", ".inst.w"},
                        word);
  return !word.empty() && isAlpha(word.front());
}

/// In the assembly, the line of each `.loc` is an origin. LLVM's comments mark the functions.
LinkedText linkAssembly(StringRef assembly) {
  LinkedText linked;
  bool isInFunction = false;
  unsigned origin = 0;
  for (StringRef row : split(assembly, '\n')) {
    if (row.contains("-- Begin function") || row.contains("-- End function")) {
      isInFunction = row.contains("-- Begin function");
    } else if (auto [word, operands] = getToken(row); word == ".loc") {
      getToken(getToken(operands).second).first.getAsInteger(10, origin);
    } else if (word.starts_with(".Lfunc_end")) {
      origin = 0;
    } else if (isInFunction && isWorthShowing(row)) {
      linked.text += (linked.origins.empty() ? "" : "\n") + json::fixUTF8(row.rtrim());
      linked.origins.push_back(word.ends_with(":") ? 0 : origin);
    }
  }
  return linked;
}

/// Reads the object's line table, in which each line is an origin.
Error countBytes(StringRef object, LineMap &map) {
  TRY_SET(ObjectSizes sizes, measureObject(object));
  map.bytes = sizes.shipped();
  TRY_SET(auto file, object::ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(*file);
  for (const auto &unit : dwarf->compile_units())
    if (const DWARFDebugLine::LineTable *table = dwarf->getLineTableForUnit(unit.get()))
      for (auto [row, next] : zip(table->Rows, drop_begin(table->Rows, !table->Rows.empty())))
        if (!row.EndSequence && row.Line < map.origins.size())
          map.origins[row.Line].bytes += next.Address.Address - row.Address.Address;
  return Error::success();
}

Error addMachineCode(const Module &module, LineMap &map) {
  TRY_SET(std::string assembly, emitCode(module, {.form = CodeForm::Assembly}));
  map.assembly = linkAssembly(assembly);
  TRY_SET(std::string object, emitCode(module));
  return countBytes(object, map);
}

} // namespace

StringRef fileOf(const DILocation &location) {
  return sys::path::remove_leading_dotslash(location.getFilename());
}

LineMap mapLines(Module &module) {
  LineMap map;
  DenseMap<const Value *, unsigned> origins = OriginFinder(map).find(module);
  stripLineTables(module);
  map.ir = linkIr(module, origins);
  // Assembly and line tables name only the innermost line of inlined code. So the back end is given
  // a table in which each origin has a line number of its own.
  attachLineTable(module, "origins", std::nullopt,
                  [&](const Value &value) { return origins.lookup(&value); });
  if (Error error = addMachineCode(module, map))
    map.whyNoAssembly = toString(std::move(error));
  map.code = hashCode(module);
  return map;
}

Hash hashCode(Module &module) {
  stripLineTables(module);
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      instruction.setMetadata(LLVMContext::MD_loop, nullptr);
  return digestModule(module).fingerprint;
}

} // namespace phasewalk
