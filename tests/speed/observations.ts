// A step, a fork, a reset and each observation: through the API in wasm, beside the same core on native LLVM.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalog, loadProgram, make, type ProgramFile } from "phasewalk";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { NativeCore, nativeTool } from "../support/native.ts";
import { median, printTable, secondsOf } from "./report.ts";

const rounds = 3;
const walk = "instcombine simplifycfg early-cse reassociate loop-rotate licm gvn sccp dse adce".split(" ");
/** These link or run the program, which the native core cannot. */
const linked = /^(TextSize|IsBuildable|IsRunnable|Buildtime|Runtime|Executed)/;

/** An environment in one of the two builds. Each call gives the seconds that it took. */
interface Timed {
  step(action: string): Promise<number>;
  observe(name: string): Promise<number>;
  /** Later steps are the copy's. */
  fork(): Promise<number>;
  reset(): Promise<number>;
}

async function inWasm(program: ProgramFile): Promise<Timed> {
  let env = await make("llvm-v0", { program });
  await env.reset();
  await env.observe("Fingerprint");
  return {
    step: (action) => secondsOf(() => env.step(action)),
    observe: (name) =>
      secondsOf(async () => {
        const value = await env.observe(name);
        if (name === "BitcodeFile") rmSync(String(value));
      }),
    fork: () =>
      secondsOf(async () => {
        const parent = env;
        env = await parent.fork();
        await parent.close();
      }),
    reset: () => secondsOf(() => env.reset()),
  };
}

/** In the core an episode is a value, so forking and resetting it are no work. */
async function onNative(native: NativeCore, file: ProgramFile): Promise<Timed> {
  const program = await loadProgram({ program: file });
  await native.open(program);
  const start = await native.call("configure", {});
  let [episode, history]: [object, string[]] = [start, []];
  const transit = async (actions: string[], observations: string[]): Promise<number> => {
    const reply = await native.call("step", { episode, history, actions, observations }, program.id);
    if (observations[0] === "BitcodeFile") rmSync(reply.observations[0]);
    [episode, history] = [reply.episode, [...history, ...actions]];
    return native.seconds;
  };
  return {
    step: (action) => transit([action], []),
    observe: async (name) => (linked.test(name) ? 0 : transit([], [name])),
    fork: async () => 0,
    async reset() {
      [episode, history] = [start, []];
      return 0;
    },
  };
}

/** Seconds, by what was timed. An observation that builds on an earlier row finds that one cached. */
async function timeAll(env: Timed, observations: string[]): Promise<Map<string, number>> {
  await env.step("sroa");
  const observed = new Map<string, number>();
  for (const name of observations) observed.set(name, await env.observe(name));

  let walking = 0;
  for (const action of walk) walking += await env.step(action);
  return new Map([
    ["step", walking / walk.length],
    ["fork, then a step", (await env.fork()) + (await env.step("newgvn"))],
    ["reset, then a step", (await env.reset()) + (await env.step("mem2reg"))],
    ["fork alone", await env.fork()],
    ["reset alone", await env.reset()],
    ...observed,
  ]);
}

/** `count` copies of a module as one, so that programs differ only in their size. The first keeps `main`. */
function copiesOf(ir: string, count: number): string {
  const defined = new Set(ir.match(/(?<=^define [^@]*)@[\w.]+|^@[\w.]+(?= = (?!external|appending))/gm));
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-copies-"));
  const files = Array.from({ length: count }, (_, copy) => join(folder, `${copy}.ll`));
  for (const [copy, file] of files.entries()) {
    writeFileSync(
      file,
      ir.replace(/@[\w.]+/g, (name) => (copy > 0 && defined.has(name) ? `${name}.${copy}` : name)),
    );
  }
  const whole = String(nativeTool("llvm-link", ["-S", ...files]));
  rmSync(folder, { recursive: true });
  return whole;
}

/** The native core has no host to ask, so it is given the data beforehand. */
async function startNative(): Promise<NativeCore> {
  const native = new NativeCore();
  const model = "inst2vec-1.bin";
  await native.call("addAsset", { name: model, data: readFileSync(join(checkout, "dist/site/engine/data", model)) });
  await native.call("addAsset", { name: "cpu-info", data: Buffer.from("{}") });
  return native;
}

export async function measure(): Promise<void> {
  const native = await startNative();
  const source = await make("llvm-v0", { benchmark: "bytecode-vm", observationSpace: "Ir" });
  const ir = String(await source.reset());
  // A baseline is its cost once more, on another state, so those of the instruction count stand for the rest.
  const observations = catalog.observations
    .map(({ name }) => name)
    .filter((name) => !/O[03z]$/.test(name) || name.startsWith("IrInstructionCount"));

  // For each size, wasm and then native: each row's times. Round 0 warms V8 up, and is left out.
  const columns: Map<string, number>[][] = [[], [], [], []];
  for (let round = 0; round <= rounds; round++) {
    for (const [size, count] of (round === 0 ? [3] : [1, 10]).entries()) {
      // Workers cache by program, so each round's differs by one unused declaration.
      const file = { name: "copies.ll", data: `${copiesOf(ir, count)}\ndeclare void @unused${round}()` };
      for (const [build, env] of [await inWasm(file), await onNative(native, file)].entries()) {
        const times = await timeAll(env, observations);
        if (round > 0) columns[2 * size + build].push(times);
      }
    }
  }
  native.close();

  const { instructions } = source.program;
  const rows = [...columns[0][0].keys()].map((name) => {
    const [small, smallNative, large, largeNative] = columns.map((column) =>
      median(column.map((times) => 1000 * Number(times.get(name)))),
    );
    const ratios =
      largeNative > 0 ? [large / largeNative, large / small, largeNative / smallNative] : ["", large / small, ""];
    return [name, small, smallNative || "", large, largeNative || "", ...ratios];
  });
  printTable(`Milliseconds at ${instructions} and ${10 * instructions} instructions`, [
    ["", "small, wasm", "native", "large, wasm", "native", "wasm ÷ native", "growth, wasm", "growth, native"],
    ...rows,
  ]);
}
