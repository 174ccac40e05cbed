// The inputs of growth.ts. Each is one piece and `scale` times the usual number more, so at 0 it is nearly empty.
import { loadProgram } from "phasewalk";
import { largeIr } from "../support/large-ir.ts";
import { nativeTool } from "../support/native.ts";

export interface TextFile {
  name: string;
  data: string;
}

/** Workers cache by content, so each `seed` gives other content. */
export type Input = (scale: number, seed: number) => TextFile[] | Promise<TextFile[]>;

const usualInstructions = 2000;
/** These have about the usual number of instructions. */
const usualLoops = 32;

function pieces<Piece>(usual: number, scale: number, piece: (index: number) => Piece): Piece[] {
  return Array.from({ length: 1 + usual * scale }, (_, index) => piece(index));
}

const loop = (constant: number): string => `
  for (unsigned i = 0; i < (n & 7); i++) {
    unsigned item = items[i] * 2 + ${constant};
    if (item > sum) sum += item % ${constant + 3};
    else items[i] = sum ^ (item >> 3);
  }
  if (sum & 1) sum = report(sum, items[${constant % 8}]);
  n += sum >> 5;`;

const inFunction = (name: string, body: string): string => `unsigned report(unsigned, unsigned);
unsigned ${name}(unsigned *items, unsigned n) {\n  unsigned sum = 0;${body}\n  return sum + n;\n}\n`;

const loops = (scale: number, seed: number): string[] => pieces(usualLoops, scale, (index) => loop(index + seed));

function compiled(source: string, triple: string): TextFile[] {
  const flags = `--target=${triple} -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm -xc - -o -`;
  return [{ name: "module.ll", data: String(nativeTool("clang", flags.split(" "), source)) }];
}

const functionsFor =
  (triple: string): Input =>
  (scale, seed) => {
    const functions = loops(scale, seed).map((body, index) => inFunction(`f${index}`, body));
    return compiled(functions.join(""), triple);
  };

const oneFunctionFor =
  (triple: string): Input =>
  (scale, seed) =>
    compiled(inFunction("f", loops(scale, seed).join("")), triple);

const units =
  (usual: number): Input =>
  (scale, seed) =>
    pieces(usual, scale, (index) => ({ name: `${index}.c`, data: inFunction(`f${index}_${seed}`, loop(index)) }));

const steps = (scale: number, seed: number): string[] =>
  pieces(1000, scale, (index) => `sroa,simplifycfg<bonus-inst-threshold=${index + seed}>,loop-mssa(licm),gvn`);

export const inputs = {
  async functions(scale, seed) {
    const { instructions } = await loadProgram({ benchmark: "json", target: "x86-64" });
    const ir = await largeIr(instructions * (1 + scale * Math.ceil(usualInstructions / instructions)));
    return [{ name: "module.ll", data: `${ir}\ndeclare void @unused${seed}()` }];
  },
  "one function": oneFunctionFor("x86_64-linux-gnu"),
  "300 tiny functions"(scale, seed) {
    const functions = pieces(300, scale, (n) => `int g${n}; int f${n}(int x) { return g${n} = x + ${n + seed}; }`);
    return compiled(functions.join("\n"), "x86_64-linux-gnu");
  },
  "functions, Thumb": functionsFor("thumbv7m-none-eabi"),
  "one function, Thumb": oneFunctionFor("thumbv7m-none-eabi"),
  "3 files": units(3),
  "20 files": units(20),
  "4,000 steps": (scale, seed) => [{ name: "steps.txt", data: steps(scale, seed).join(",") }],
} satisfies Record<string, Input>;
