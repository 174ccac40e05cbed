#include "core/program/object_size.h"

#include "core/support/error.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/SymbolSize.h"

using namespace llvm;
using object::ObjectFile;

namespace phasewalk {
namespace {

bool isReadOnlyData(StringRef section) {
  // In ELF, COFF and Mach-O.
  static constexpr StringLiteral prefixes[] = {".rodata", ".lrodata",  ".rdata",
                                               "__const", "__cstring", "__literal"};
  return any_of(prefixes, [&](StringRef prefix) { return section.starts_with(prefix); });
}

} // namespace

Expected<ObjectSizes> measureObject(StringRef object) {
  TRY_SET(auto file, ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  ObjectSizes sizes;
  for (object::SectionRef section : file->sections()) {
    TRY_SET(StringRef name, section.getName());
    if (section.isBerkeleyText())
      sizes.text += section.getSize();
    if (section.isText())
      sizes.code += section.getSize();
    else if (file->isWasm() ? section.isData() : isReadOnlyData(name))
      sizes.data += section.getSize();
  }
  return sizes;
}

Expected<StringMap<uint64_t>> measureSymbols(StringRef object) {
  TRY_SET(auto file, ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  StringMap<uint64_t> sizes;
  for (const auto &[symbol, size] : object::computeSymbolSizes(*file)) {
    TRY_SET(StringRef name, symbol.getName());
    // A source file's symbol, of size 0, may share a function's name.
    sizes[name] = std::max(sizes.lookup(name), size);
  }
  return sizes;
}

} // namespace phasewalk
