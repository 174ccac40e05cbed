// Exploration in a running process, beside the plain method on native LLVM.
import { catalog, explore, loadProgram, make } from "phasewalk";
import { NativeCore } from "../support/native.ts";
import { median, printTable, withMeans } from "./report.ts";

const actions = ["simplifycfg", "instcombine", "mem2reg", "newgvn"];
const depth = 10;
let copies = 0;

/** Workers cache by program, so each run gets a copy that differs by one unused declaration. */
async function exploreAfresh(ir: string, workers: number) {
  const program = { name: "copy.ll", data: `${ir}\ndeclare void @unused${copies++}()` };
  return explore({ program, actions, episodeLength: depth, workers });
}

export async function measure(): Promise<void> {
  const native = new NativeCore();
  const env = await make("llvm-v0", { observationSpace: "Ir" });
  const programs = catalog.benchmarks.filter(({ instructions }) => instructions >= 500 && instructions <= 1000);
  // Until V8 has optimised LLVM, its compiler takes the second core.
  for (const { name } of [...programs, ...programs])
    await exploreAfresh(String(await env.reset({ benchmark: name })), 2);

  const rows = [];
  for (const { name } of programs) {
    const { bitcode } = await loadProgram({ benchmark: name });
    const { costs } = await native.call("explorePlainly", { actions, depth, bitcode });
    const ir = String(await env.reset({ benchmark: name }));

    const seconds: number[][] = [[], []];
    for (const workers of [2, 1, 2, 1, 2, 1]) {
      const result = await exploreAfresh(ir, workers);
      if (result.states !== costs.length) throw new Error(`${name}: ${result.states} states, not ${costs.length}.`);
      seconds[workers - 1].push(result.seconds);
    }
    const [one, two] = seconds.map(median);
    rows.push([name, costs.length, native.seconds, one, two, native.seconds / one, one / two]);
  }
  native.close();

  printTable(`Explore ${actions.join()} to depth ${depth}, in seconds`, [
    ["program", "states", "native, plain", "1 worker", "2 workers", "native ÷ 1 worker", "1 ÷ 2 workers"],
    ...withMeans(rows, [5, 6]),
  ]);
}
