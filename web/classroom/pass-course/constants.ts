import { passLesson } from "./lesson.ts";

export const constants = passLesson({
  title: "Constant propagation",
  name: "constants",
  ir: `
define i32 @choose(i32 %x) {
entry:
  %size = mul i32 6, 7
  %is.large = icmp sgt i32 %size, 40
  br i1 %is.large, label %large, label %small

large:
  %half = sdiv i32 %size, 2
  br label %join

small:
  %double = shl i32 %x, 1
  br label %join

join:
  %picked = phi i32 [ %half, %large ], [ %double, %small ]
  %is.odd = trunc i32 %picked to i1
  br i1 %is.odd, label %odd, label %even

odd:
  %result = add i32 %picked, %x
  ret i32 %result

even:
  ret i32 0
}
`,
  programs: ["temperature"],
  before: ["mem2reg"],
  rival: "sccp",
  instructions: [
    "An instruction whose operands are all constants can be computed now. `llvm.ConstantFoldInstruction(I)` gives its result, or `null`. That result may make its users constant too, so the pass repeats until nothing changes.",
    "It gets stuck at `br i1 true`. The block `small` can never run, but while it is there, the `phi` in `join` has two values. [The graph](#view=flow) shows it.",
    "Teach the pass to fold a branch on a constant. This edits the control-flow graph, in four moves:",
    "1. Tell the block that is *not* taken, with `other.removePredecessor(BB)`, so that its phis drop that edge.\n2. Put a plain jump before the old branch, with a builder's `CreateBr(taken)`.\n3. Erase the old branch.\n4. After the round, call `llvm.EliminateUnreachableBlocks(F)`.",
  ],
  start: `
function foldValue(I) {
  const constant = llvm.ConstantFoldInstruction(I);
  if (!constant) return false;
  I.replaceAllUsesWith(constant);
  if (llvm.isInstructionTriviallyDead(I)) I.eraseFromParent();
  return true;
}

function foldBranch(I) {
  // Return true if I was a branch on a constant, and you have replaced it.
  return false;
}

export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    for (let changed = true; changed; ) {
      changed = false;
      for (const I of llvm.instructions(F)) {
        if (I.isTerminator() ? foldBranch(I) : !I.use_empty() && foldValue(I)) changed = true;
      }
    }
  }
}
`,
  goals: [
    {
      kind: "reference",
      text: "Fold all constants and all branches on them, and remove the blocks that cannot run.",
      compare: "IrInstructionCount",
    },
  ],
  hints: [
    "It applies if `I instanceof llvm.BranchInst`, `I.isConditional()`, and `I.getCondition()` is a `llvm.ConstantInt`.",
    "`I.getSuccessor(0)` is the block for true, and `I.getSuccessor(1)` that for false. The condition's `isOne()` tells which is taken. `I.getParent()` is the branch's own block.",
    "Call `llvm.EliminateUnreachableBlocks(F)` after the inner loop, and not inside it. It erases instructions that the loop has yet to visit. If it returns true, go round again.",
  ],
  solution: `
function foldValue(I) {
  const constant = llvm.ConstantFoldInstruction(I);
  if (!constant) return false;
  I.replaceAllUsesWith(constant);
  if (llvm.isInstructionTriviallyDead(I)) I.eraseFromParent();
  return true;
}

function foldBranch(I) {
  if (!(I instanceof llvm.BranchInst) || !I.isConditional()) return false;
  const condition = I.getCondition();
  if (!(condition instanceof llvm.ConstantInt)) return false;
  const taken = condition.isOne() ? 0 : 1;
  I.getSuccessor(1 - taken).removePredecessor(I.getParent());
  new llvm.IRBuilder(I).CreateBr(I.getSuccessor(taken));
  I.eraseFromParent();
  return true;
}

export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    for (let changed = true; changed; ) {
      changed = false;
      for (const I of llvm.instructions(F)) {
        if (I.isTerminator() ? foldBranch(I) : !I.use_empty() && foldValue(I)) changed = true;
      }
      if (llvm.EliminateUnreachableBlocks(F)) changed = true;
    }
  }
}
`,
  explanation: [
    "Folding values decides branches, and removing edges decides phis. Each opens the way for the other, so they must take turns.",
    "Your pass is a pessimist: a value is unknown until it is proved constant. LLVM's `sccp` is an optimist. It takes every block for unreachable and every value for constant until it learns otherwise. So it also finds a variable that stays constant round a loop, where yours waits for the phi and the phi waits for yours.",
  ],
});
