import { passLesson } from "./lesson.ts";

export const promotion = passLesson({
  title: "A small mem2reg",
  name: "promote",
  ir: `
define i32 @count_digits(i32 %n) {
entry:
  %rest = alloca i32
  %digits = alloca i32
  store i32 %n, ptr %rest
  store i32 1, ptr %digits
  br label %test

test:
  %now = load i32, ptr %rest
  %more = icmp ugt i32 %now, 9
  br i1 %more, label %body, label %done

body:
  %less = udiv i32 %now, 10
  store i32 %less, ptr %rest
  %so.far = load i32, ptr %digits
  %next = add i32 %so.far, 1
  store i32 %next, ptr %digits
  br label %test

done:
  %result = load i32, ptr %digits
  ret i32 %result
}
`,
  programs: ["collatz", "n-queens"],
  rival: "mem2reg",
  instructions: [
    "Every lesson so far began with `mem2reg`, which turns variables in memory into SSA values. Now write it.",
    "**Renaming** walks down [the dominator tree](#view=flow&graph=dominators), and remembers the value that each variable holds. A store sets that value, and a load is replaced with it. The file has this part, but it is wrong wherever two paths meet with different values. Such a block needs a `phi`.",
    "**Placing phis.** A store's value reaches as far as its block dominates. The blocks just beyond that are its **dominance frontier**, which `frontiers.find(BB)` gives. Put a phi at the top of each. A phi defines the variable too, so its own block's frontier needs phis as well.",
    "**Filling them.** When renaming reaches the end of a block, it knows the value for the edge to each successor. Give that to the successor's new phis, with `phi.addIncoming(value, BB)`.",
  ],
  start: `
// Only loads, stores and lifetime markers may use the variable, so nothing else knows its address.
const isPlainUser = (I) => I instanceof llvm.LoadInst || I instanceof llvm.StoreInst || I.isLifetimeStartOrEnd();
const isPromotable = (I) => I instanceof llvm.AllocaInst && llvm.isAllocaPromotable(I) && I.users().every(isPlainUser);

// Returns a map from each new phi to its variable.
function placePhis(F, variables) {
  const frontiers = new llvm.DominanceFrontier(F);
  const variableOf = new Map();
  for (const variable of variables) {
    const stores = variable.users().filter((I) => I instanceof llvm.StoreInst);
    const defining = new Set(stores.map((I) => I.getParent()));
    // Put a phi in each block of the frontiers of these blocks, and record it in variableOf.
  }
  return variableOf;
}

// current maps each variable to the value that it holds at the start of the node's block.
function rename(node, current, variableOf) {
  const BB = node.getBlock();
  for (const I of BB) {
    if (variableOf.has(I)) {
      current.set(variableOf.get(I), I);
    } else if (I instanceof llvm.LoadInst && current.has(I.getPointerOperand())) {
      I.replaceAllUsesWith(current.get(I.getPointerOperand()));
      I.eraseFromParent();
    } else if (I instanceof llvm.StoreInst && current.has(I.getPointerOperand())) {
      current.set(I.getPointerOperand(), I.getValueOperand());
      I.eraseFromParent();
    }
  }
  // Give the new phis of each successor their values for the edge from BB.
  for (const child of node.children()) rename(child, new Map(current), variableOf);
}

export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    llvm.EliminateUnreachableBlocks(F);
    const variables = [...F.getEntryBlock()].filter(isPromotable);
    const variableOf = placePhis(F, variables);
    const unset = variables.map((variable) => [variable, llvm.UndefValue.get(variable.getAllocatedType())]);
    rename(new llvm.DominatorTree(F).getRootNode(), new Map(unset), variableOf);
    for (const variable of variables) {
      for (const marker of variable.users()) marker.eraseFromParent();
      variable.eraseFromParent();
    }
  }
}
`,
  goals: [{ kind: "reference", text: "Promote every variable whose address is not taken.", compare: "Alloca" }],
  hints: [
    "`new llvm.IRBuilder(BB.front()).CreatePHI(variable.getAllocatedType())` makes an empty phi at the top of a block. Record it with `variableOf.set(phi, variable)`.",
    "Loop over `defining`, and over each block's frontier. Keep a second set of the blocks that have this variable's phi already. When you add a phi, add its block to `defining`: the loop over that set will come to it.",
    "`for (const next of llvm.successors(BB))`, and `for (const phi of next.phis())`. If `variableOf` has the phi, its value is `current.get(variableOf.get(phi))`.",
  ],
  solution: `
// Only loads, stores and lifetime markers may use the variable, so nothing else knows its address.
const isPlainUser = (I) => I instanceof llvm.LoadInst || I instanceof llvm.StoreInst || I.isLifetimeStartOrEnd();
const isPromotable = (I) => I instanceof llvm.AllocaInst && llvm.isAllocaPromotable(I) && I.users().every(isPlainUser);

// Returns a map from each new phi to its variable.
function placePhis(F, variables) {
  const frontiers = new llvm.DominanceFrontier(F);
  const variableOf = new Map();
  for (const variable of variables) {
    const stores = variable.users().filter((I) => I instanceof llvm.StoreInst);
    const defining = new Set(stores.map((I) => I.getParent()));
    const hasPhi = new Set();
    for (const BB of defining) {
      for (const join of frontiers.find(BB)) {
        if (hasPhi.has(join)) continue;
        hasPhi.add(join);
        defining.add(join);
        variableOf.set(new llvm.IRBuilder(join.front()).CreatePHI(variable.getAllocatedType()), variable);
      }
    }
  }
  return variableOf;
}

// current maps each variable to the value that it holds at the start of the node's block.
function rename(node, current, variableOf) {
  const BB = node.getBlock();
  for (const I of BB) {
    if (variableOf.has(I)) {
      current.set(variableOf.get(I), I);
    } else if (I instanceof llvm.LoadInst && current.has(I.getPointerOperand())) {
      I.replaceAllUsesWith(current.get(I.getPointerOperand()));
      I.eraseFromParent();
    } else if (I instanceof llvm.StoreInst && current.has(I.getPointerOperand())) {
      current.set(I.getPointerOperand(), I.getValueOperand());
      I.eraseFromParent();
    }
  }
  for (const next of llvm.successors(BB)) {
    for (const phi of next.phis()) {
      if (variableOf.has(phi)) phi.addIncoming(current.get(variableOf.get(phi)), BB);
    }
  }
  for (const child of node.children()) rename(child, new Map(current), variableOf);
}

export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    llvm.EliminateUnreachableBlocks(F);
    const variables = [...F.getEntryBlock()].filter(isPromotable);
    const variableOf = placePhis(F, variables);
    const unset = variables.map((variable) => [variable, llvm.UndefValue.get(variable.getAllocatedType())]);
    rename(new llvm.DominatorTree(F).getRootNode(), new Map(unset), variableOf);
    for (const variable of variables) {
      for (const marker of variable.users()) marker.eraseFromParent();
      variable.eraseFromParent();
    }
  }
}
`,
  explanation: [
    "This is the method that Cytron, Ferrante, Rosen, Wegman and Zadeck published in 1991, and LLVM's `mem2reg` follows it.",
    "Where LLVM's count is lower, it has placed fewer phis. It uses liveness to leave out those for a variable that is not read again, which gives **pruned** SSA. You have written that analysis too.",
    "You can now add a pass to any program: in Source, choose New, and then a pass. It is a step like the others, so a search can find its best place.",
  ],
});
