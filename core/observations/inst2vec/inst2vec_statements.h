// Inst2vec's preprocessing: each line of printed IR, without its names and values.
//
//   %5 = getelementptr %struct.point, ptr %4, i32 0, i32 1, !annotation !7
//   <%ID> = getelementptr { i32, i32 }, ptr <%ID>, i32 <INT>, i32 <INT>
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk::inst2vec {

/// The printed module, but with a name for each struct type that has only a number, as after
/// `strip`: in text, the type %0 looks just like the value %0.
std::string printWithNamedTypes(const llvm::Module &module);

/// Takes a name, keyword, number or string from the front of `text`, or else one character.
llvm::StringRef takeToken(llvm::StringRef &text);

/// The statements of a module. Lines that preprocess to the same text share a *form*. Writing out
/// the struct types in a form can make it exponentially longer than the program, so check `length`
/// before asking for `text`.
class Statements {
public:
  struct Statement {
    llvm::StringRef line;
    uint32_t form;
  };

  /// `ir` is from printWithNamedTypes, and must outlive this.
  explicit Statements(llvm::StringRef ir);

  llvm::ArrayRef<Statement> all() const { return statements; }
  size_t formCount() const { return forms.size(); }
  /// The length of its text, or the largest uint64_t if it is longer than that.
  uint64_t length(size_t form) { return lengthOf(forms[form]); }
  std::string text(size_t form) const;

private:
  struct NamedType {
    std::string pattern;
    std::optional<uint64_t> length;
  };

  void readTypes(llvm::ArrayRef<llvm::StringRef> lines);
  bool isDropped(llvm::StringRef line) const;
  /// Appends the line's pattern: its preprocessed text, except that each struct type is still a
  /// name, between two NUL bytes.
  void writePattern(llvm::StringRef line, std::string &pattern) const;
  uint64_t lengthOf(llvm::StringRef pattern);
  void expand(llvm::StringRef pattern, std::string &text) const;

  llvm::StringMap<NamedType> types;
  llvm::StringMap<uint32_t> formOfPattern;
  std::vector<llvm::StringRef> forms;
  std::vector<Statement> statements;
};

} // namespace phasewalk::inst2vec
