// A step through the API in Chromium, warmed up, beside the same core on native LLVM.
import { readFileSync } from "node:fs";
import { loadProgram } from "phasewalk";
import { NativeCore, nativeTool } from "../support/native.ts";
import { withPage } from "./browser.ts";
import { heldOutFiles } from "./held-out.ts";
import { median, printTable, withMeans } from "./report.ts";

const walk = "sroa instcombine simplifycfg early-cse inline reassociate loop-rotate licm gvn sccp dse adce".split(" ");
const rounds = { warmUp: 3, timed: 3 };

async function walkNatively(native: NativeCore, data: string): Promise<number> {
  const program = await loadProgram({ program: { name: "copy.ll", data } });
  await native.open(program);
  let episode = await native.call("configure", {});
  let seconds = 0;
  for (const [taken, action] of walk.entries()) {
    const request = { episode, history: walk.slice(0, taken), actions: [action], observations: [] };
    ({ episode } = await native.call("step", request, program.id));
    seconds += native.seconds;
  }
  return 1000 * seconds;
}

/** Runs in the page. Each of `calls` is one message to a worker and back. */
async function walkInPage([data, calls]: [string, string[][]]): Promise<number> {
  const { make }: typeof import("phasewalk") = await import(new URL("engine/index.js", location.href).href);
  const env = await make("llvm-v0", { program: { name: "copy.ll", data } });
  await env.reset();
  await env.observe("Fingerprint");
  const began = performance.now();
  for (const actions of calls) await env.multistep(actions);
  const taken = performance.now() - began;
  await env.close();
  return taken;
}

export async function measure(): Promise<void> {
  const native = new NativeCore();
  const programs = (await heldOutFiles()).map(({ name, path }) => ({
    name,
    ir: nativeTool("llvm-dis", [], readFileSync(path)).toString(),
    singly: [],
    together: [],
    natively: [],
  }));
  await withPage(async (page, site) => {
    await page.route("**/blank.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(`${site}blank.html`);
    for (let round = -rounds.warmUp; round < rounds.timed; round++) {
      for (const { ir, singly, together, natively } of programs) {
        // States are cached by program, so each round's copy differs by one unused declaration.
        const data = `${ir}\ndeclare void @"unused${round}"()`;
        const inManyCalls = await page.evaluate(walkInPage, [data, walk.map((action) => [action])]);
        const inOneCall = await page.evaluate(walkInPage, [`${data}\ndeclare void @unused()`, [walk]]);
        if (round < 0) continue;
        singly.push(inManyCalls / walk.length);
        together.push(inOneCall / walk.length);
        natively.push((await walkNatively(native, data)) / walk.length);
      }
    }
  });
  native.close();

  const rows = programs.map(({ name, ...times }) => {
    const [natively, singly, together] = [times.natively, times.singly, times.together].map(median);
    return [name, natively, singly, together, singly / natively, together / natively];
  });
  printTable(`A step of ${walk.join()}, in milliseconds`, [
    ["program", "native", "a call each", "in one call", "a call each ÷ native", "in one call ÷ native"],
    ...withMeans(rows, [4, 5]),
  ]);
}
