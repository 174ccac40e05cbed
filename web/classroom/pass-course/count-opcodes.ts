import { passLesson } from "./lesson.ts";

export const countOpcodes = passLesson({
  title: "Count the opcodes",
  name: "count",
  ir: `
define i32 @area(i32 %width, i32 %height) {
entry:
  %product = mul i32 %width, %height
  ret i32 %product
}

define i32 @distance(i32 %a, i32 %b) {
entry:
  %is.less = icmp slt i32 %a, %b
  br i1 %is.less, label %up, label %down

up:
  %rise = sub i32 %b, %a
  ret i32 %rise

down:
  %fall = sub i32 %a, %b
  ret i32 %fall
}
`,
  programs: ["gcd"],
  rival: "print<func-properties>",
  instructions: [
    "A **pass** is a function that is given a program and may change it. LLVM's passes are C++. Yours are JavaScript, but they work on LLVM's real objects, under LLVM's own names.",
    "A **module** `M` holds functions. A **function** `F` holds **basic blocks**. A block `BB` holds **instructions**. A `for … of` loop over each gives what it holds.",
    "The editor has the file `count.pass.js`, and the program that it runs on is in the tab `example.ll`. The pass runs again whenever you stop typing, and is then also tried on a small C program, `gcd`. What it gives to `console.log` appears under the editor.",
    'Each instruction has an **opcode**, which says what it does. `I.getOpcodeName()` gives that as text, such as `"mul"`. Type `I.` to see what else an instruction has.',
    "Make the pass print one line for each opcode in the whole module, with the number of instructions that have it, and nothing else. The lines may come in any order. For `example.ll`, one of them is:",
    "```\nret 3\n```",
  ],
  start: `
export default function (M) {
  for (const F of M) {
    for (const BB of F) {
      for (const I of BB) {
        // This prints the whole instruction. Count its opcode instead.
        console.log(I);
      }
    }
  }
}
`,
  goals: [{ kind: "reference", text: "Print each opcode with its count.", compare: "output" }],
  hints: [
    "Make a `new Map()` before the loops, from an opcode's name to its count so far. Print only after the loops have ended.",
    "Inside the loops, with `name` as the opcode's name: `counts.set(name, (counts.get(name) ?? 0) + 1)`.",
    "After them: `for (const [name, count] of counts) console.log(name, count)`. It puts a space between its arguments.",
  ],
  solution: `
export default function (M) {
  const counts = new Map();
  for (const F of M) {
    for (const BB of F) {
      for (const I of BB) {
        const name = I.getOpcodeName();
        counts.set(name, (counts.get(name) ?? 0) + 1);
      }
    }
  }
  for (const [name, count] of counts) console.log(name, count);
}
`,
  explanation: [
    "That was an **analysis**: a pass that learns something and changes nothing. In C++ the three loops are `for (Function &F : M)`, `for (BasicBlock &BB : F)` and `for (Instruction &I : BB)`, and the method is `I.getOpcodeName()` there too.",
    "LLVM's own `print<func-properties>` counts such things for each function, and its learned inliner decides by them. Its output is above. The menu at the top right can open other programs for your pass.",
  ],
});
