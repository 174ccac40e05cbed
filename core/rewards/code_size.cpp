#include "core/rewards/code_size.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

struct CodeMemo {
  CodeGenerator generator;
};

namespace {

CodeMemo &memoOf(Program &program) {
  if (!program.codeMemo)
    program.codeMemo = std::make_shared<CodeMemo>();
  return *program.codeMemo;
}

} // namespace

Expected<std::string> emitCode(const Subject &subject, const EmitOptions &options) {
  TRY_SET(LiveModule copy, subject.program.states().copyOf(subject.state));
  return memoOf(subject.program).generator.consume(*copy, options);
}

} // namespace phasewalk
