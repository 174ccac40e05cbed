#include "core/module/listing.h"

#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// It adds nothing to the text. The stream's line is the number of rows that are complete.
struct RowRecorder : AssemblyAnnotationWriter {
  explicit RowRecorder(Listing &listing) : listing(listing) {}

  void emitBasicBlockStartAnnot(const BasicBlock *block, formatted_raw_ostream &out) override {
    unsigned row = out.getLine();
    listing.rows[block] = {row, row};
    if (!block->isEntryBlock())
      return;
    // An entry block without a name has no label, and so shares the row of the `define`.
    unsigned header = block->hasName() ? row - 1 : row;
    listing.rows[block->getParent()] = {header, header};
  }
  void emitInstructionAnnot(const Instruction *instruction, formatted_raw_ostream &out) override {
    listing.rows[instruction].first = out.getLine() + 1;
  }
  void printInfoComment(const Value &value, formatted_raw_ostream &out) override {
    if (isa<Instruction>(value))
      listing.rows[&value].last = out.getLine() + 1;
  }

  Listing &listing;
};

} // namespace

Listing::Listing(const Module &module) {
  raw_string_ostream out(text);
  out.SetBuffered();
  RowRecorder recorder(*this);
  module.print(out, &recorder);
  out.flush();
}

} // namespace phasewalk
