import { passLesson } from "./lesson.ts";

export const hoisting = passLesson({
  title: "Hoisting from loops",
  name: "hoist",
  ir: `
define i32 @total(i32 %n, i32 %width, i32 %parts) {
entry:
  br label %test

test:
  %sum = phi i32 [ 0, %entry ], [ %added, %body ]
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %area = mul i32 %width, %width
  %padded = add i32 %area, 16
  %share = udiv i32 %padded, %parts
  %term = xor i32 %share, %i
  %added = add i32 %sum, %term
  %next = add i32 %i, 1
  br label %test

done:
  ret i32 %sum
}

define i32 @main() {
entry:
  %many = call i32 @total(i32 100, i32 5, i32 3)
  %none = call i32 @total(i32 0, i32 5, i32 0)
  ret i32 0
}
`,
  programs: ["edit-distance"],
  before: ["mem2reg", "loop-simplify"],
  rival: "licm",
  reward: "ExecutedInstructionCountOz",
  instructions: [
    "An instruction in a loop is **invariant** if all its operands are made outside the loop. It then gives the same result in every round, and can run once, before the loop. That removes no instruction, so this lesson counts those that are *executed*.",
    "`new llvm.LoopInfo(F)` finds [the loops](#view=flow&graph=loops). The step `loop-simplify` has given each a **preheader**: a block that leads into the loop and nowhere else. Hoist to just before its terminator, with `I.moveBefore(…)`.",
    "The pass hoists every invariant instruction, and it is wrong. A loop may run no rounds at all, and then a hoisted instruction runs although it never did before. See what that does to `%share`.",
    "A load has a second problem: a store in the loop may change what it reads. Leave alone whatever `mayReadFromMemory()`.",
  ],
  start: `
export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    for (const L of new llvm.LoopInfo(F).getLoopsInPreorder()) {
      const end = L.getLoopPreheader()?.getTerminator();
      if (!end) continue;
      for (const BB of L.blocks()) {
        for (const I of BB) {
          if (I instanceof llvm.BinaryOperator && L.hasLoopInvariantOperands(I)) I.moveBefore(end);
        }
      }
    }
  }
}
`,
  goals: [
    {
      kind: "reference",
      text: "Hoist all that is invariant and safe to hoist, of any opcode.",
      compare: "ExecutedInstructionCount",
    },
  ],
  hints: [
    "`llvm.isSafeToSpeculativelyExecute(I)` tells whether it is harmless to run an instruction that might not have run. It is false for a division that may be by zero, and for phis and terminators.",
    "Drop the test for `BinaryOperator`, since addresses and conversions are often invariant too. Test for safety and for reading memory in its place.",
    "`L.blocks()` has each block after its dominators. So once `%area` is hoisted, `%padded` is invariant when its turn comes.",
  ],
  solution: `
export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    for (const L of new llvm.LoopInfo(F).getLoopsInPreorder()) {
      const end = L.getLoopPreheader()?.getTerminator();
      if (!end) continue;
      for (const BB of L.blocks()) {
        for (const I of BB) {
          if (!L.hasLoopInvariantOperands(I) || I.mayReadFromMemory()) continue;
          if (!llvm.isSafeToSpeculativelyExecute(I)) continue;
          I.dropUBImplyingAttrsAndMetadata();
          I.moveBefore(end);
        }
      }
    }
  }
}
`,
  explanation: [
    "The division stays in the loop, in LLVM's `licm` too. To get it out, `loop-rotate` first moves the test to the bottom and puts a copy of it before the loop. The body then runs at least once whenever the preheader does.",
    "`licm` also hoists a load if alias analysis shows that no store in the loop can touch it.",
  ],
});
