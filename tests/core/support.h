// What the tests of the core share.
#pragma once

#include "core/ir/prepare.h"
#include "core/state/subject.h"

#include "llvm/IR/Module.h"

#include <doctest/doctest.h>

#include <ostream>

namespace phasewalk {

/// The value, or the end of the test run with the error's message.
template <typename Result> Result must(llvm::Expected<Result> result) {
  if (!result)
    llvm::report_fatal_error(result.takeError(), /*gen_crash_diag=*/false);
  return std::move(*result);
}

/// The error's message, or nothing if there is none.
template <typename Result> std::string errorOf(llvm::Expected<Result> result) {
  return llvm::toString(result.takeError());
}

inline Program openIr(llvm::StringRef ir, const ProgramOptions &options = {}) {
  return must(Program::open(must(prepareProgram("test.ll", ir, options)).bitcode));
}

inline llvm::Expected<Datum> observe(Program &program, llvm::StringRef name,
                                     const Sequence &steps = {}, const Assets &assets = {}) {
  StateCache &states = program.states();
  return Subject{program, *must(states.advance(states.start(), steps)), assets, steps}.observe(
      name);
}

inline double numberOf(const Datum &datum) { return std::get<Number>(datum.content).value; }
inline std::string textOf(const Datum &datum) { return std::get<Tensor>(datum.content).bytes; }
inline std::vector<double> elementsOf(const Datum &datum) {
  return std::get<Tensor>(datum.content).elements();
}

/// 19 instructions: 10 after mem2reg or sroa, and 9 once instcombine has dropped the `add 0`.
constexpr llvm::StringLiteral sumIr = R"(
target triple = "x86_64-unknown-linux-gnu"
define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  %a = load i32, ptr %total
  %b = load i32, ptr %i
  %added = add i32 %a, %b
  store i32 %added, ptr %total
  %c = load i32, ptr %i
  %next = add i32 %c, 1
  store i32 %next, ptr %i
  br label %test
done:
  %result = load i32, ptr %total
  %same = add i32 %result, 0
  ret i32 %same
}
)";

} // namespace phasewalk
