// Seeded properties that hold on every bundled program.
import fc from "fast-check";
import { catalog, explore, loadProgram, make, parseSequence } from "phasewalk";
import { afterAll, describe, expect, test } from "vitest";
import { NativeCore, nativeTool } from "../../support/native.ts";
import { comparable, seededSequences } from "../../support/sequences.ts";

const native = new NativeCore();
afterAll(() => native.close());

describe.each(catalog.benchmarks.map(({ name }, seed) => ({ name, seed })))("$name", ({ name: benchmark, seed }) => {
  const sequences = seededSequences(seed);

  test("a fork equals a replay", async () => {
    for (const steps of sequences) {
      // Stepping aside before each step makes the fork come back from a snapshot.
      let env = await make("llvm-v0", { benchmark });
      for (const step of steps) {
        const fork = await env.fork();
        await env.step("debugify");
        await env.close();
        env = fork;
        expect((await env.step(step)).info.error_details).toBeUndefined();
      }
      const replayed = await native.call("replayPlainly", { actions: steps, bitcode: env.program.bitcode });
      expect(comparable(await env.observe("Ir")), steps.join()).toBe(comparable(replayed));
      await env.close();
    }
  });

  test("wasm equals native, and the exported line equals opt", async () => {
    const env = await make("llvm-v0", { benchmark });
    await native.open(env.program);
    for (const steps of sequences) {
      await env.reset();
      await env.multistep(steps);
      const names = ["Ir", "Fingerprint", "Autophase", "IrInstructionCountOz"];
      const observed = await env.observe(names);
      expect(observed, steps.join()).toEqual(await native.observe(env.program, steps, names));

      const { pipeline, verified } = await env.export();
      const fromOpt = nativeTool("opt", [`-passes=${pipeline}`, "-discard-value-names", "-S"], env.program.bitcode);
      expect(comparable(fromOpt.toString()), pipeline).toBe(comparable(observed[0]));
      expect(verified).toBe(true);
      expect(await parseSequence(pipeline)).toEqual(steps);
    }
    await env.close();
  });

  test("explore's graph is the same on 1 and 3 workers, and equals plain replay's", async () => {
    const names = catalog.actions.filter(({ learned, unsteady }) => !learned && !unsteady).map(({ name }) => name);
    const useful = [
      "simplifycfg",
      "instcombine",
      "newgvn",
      "gvn",
      "inline",
      "loop-rotate",
      "licm",
      "early-cse",
      "ipsccp",
    ];
    const [picked] = fc.sample(
      fc.tuple(fc.shuffledSubarray(useful, { minLength: 2, maxLength: 2 }), fc.constantFrom(...names)),
      { seed, numRuns: 1 },
    );
    const actions = ["mem2reg", ...picked.flat()];
    const options = { benchmark, actions, episodeLength: 4, graph: true };
    const { graph } = await explore({ ...options, workers: 3 });
    expect((await explore({ ...options, workers: 1 })).graph).toEqual(graph);

    const { bitcode } = await loadProgram({ benchmark });
    const plain = await native.call("explorePlainly", { actions, depth: 4, bitcode });
    expect(
      graph.nodes.map(({ cost }) => cost),
      actions.join(),
    ).toEqual(plain.costs);
    expect(graph.edges.map(({ source, action, target }) => [source, action, target])).toEqual(plain.edges);
  });
});
