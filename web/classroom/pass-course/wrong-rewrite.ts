import { passLesson } from "./lesson.ts";

export const wrongRewrite = passLesson({
  title: "A rewrite that is nearly right",
  name: "divide",
  ir: `
define i32 @quarter(i32 %x) {
entry:
  %result = sdiv i32 %x, 4
  ret i32 %result
}

define i32 @sixteenth(i32 %x) {
entry:
  %result = sdiv i32 %x, 16
  ret i32 %result
}
`,
  programs: ["qsort"],
  before: ["mem2reg"],
  rival: "instcombine",
  instructions: [
    "If multiplying by 4 is a shift to the left, then dividing by 4 should be a shift to the right. This pass turns `sdiv`, the division of signed integers, into `ashr`, the shift that keeps the sign. In `example.ll`, the function `quarter` then still gives 25 for 100, and 1 for 7.",
    "It is wrong. Phasewalk runs each function before and after your pass, on inputs that it makes up, and it has found a difference. Usually it shows you that input. This time, find one yourself, and type it under the second goal. [Step through](#view=walk) runs both versions on any input that you type.",
    "Then mend the pass, so that it is right for every power of two and still leaves no such `sdiv`. Besides `CreateAShr`, the builder has `CreateAdd(a, b)`, `CreateICmp(llvm.CmpInst.ICMP_SLT, a, b)`, which tests `a < b` for signed integers, and `CreateSelect(condition, ifTrue, ifFalse)`.",
  ],
  start: `
// The k for which 2 to the k is n, or -1 if there is none. n is a bigint.
function log2(n) {
  return n > 0n && (n & (n - 1n)) === 0n ? n.toString(2).length - 1 : -1;
}

export default function (M) {
  for (const F of M) {
    for (const I of llvm.instructions(F)) {
      if (I.getOpcode() !== llvm.Instruction.SDiv) continue;
      const [x, C] = I.operands();
      if (!(C instanceof llvm.ConstantInt)) continue;
      const k = log2(C.getSExtValue());
      if (k < 0) continue;

      const builder = new llvm.IRBuilder(I);
      const number = (n) => llvm.ConstantInt.get(I.getType(), n);
      const quotient = builder.CreateAShr(x, number(k));
      I.replaceAllUsesWith(quotient);
      I.eraseFromParent();
    }
  }
}
`,
  goals: [
    {
      kind: "counterexample",
      text: "Give an `x` for which the shift makes `quarter` return a value other than the one that the division gave.",
      function: "quarter",
    },
    { kind: "reference", text: "Leave no `sdiv` by a power of two.", compare: "SDiv" },
  ],
  hints: [
    "A division rounds towards zero. Which way does a shift round, when it drops the low bits? Think of numbers below zero that 4 does not divide.",
    "-7 divided by 4 is -1, but -7 shifted by 2 is -2. The shift rounds down. To round up instead, add 3 first: -4 shifted by 2 is -1. That must happen only when `x` is negative.",
    "In general, add the divisor less one, `number(C.getSExtValue() - 1n)`. Make the test `x < 0` with `CreateICmp`, and let `CreateSelect` choose between that amount and `number(0)`. Add the result to `x`, and shift the sum.",
  ],
  solution: `
// The k for which 2 to the k is n, or -1 if there is none. n is a bigint.
function log2(n) {
  return n > 0n && (n & (n - 1n)) === 0n ? n.toString(2).length - 1 : -1;
}

export default function (M) {
  for (const F of M) {
    for (const I of llvm.instructions(F)) {
      if (I.getOpcode() !== llvm.Instruction.SDiv) continue;
      const [x, C] = I.operands();
      if (!(C instanceof llvm.ConstantInt)) continue;
      const k = log2(C.getSExtValue());
      if (k < 0) continue;

      const builder = new llvm.IRBuilder(I);
      const number = (n) => llvm.ConstantInt.get(I.getType(), n);
      const isNegative = builder.CreateICmp(llvm.CmpInst.ICMP_SLT, x, number(0));
      const bias = builder.CreateSelect(isNegative, number(C.getSExtValue() - 1n), number(0));
      const quotient = builder.CreateAShr(builder.CreateAdd(x, bias), number(k));
      I.replaceAllUsesWith(quotient);
      I.eraseFromParent();
    }
  }
}
`,
  answers: { "answer.arguments": "-7" },
  explanation: [
    "One instruction has become four, and they are still quicker than a division. LLVM's `instcombine` leaves this `sdiv` alone unless it can prove that `x` is not negative. The back end makes the same rewrite as yours, as the last thing that it does.",
    "A rewrite must hold for *every* input. Try negative numbers, zero, and the largest and the least value. When the checker finds such an input for you, **Step through both runs** shows each value on the way. It is a test and no proof, so a pass that it accepts can still be wrong.",
  ],
});
