import { passLesson } from "./lesson.ts";

export const liveness = passLesson({
  title: "Liveness",
  name: "live",
  ir: `
define i32 @power(i32 %base, i32 %exponent) {
entry:
  %limit = and i32 %exponent, 31
  br label %test

test:
  %result = phi i32 [ 1, %entry ], [ %product, %body ]
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %limit
  br i1 %more, label %body, label %done

body:
  %product = mul i32 %result, %base
  %next = add i32 %i, 1
  br label %test

done:
  ret i32 %result
}
`,
  programs: ["collatz"],
  before: ["mem2reg"],
  instructions: [
    "A value is **live** at a point if some path from there uses it. A live value needs a register, so this is the first thing that a register allocator asks.",
    "Liveness flows backwards. Start with what is live at the end of a block, which is all that is live at the start of its successors. Then go up through the instructions. Each one removes its own value, and adds its operands.",
    "Loops make the blocks depend on each other. So begin with empty sets, and repeat until none grows.",
    "A `phi` is special. It uses a value only on one edge, so that value is live at the end of *that* predecessor, and not at the start of the phi's block. The file has this part.",
    "`llvm.note(BB, text)` attaches a note to a block, which [Changes](#view=changes) and [the graph](#view=flow) both draw. For now the pass makes only one round and ignores the successors' sets, so `test` lacks `%base`.",
  ],
  start: `
const isVariable = (value) => value instanceof llvm.Instruction || value instanceof llvm.Argument;

function liveAtStart(BB, liveIn) {
  const live = new Set();
  for (const next of llvm.successors(BB)) {
    for (const phi of next.phis()) live.add(phi.getIncomingValueForBlock(BB));
    // Add all that is live at the start of next.
  }
  for (const I of [...BB].reverse()) {
    live.delete(I);
    if (!(I instanceof llvm.PHINode)) for (const operand of I.operands()) live.add(operand);
  }
  return [...live].filter(isVariable);
}

export default function (M) {
  for (const F of M) {
    const liveIn = new Map([...F].map((BB) => [BB, []]));
    // Repeat this until no set grows.
    for (const BB of F) liveIn.set(BB, liveAtStart(BB, liveIn));
    for (const [BB, live] of liveIn) llvm.note(BB, live.map((value) => value.printAsOperand()).join(" "));
  }
}
`,
  goals: [{ kind: "reference", text: "Note on each block the values that are live at its start.", compare: "notes" }],
  hints: [
    "In `liveAtStart`: `for (const value of liveIn.get(next)) live.add(value)`.",
    "The sets only ever grow, so comparing their lengths tells whether one has changed.",
    "Wrap the round in `for (let changed = true; changed; )`. Visiting the blocks from the last to the first gives the same answer in fewer rounds.",
  ],
  solution: `
const isVariable = (value) => value instanceof llvm.Instruction || value instanceof llvm.Argument;

function liveAtStart(BB, liveIn) {
  const live = new Set();
  for (const next of llvm.successors(BB)) {
    for (const phi of next.phis()) live.add(phi.getIncomingValueForBlock(BB));
    for (const value of liveIn.get(next)) live.add(value);
  }
  for (const I of [...BB].reverse()) {
    live.delete(I);
    if (!(I instanceof llvm.PHINode)) for (const operand of I.operands()) live.add(operand);
  }
  return [...live].filter(isVariable);
}

export default function (M) {
  for (const F of M) {
    const liveIn = new Map([...F].map((BB) => [BB, []]));
    for (let changed = true; changed; ) {
      changed = false;
      for (const BB of [...F].reverse()) {
        const live = liveAtStart(BB, liveIn);
        if (live.length > liveIn.get(BB).length) changed = true;
        liveIn.set(BB, live);
      }
    }
    for (const [BB, live] of liveIn) llvm.note(BB, live.map((value) => value.printAsOperand()).join(" "));
  }
}
`,
  explanation: [
    "That is a **dataflow analysis**: a set for each block, a rule that computes it from its neighbours', and rounds until nothing changes. Reaching definitions and available expressions differ only in the rule and the direction.",
    "LLVM has no such pass for IR, where a value's list of users answers most questions. It computes liveness in [the back end](#view=pipelines&pipeline=step&stage=machine), just before it gives out registers. It needs no rounds there. In SSA form it can walk up from each use until it meets the one definition.",
  ],
});
