// Which line of the source each row of a state's IR and assembly came from.
//
//   12  return a % b;      %rem = srem i32 %a, %b      cltd
//                          ret i32 %rem                idivl %esi
//
// The module must have line tables (core/ir/line_tables.h). They are taken off before it is
// printed, so the texts are those of the state itself.
#pragma once

#include "core/support/hash.h"
#include "core/support/message.h"

#include "llvm/Support/Error.h"

namespace llvm {
class DILocation;
class Module;
} // namespace llvm

namespace phasewalk {

struct SourceFile {
  std::string name;
  /// It is there if the line tables hold the file's text.
  std::optional<std::string> text;
  MESSAGE_FIELDS(SourceFile, name, text)
};

/// A line of a source file, once for each call that it was inlined through.
struct Origin {
  /// An index among the files.
  unsigned file = 0;
  unsigned line = 0;
  /// The origin of the call that this code was inlined for, or 0.
  unsigned inlinedAt = 0;
  /// The machine code that came from here.
  uint64_t bytes = 0;
  MESSAGE_FIELDS(Origin, file, line, inlinedAt, bytes)
};

struct LinkedText {
  std::string text;
  /// For each row of the text, an index among the origins.
  std::vector<unsigned> origins;
  MESSAGE_FIELDS(LinkedText, text, origins)
};

struct LineMap {
  std::vector<SourceFile> files;
  /// The first stands for no line at all.
  std::vector<Origin> origins;
  LinkedText ir;
  /// The functions' labels, instructions and constants. It is empty if there is no machine code.
  LinkedText assembly;
  /// Why there is no machine code, if there is none.
  std::optional<std::string> whyNoAssembly;
  /// What `hashCode` gives for the module, and its CodeSizeBytes. If the state's own are the same,
  /// the line tables have not changed the code.
  Hash code;
  uint64_t bytes = 0;
  MESSAGE_FIELDS(CoreLineMap, files, origins, ir, assembly, whyNoAssembly, code, bytes)
};

/// The module must be thrown away afterwards.
LineMap mapLines(llvm::Module &module);

/// The module's fingerprint once its line tables and its loops' metadata are gone. With line tables
/// each copy of a loop has a node of its own, where otherwise the copies share one.
Hash hashCode(llvm::Module &module);

/// The name under which a location's file is listed.
llvm::StringRef fileOf(const llvm::DILocation &location);

} // namespace phasewalk
