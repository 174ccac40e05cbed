import { passLesson } from "./lesson.ts";

export const deadCode = passLesson({
  title: "Dead code",
  name: "dead",
  ir: `
declare i32 @read_sensor()

define i32 @work(i32 %a, i32 %b, ptr %out) {
entry:
  %sum = add i32 %a, %b
  %square = mul i32 %sum, %sum
  %ignored = call i32 @read_sensor()
  %difference = sub i32 %a, %b
  store i32 %difference, ptr %out
  %is.small = icmp slt i32 %a, 10
  br i1 %is.small, label %small, label %done

small:
  %more = add i32 %square, 1
  %unused = xor i32 %more, %a
  br label %done

done:
  ret i32 %b
}
`,
  programs: ["json"],
  before: ["mem2reg"],
  rival: "dce",
  instructions: [
    "An instruction is **dead** if nothing uses its value, and running it has no other effect. Both halves matter. In `example.ll`, nothing uses `%ignored`, but the call may do something. The `store` and the `ret` have no users either.",
    "`llvm.isInstructionTriviallyDead(I)` tests both halves, and the pass already erases what that finds. But look at [Changes](#view=changes): only `%unused` has gone. Erasing it made `%more` dead, which the loop had already passed. That in turn keeps `%square` and `%sum` alive.",
    "Make the pass remove all of them. You could run the loop again until nothing changes. A **worklist** is quicker: when you erase an instruction, only its operands can have become dead, so only those need another look.",
    "`I.operands()` gives them as an array. Some are constants, arguments or blocks, so test each with `instanceof llvm.Instruction`. Take care that the list never holds an instruction twice, as `%sum` would be for `%square`. You would meet it again after erasing it, which is an error.",
  ],
  start: `
export default function (M) {
  for (const F of M) {
    for (const I of llvm.instructions(F)) {
      if (llvm.isInstructionTriviallyDead(I)) I.eraseFromParent();
    }
  }
}
`,
  goals: [
    { kind: "reference", text: "Remove every instruction that is dead, or becomes so.", compare: "IrInstructionCount" },
  ],
  hints: [
    "Ask for the operands *before* you erase the instruction. Afterwards, any call on it is an error.",
    "A `Set` makes a good worklist. It holds nothing twice, so you never meet an instruction that you have erased. A `for … of` loop over a set also visits what is added on the way, but only if the set does not have it yet. So delete each instruction from the set when its turn comes.",
    "Start with `const work = new Set(llvm.instructions(F))`. In the loop, first `work.delete(I)`, so that `I` can be added again later. If it is dead, add each operand that is an instruction, and then erase it.",
  ],
  solution: `
export default function (M) {
  for (const F of M) {
    const work = new Set(llvm.instructions(F));
    for (const I of work) {
      work.delete(I);
      if (!llvm.isInstructionTriviallyDead(I)) continue;
      for (const operand of I.operands()) {
        if (operand instanceof llvm.Instruction) work.add(operand);
      }
      I.eraseFromParent();
    }
  }
}
`,
  explanation: [
    "This is LLVM's `dce`, worklist and all, and it removes just the same instructions.",
    "Neither can remove a loop counter that only feeds itself, since each instruction of that cycle has a user. LLVM's `adce` works the other way round: it takes everything for dead, and keeps only what a `ret`, a `store` or a call needs.",
  ],
});
