import { passLesson } from "./lesson.ts";

export const peepholes = passLesson({
  title: "Peepholes",
  name: "peephole",
  ir: `
define i32 @offset(i32 %row, i32 %column) {
entry:
  %start = mul i32 %row, 8
  %inner = add i32 %column, 0
  %place = add i32 %start, %inner
  ret i32 %place
}

define i64 @scale(i64 %x) {
entry:
  %twice = mul i64 %x, 2
  %huge = mul i64 %twice, 1099511627776
  %odd = mul i64 %huge, 6
  ret i64 %odd
}
`,
  programs: ["huffman", "sha"],
  before: ["mem2reg"],
  rival: "instcombine",
  instructions: [
    "A **peephole** optimization looks at one instruction, and puts something cheaper in its place. It always takes three moves:",
    "1. **Match.** Test the opcode, and the operands. `value instanceof llvm.ConstantInt` tells whether an operand is a known integer.\n2. **Replace.** `I.replaceAllUsesWith(other)` makes everything that used `I` use `other`.\n3. **Erase.** `I.eraseFromParent()` deletes `I`, which nothing uses now.",
    "The pass already turns `x + 0` into `x`. Open [Changes](#view=changes) to see that, and come back to [Source](#view=source).",
    "Now add a second rule. A multiplication by a power of two is a shift to the left: `x * 8` is `x << 3`. Look for the constant in the second operand only. For this you need three more things:",
    "- `C.getZExtValue()` gives a constant's value as a **bigint**, such as `8n`, because a JavaScript number cannot hold every 64-bit integer. A bigint is never `===` to a number, so write `8n` and not `8`. The function `log2` in the file takes a bigint.\n- `llvm.ConstantInt.get(I.getType(), 3)` makes a constant of the same type as `I`.\n- `new llvm.IRBuilder(I)` makes instructions and puts them just before `I`. Its `CreateShl(x, amount)` returns the new shift.",
  ],
  start: `
// The k for which 2 to the k is n, or -1 if there is none. n is a bigint.
function log2(n) {
  return n > 0n && (n & (n - 1n)) === 0n ? n.toString(2).length - 1 : -1;
}

export default function (M) {
  for (const F of M) {
    for (const I of llvm.instructions(F)) {
      if (!(I instanceof llvm.BinaryOperator)) continue;
      const [x, C] = I.operands();
      if (!(C instanceof llvm.ConstantInt)) continue;

      if (I.getOpcode() === llvm.Instruction.Add && C.isZero()) {
        I.replaceAllUsesWith(x);
        I.eraseFromParent();
      }
      // Add the rule for llvm.Instruction.Mul here, as an "else if".
    }
  }
}
`,
  goals: [
    { kind: "reference", text: "Leave no `mul` by a power of two.", compare: "Mul" },
    { kind: "reference", text: "Leave no `add` of zero.", compare: "Add" },
  ],
  hints: [
    "Begin with `else if (I.getOpcode() === llvm.Instruction.Mul)`. The `else` matters: once the first rule has erased `I`, asking it anything is an error.",
    "`const k = log2(C.getZExtValue())` is the amount to shift by. If it is -1, leave the instruction alone.",
    "`const shift = new llvm.IRBuilder(I).CreateShl(x, llvm.ConstantInt.get(I.getType(), k))`. Then replace `I` with `shift`, and erase `I`.",
  ],
  solution: `
// The k for which 2 to the k is n, or -1 if there is none. n is a bigint.
function log2(n) {
  return n > 0n && (n & (n - 1n)) === 0n ? n.toString(2).length - 1 : -1;
}

export default function (M) {
  for (const F of M) {
    for (const I of llvm.instructions(F)) {
      if (!(I instanceof llvm.BinaryOperator)) continue;
      const [x, C] = I.operands();
      if (!(C instanceof llvm.ConstantInt)) continue;

      if (I.getOpcode() === llvm.Instruction.Add && C.isZero()) {
        I.replaceAllUsesWith(x);
        I.eraseFromParent();
      } else if (I.getOpcode() === llvm.Instruction.Mul) {
        const k = log2(C.getZExtValue());
        if (k < 0) continue;
        const amount = llvm.ConstantInt.get(I.getType(), k);
        I.replaceAllUsesWith(new llvm.IRBuilder(I).CreateShl(x, amount));
        I.eraseFromParent();
      }
    }
  }
}
`,
  explanation: [
    "A shift is still one instruction, so this rule changes no count. It is worth having because it leaves one way to say one thing, and later rules then need to match only that.",
    "LLVM's `instcombine` is thousands of such rules, which it applies until none fits. It also moves constants to the second operand, which is why its rules, like yours, look only there.",
  ],
});
