// IR that is only a part of a module, as Compiler Explorer's filters and -print-after-all leave it.
//
//   %x = load i32, ptr %p, !tbaa !5      where there is no "!5 =", loads without its !tbaa
//
// What can be left out without changing the program's meaning is left out, and a note says so. For
// the rest, the error says what is missing and how to get it.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class SMDiagnostic;
} // namespace llvm

namespace phasewalk {

/// What a text uses and does not define.
struct Gaps {
  bool lacksMetadata = false;
  bool lacksAttributes = false;
  /// It has the heading that LLVM prints above a function or loop between passes.
  bool isDump = false;
  /// Functions and variables, with their @.
  std::vector<std::string> symbols;

  /// Whether the text was clearly cut from a larger module. If not, an undefined symbol is more
  /// likely a typing slip, and stays an error.
  bool isExcerpt() const { return lacksMetadata || lacksAttributes || isDump; }
};

/// Finds what the text lacks. It also overwrites with spaces what the parser would reject: a dump's
/// heading, and metadata that refers to missing metadata.
Gaps findGaps(std::string &text);

/// While one of these exists, LLVM's parser drops missing metadata and declares missing symbols,
/// provided that the text is an excerpt.
class GapTolerance {
public:
  explicit GapTolerance(const Gaps &gaps);
  ~GapTolerance();
  GapTolerance(const GapTolerance &) = delete;
  GapTolerance &operator=(const GapTolerance &) = delete;
};

/// A note on what the text was loaded without, or nothing.
std::string describeGaps(const Gaps &gaps, llvm::StringRef fileName, bool hasTriple);

/// The cause of a parser's error and its cure, if the text is an excerpt or has demangled names.
std::string explainParseError(const llvm::SMDiagnostic &problem, llvm::StringRef text,
                              const Gaps &gaps, llvm::LLVMContext &context);

} // namespace phasewalk
