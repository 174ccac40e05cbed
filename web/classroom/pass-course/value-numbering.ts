import { passLesson } from "./lesson.ts";

export const valueNumbering = passLesson({
  title: "Local value numbering",
  name: "number",
  ir: `
define i32 @repeat(i32 %a, i32 %b, ptr %p) {
entry:
  %first = add nsw i32 %a, %b
  %again = add i32 %b, %a
  %x = mul i32 %first, 3
  %y = mul i32 %again, 3
  %less = icmp slt i32 %x, %a
  %more = icmp sgt i32 %y, %a
  %old = load i32, ptr %p
  store i32 %x, ptr %p
  %new = load i32, ptr %p
  %one = select i1 %less, i32 %old, i32 %y
  %two = select i1 %more, i32 %new, i32 %one
  ret i32 %two
}
`,
  programs: ["sudoku", "edit-distance"],
  before: ["mem2reg"],
  rival: "early-cse",
  instructions: [
    "If a block computes the same thing twice, the second time can use the first result. To notice that, give each value a **number**, and describe an instruction by its opcode and the numbers of its operands. Equal descriptions mean equal values.",
    "Go down each block with a map from descriptions to instructions. Three things need care:",
    "- `a + b` is `b + a`. If `I.isCommutative()`, sort the numbers.\n- Two comparisons can have the same operands and ask different questions. `earlier.isSameOperationAs(I)` tells, so keep a list for each description.\n- `%first` promises not to overflow, with `nsw`, and `%again` does not. The one that stays may promise only what both did: call `earlier.andIRFlags(I)`.",
    "Leave loads and calls alone. Two loads of one address differ if a store comes between them. The function `isPure` picks the instructions that are safe.",
  ],
  start: `
const kinds = [llvm.BinaryOperator, llvm.CmpInst, llvm.CastInst, llvm.GetElementPtrInst];
const isPure = (I) => kinds.some((kind) => I instanceof kind);

const numbers = new Map();
function numberOf(value) {
  if (!numbers.has(value)) numbers.set(value, numbers.size);
  return numbers.get(value);
}

export default function (M) {
  for (const F of M) {
    for (const BB of F) {
      for (const I of BB) {
        if (!isPure(I)) continue;
        llvm.note(I, I.getOpcodeName() + " " + I.operands().map(numberOf));
      }
    }
  }
}
`,
  goals: [{ kind: "reference", text: "Compute nothing twice within a block.", compare: "IrInstructionCount" }],
  hints: [
    "[Changes](#view=changes) shows each description as a note. Make a `new Map()` for each block, with those texts as its keys.",
    "Replacing `%again` changes the operands of `%y`. So by the time the loop comes to `%y`, it has the same description as `%x`, with no more work.",
    "`const alike = seen.get(key) ?? []`, and `const earlier = alike.find((other) => other.isSameOperationAs(I))`. If there is one, join the flags, replace and erase. If not, `seen.set(key, [...alike, I])`.",
  ],
  solution: `
const kinds = [llvm.BinaryOperator, llvm.CmpInst, llvm.CastInst, llvm.GetElementPtrInst];
const isPure = (I) => kinds.some((kind) => I instanceof kind);

const numbers = new Map();
function numberOf(value) {
  if (!numbers.has(value)) numbers.set(value, numbers.size);
  return numbers.get(value);
}

export default function (M) {
  for (const F of M) {
    for (const BB of F) {
      const seen = new Map();
      for (const I of BB) {
        if (!isPure(I)) continue;
        const operands = I.operands().map(numberOf);
        if (I.isCommutative()) operands.sort((a, b) => a - b);
        const key = I.getOpcodeName() + " " + operands;
        const alike = seen.get(key) ?? [];
        const earlier = alike.find((other) => other.isSameOperationAs(I));
        if (earlier) {
          earlier.andIRFlags(I);
          I.replaceAllUsesWith(earlier);
          I.eraseFromParent();
        } else {
          seen.set(key, [...alike, I]);
        }
      }
    }
  }
}
`,
  explanation: [
    "In SSA form a value never changes, so a description never goes stale. Without SSA, each assignment would have to strike descriptions out.",
    "LLVM's `early-cse` gets further in two ways. It walks down the dominator tree, so a block also reuses what its dominators computed. And it counts the stores that it passes, so that it can reuse a load when there was none between.",
  ],
});
