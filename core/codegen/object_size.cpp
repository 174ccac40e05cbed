#include "core/codegen/object_size.h"

#include "core/support/error.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Object/Wasm.h"
#include "llvm/Support/Endian.h"

#include <set>

using namespace llvm;
using object::ObjectFile;

namespace phasewalk {
namespace {

/// Whether a data segment is more than zeros. A linker leaves the others out, since memory starts
/// as zeros. A segment with a relocation counts, as the linker will write an address into it.
bool isInitialized(const object::WasmObjectFile &file, object::SectionRef section,
                   const object::WasmSegment &segment) {
  ArrayRef<wasm::WasmRelocation> addresses = file.getWasmSection(section).Relocations;
  ArrayRef<uint8_t> content = segment.Data.Content;
  const auto *first = partition_point(
      addresses, [&](const auto &address) { return address.Offset < segment.SectionOffset; });
  bool holdsAddress =
      first != addresses.end() && first->Offset < segment.SectionOffset + content.size();
  return holdsAddress || any_of(content, [](uint8_t byte) { return byte != 0; });
}

uint64_t initializedBytes(const object::WasmObjectFile &file, object::SectionRef section) {
  uint64_t bytes = 0;
  for (const object::WasmSegment &segment : file.dataSegments())
    bytes += isInitialized(file, section, segment) ? segment.Data.Content.size() : 0;
  return bytes;
}

/// Reads .eh_frame. Each record opens with its length. The next word is zero in a record that
/// functions share (a CIE), and nonzero in a function's own (an FDE).
void readUnwindTable(StringRef table, ObjectSizes &sizes) {
  while (table.size() >= 8) {
    uint64_t bytes = 4 + uint64_t{support::endian::read32le(table.data())};
    // The last is padded with zeros, to make the table a multiple of 8 bytes.
    constexpr uint64_t shortestRecord = 20;
    bool isPadded = bytes == table.size() && bytes > shortestRecord &&
                    support::endian::read32le(table.end() - 4) == 0;
    if (support::endian::read32le(table.data() + 4) != 0)
      sizes.unwindRecords.push_back(isPadded ? bytes - 4 : bytes);
    table = table.substr(bytes);
  }
}

} // namespace

Expected<ObjectSizes> measureObject(StringRef object) {
  TRY_SET(auto file, ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  ObjectSizes sizes;
  for (object::SectionRef section : file->sections()) {
    TRY_SET(StringRef name, section.getName());
    if (section.isBerkeleyText())
      sizes.text += section.getSize();
    if (section.isText()) {
      sizes.code += section.getSize();
    } else if (const auto *module = dyn_cast<object::WasmObjectFile>(file.get())) {
      sizes.data += section.isData() ? initializedBytes(*module, section) : 0;
    } else if (name == ".eh_frame") {
      TRY_SET(StringRef table, section.getContents());
      sizes.unwind += table.size();
      readUnwindTable(table, sizes);
    } else if (section.isBerkeleyText() || section.isBerkeleyData()) {
      sizes.data += section.getSize();
      if (name.consume_front(".gcc_except_table."))
        sizes.exceptionTables[name] = section.getSize();
    }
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

Expected<std::vector<ShippedSymbol>> listShippedSymbols(StringRef object) {
  TRY_SET(auto file, ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  const auto *module = dyn_cast<object::WasmObjectFile>(file.get());
  std::vector<ShippedSymbol> shipped;
  std::set<std::pair<uint64_t, uint64_t>> places;
  for (const auto &[symbol, size] : object::computeSymbolSizes(*file)) {
    TRY_SET(object::section_iterator section, symbol.getSection());
    if (size == 0 || section == file->section_end() || section->isBSS())
      continue;
    if (const object::WasmSymbol *own = module ? &module->getWasmSymbol(symbol) : nullptr;
        own && own->isTypeData() &&
        !isInitialized(*module, *section, module->dataSegments()[own->Info.DataRef.Segment]))
      continue;
    TRY_SET(StringRef name, symbol.getName());
    TRY_SET(uint64_t address, symbol.getValue());
    if (places.emplace(section->getIndex(), address).second)
      shipped.push_back({name.str(), section->isText(), size});
  }
  return shipped;
}

} // namespace phasewalk
