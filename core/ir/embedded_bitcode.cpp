#include "core/ir/embedded_bitcode.h"

#include "core/support/error.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace phasewalk {

bool isMachineCode(StringRef data) {
  switch (identify_magic(data)) {
  case file_magic::archive:
  case file_magic::coff_object:
  case file_magic::elf_executable:
  case file_magic::elf_relocatable:
  case file_magic::elf_shared_object:
  case file_magic::macho_dynamically_linked_shared_lib:
  case file_magic::macho_executable:
  case file_magic::macho_object:
  case file_magic::pecoff_executable:
  case file_magic::wasm_object:
    // COFF's signature is only two bytes, which text may begin with too. Text has no NUL bytes.
    return data.contains('\0');
  default:
    return false;
  }
}

Expected<StringRef> findEmbeddedBitcode(const IrFile &file) {
  if (identify_magic(file.data) == file_magic::archive)
    return inputError(file.name + " is an archive. Unpack it with `ar x`, and give its files.");
  auto unreadable = [&](Error error) {
    return inputError(file.name + ": cannot read this object file (" + toString(std::move(error)) +
                      ").");
  };
  auto object = object::ObjectFile::createObjectFile(MemoryBufferRef(file.data, file.name));
  if (!object)
    return unreadable(object.takeError());

  for (object::SectionRef section : (*object)->sections()) {
    StringRef name = expectedToStdOptional(section.getName()).value_or("");
    if (name != ".llvmbc" && name != ".llvm.lto" && name != "__bitcode")
      continue;
    Expected<StringRef> contents = section.getContents();
    if (!contents)
      return unreadable(contents.takeError());
    // A linker concatenates its objects' sections, so count the modules. Each opens with the
    // bitcode signature and the start of its first block.
    if (size_t modules = contents->count("BC\xC0\xDE\x35\x14"); modules > 1)
      return inputError(file.name + " was linked from " + Twine(modules) +
                        " files with bitcode. Give those object files in its place.");
    // -fembed-bitcode=marker leaves the section empty.
    if (identify_magic(*contents) == file_magic::bitcode)
      return *contents;
  }
  return inputError(file.name + " is machine code with no bitcode in it. Give its source, or " +
                    "compile that with clang -c -emit-llvm or -fembed-bitcode.");
}

} // namespace phasewalk
