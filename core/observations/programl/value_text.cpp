#include "core/observations/programl/value_text.h"

#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace phasewalk {
namespace {

using Spans = DenseMap<const Value *, std::pair<size_t, size_t>>;

struct SpanRecorder : AssemblyAnnotationWriter {
  explicit SpanRecorder(Spans &spans) : spans(spans) {}

  void emitInstructionAnnot(const Instruction *, formatted_raw_ostream &out) override {
    start = out.tell();
  }
  void printInfoComment(const Value &value, formatted_raw_ostream &out) override {
    spans[&value] = {start, out.tell()};
  }

  Spans &spans;
  size_t start = 0;
};

} // namespace

ValueText::ValueText(const Module &module) : slots(&module, /*ShouldInitializeAllMetadata=*/false) {
  raw_string_ostream out(printed);
  out.SetBuffered();
  SpanRecorder recorder(spans);
  module.print(out, &recorder);
}

StringRef ValueText::definitionOf(const Value &value) const {
  auto [start, end] = spans.lookup(&value);
  // The printer has no hook for the start of a global, but each has a line of its own.
  if (isa<GlobalValue>(value))
    start = printed.rfind('\n', end - 1) + 1;
  return StringRef(printed).slice(start, end).ltrim();
}

std::string ValueText::of(const Constant &constant) {
  if (isa<GlobalValue>(constant))
    return definitionOf(constant).str();
  std::string raw;
  raw_string_ostream out(raw);
  constant.print(out, slots);

  // A struct that has no name is printed as its address.
  std::string text;
  for (StringRef rest = raw;;) {
    auto [before, after] = rest.split("%\"type 0x");
    text += before;
    if (after.empty())
      return text;
    text += "struct";
    rest = after.split('"').second;
  }
}

std::string ValueText::nameOf(const Value &local, const Function &function) {
  slots.incorporateFunction(function);
  std::string name;
  raw_string_ostream out(name);
  local.printAsOperand(out, /*PrintType=*/false, slots);
  return name;
}

std::string ValueText::of(const Type &type) {
  if (type.isStructTy())
    return "struct";
  if (type.isArrayTy())
    return "[" + std::to_string(type.getArrayNumElements()) + " x " +
           of(*type.getArrayElementType()) + "]";
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

} // namespace phasewalk
