// An assignment that asks for a pass, and a class whose hand-ins go wrong in every way.
import { toAssignment } from "../../web/classroom/assignment.ts";
import { makeHandIn } from "../../web/classroom/hand-in.ts";
import { makeMarkingFile } from "../../web/classroom/marking-file.ts";
import { passLessons } from "../../web/classroom/pass-course/index.ts";

const lesson = toAssignment(passLessons["dead-code"]);
export const deadCode = toAssignment({ ...lesson, title: "Week 5", pass: { ...lesson.pass, programs: [] } });

export const smallPrograms =
  "gcd sum-of-squares fibonacci collatz temperature sieve n-queens crc32 game-of-life sudoku".split(" ");

export const markingFileFor = (names: string[]) =>
  makeMarkingFile(deadCode, { programs: names.map((benchmark) => ({ benchmark })) });

/** A pass that does `statement` for each instruction `I`. */
export const forEachInstruction = (statement: string): string =>
  `export default function (M) {\n  for (const F of M) for (const I of llvm.instructions(F)) {\n    ${statement}\n  }\n}\n`;

const right = { code: deadCode.solution.code, result: "passed", reason: /^$/ };
const kinds = [
  right,
  { code: deadCode.pass.start, result: "missed", reason: /^Not met: Remove every instruction/ },
  right,
  {
    code: forEachInstruction("if (I instanceof llvm.StoreInst) I.eraseFromParent();"),
    result: "rejected",
    reason: /^On example.ll, the pass changes what the program does/,
  },
  right,
  {
    // The visible program takes no remainder.
    code: forEachInstruction("if (I.getOpcode() === llvm.Instruction.URem) I.replaceAllUsesWith(I.getOperand(0));"),
    result: "rejected",
    reason: /^On the hidden program \S+ the pass changes what the program does/,
  },
  right,
  {
    code: forEachInstruction("if (I.isTerminator()) I.eraseFromParent();"),
    result: "rejected",
    reason: /invalid IR: Basic Block .* does not have terminator/,
  },
  { code: forEachInstruction("while (true);"), result: "rejected", reason: /dead.pass.js:\d.*did not finish/ },
  { code: forEachInstruction("I.erase();"), result: "rejected", reason: /dead.pass.js:3.*erase is not a function/ },
];

/** No two have the same text, so none is marked from another's verdict. */
export function classOfPasses(size: number) {
  return Array.from({ length: size }, (_, index) => {
    const { code, result, reason } = kinds[index % kinds.length];
    const name = `Student ${index + 1}`;
    const handIn = makeHandIn(deadCode, name, { passes: [], answers: {}, code: `${code}// ${name}\n` }, 7);
    return { name, handIn, result, reason };
  });
}
