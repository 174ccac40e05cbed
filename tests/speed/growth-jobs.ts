// The rows of growth.ts: what each feature is asked to do, and on which inputs.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import * as phasewalk from "phasewalk";
import { compareCode } from "../../web/app/diff/compare.ts";
import { addTune } from "../../web/cli/commands/tune.ts";
import type { inputs, TextFile } from "./growth-inputs.ts";

type InputName = keyof typeof inputs;

const bothWays: InputName[] = ["functions", "one function"];
const forThumb: InputName[] = ["functions, Thumb", "one function, Thumb"];
const actions = "sroa,instcombine,simplifycfg";
/** Deadlines are in wall time, which a busy machine stretches. */
const deadline = 600;

const swapping = `export default function (M) {
  for (const F of M) for (const I of llvm.instructions(F)) {
    if (I.getOpcode() !== llvm.Instruction.Add) continue;
    I.replaceAllUsesWith(new llvm.IRBuilder(I).CreateAdd(...[...I.operands()].reverse()));
    I.eraseFromParent();
  }
}`;

async function irAfter(program: TextFile[], steps: string): Promise<string> {
  return new TextDecoder().decode((await phasewalk.emitFile({ program, actions: steps, format: "ll", deadline })).data);
}

/** One link is too quick to time. Each has its own copy of the file, because packed files are remembered. */
async function writeAndReadLinks([file]: TextFile[]): Promise<void> {
  for (let round = 0; round < 20; round++) {
    phasewalk.readLink(phasewalk.writeLink({ program: { ...file }, passes: actions }));
  }
}

async function tune(files: TextFile[]): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), "phasewalk-"));
  for (const { name, data } of files) writeFileSync(join(directory, name), data);
  const entries = files.map(({ name }) => ({ directory, file: name, command: `clang -Oz -c ${name}` }));
  const database = join(directory, "compile_commands.json");
  writeFileSync(database, JSON.stringify(entries));
  const root = new Command();
  addTune(root);
  await root.parseAsync(["tune", database, "--evaluations=4", "--workers=1", `--output=${directory}`], {
    from: "user",
  });
  rmSync(directory, { recursive: true });
}

export const jobs: Record<string, [InputName[], (program: TextFile[]) => Promise<unknown>]> = {
  validate: [bothWays, (program) => phasewalk.validate({ program, actions, deadline })],
  // A .phasewalk file holds a link and nothing else.
  link: [["functions"], writeAndReadLinks],
  sequence: [["4,000 steps"], ([{ data }]) => phasewalk.readSequence(data)],
  "opt-command": [["4,000 steps"], ([{ data }]) => phasewalk.readSequence(`opt -passes='${data}' a.ll -S -o b.ll`)],
  compile: [["20 files"], (program) => phasewalk.loadProgram({ program })],
  "clang-Oz": [bothWays, (program) => irAfter(program, "clang<Oz>")],
  emit: [forThumb, (program) => phasewalk.emitFile({ program, actions, format: "o", deadline })],
  size: [forThumb, (program) => phasewalk.size({ program, actions, deadline })],
  search: [
    forThumb,
    (program) => phasewalk.search({ program, reward: "CodeSizeOz", evaluations: 4, seed: 1, workers: 1, deadline }),
  ],
  tune: [["3 files"], tune],
  lines: [bothWays, (program) => phasewalk.lines({ program, actions, deadline })],
  history: [bothWays, (program) => phasewalk.traceLine({ program, actions: "default<O1>", line: 40, deadline })],
  remarks: [bothWays, (program) => phasewalk.collectRemarks({ program, step: "default<O1>", lines: true, deadline })],
  analyses: [
    bothWays,
    async (program) => {
      const state = { program: await phasewalk.loadProgram({ program }), actions, deadline };
      const { function: name = "" } = await phasewalk.analyseFunction(state);
      await phasewalk.describeValue({ ...state, function: name, place: { block: 1, index: 0 } });
      await phasewalk.callGraph(state);
    },
  ],
  flow: [bothWays, (program) => phasewalk.compareControlFlow({ program, after: actions.split(","), deadline })],
  "inside-Oz": [
    [...bothWays, "300 tiny functions"],
    (program) => phasewalk.tracePasses({ program, step: "default<Oz>", deadline }),
  ],
  "back-end": [bothWays, (program) => phasewalk.traceBackEnd({ program, actions, deadline })],
  "step-through": [bothWays, (program) => phasewalk.stepThrough({ program, step: "sroa", deadline })],
  diff: [bothWays, async (program) => compareCode(await irAfter(program, ""), await irAfter(program, actions), "ir")],
  "own-pass": [bothWays, (program) => irAfter([...program, { name: "swap.pass.js", data: swapping }], "pass<swap>")],
};
