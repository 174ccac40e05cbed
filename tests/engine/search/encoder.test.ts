// The live-range encoder. The shipped one was trained on none of the bundled programs.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Decision,
  describeEncoder,
  encodeLiveRanges,
  evaluateEncoder,
  makeProblem,
  type Trace,
  traceDecisions,
  trainEncoder,
  type Vector,
} from "phasewalk";
import { beforeAll, describe, expect, test } from "vitest";
import { type Example, toBatch, Vocabulary } from "../../../web/engine/encoder/batch.ts";
import { seeded } from "../../../web/engine/encoder/random.ts";
import { maskToken, slotChannels } from "../../../web/engine/encoder/shape.ts";
import { siteFolder } from "../../support/site.ts";

const shipped = readFileSync(join(siteFolder, "engine/data/lr-encoder-1.safetensors"));
const traces: Trace[] = [];
let decisions: Decision[];

beforeAll(async () => {
  for (const benchmark of ["qsort", "hash-table", "sudoku", "dijkstra", "regex", "bytecode-vm", "sha", "word-count"]) {
    traces.push(await traceDecisions({ benchmark, problem: "regalloc", useDefs: true }));
  }
  decisions = traces[0].decisions;
});

const rowsOf = ({ features }: Decision, name: string) => features[`lr_use_def_${name}`] as Vector[];

/** The same decisions, with `opcodeAt` in every slot that is not padding. */
function withOpcodes(given: Decision[], opcodeAt: (writes: number) => number): Decision[] {
  return given.map((decision) => {
    const opcodes = rowsOf(decision, "opcode").map((row, position) =>
      row.map((opcode, slot) => opcode && opcodeAt(rowsOf(decision, "write")[position][slot])),
    );
    return { ...decision, features: { ...decision.features, lr_use_def_opcode: opcodes } };
  });
}

describe("the shipped encoder", () => {
  test("changes only with an entry in the changelog", () => {
    expect(createHash("sha256").update(shipped).digest("hex")).toBe(
      "df6c052b4a2aed14d3d1337145920a32dbb53201c255c57ee5c555587162f335",
    );
  });

  test("beats the majority class on action and mlm, on functions that it never saw", async () => {
    const { accuracy, majority, losses, decisions: scored } = await evaluateEncoder(traces);
    for (const metric of ["action", "mlm", "mlm_masked"]) {
      expect(accuracy[metric], metric).toBeGreaterThan(majority[metric]);
    }
    const kept = traces.flatMap(({ decisions: all }) => all.filter(({ key }, at) => key === all[at + 1]?.key));
    expect(scored).toBe(kept.length);
    expect(majority.action).toBe(kept.filter(({ action }) => action === 32).length / kept.length);
    const { state, action, next_state, next_action, mlm } = losses;
    expect(losses.total).toBeCloseTo(state + action + next_state + next_action + 10 * mlm);
  });

  test("encodes a position from its own instructions alone", async () => {
    const together = await encodeLiveRanges(decisions);
    expect(together.map((rows) => rows.map(({ length }) => length))).toEqual(decisions.map(() => Array(33).fill(16)));

    const { features } = decisions[3];
    const reversed = Object.entries(features).map(([name, rows]) => [
      name,
      Array.isArray(rows) ? rows.toReversed() : rows,
    ]);
    const [alone] = await encodeLiveRanges([{ features: Object.fromEntries(reversed) }]);
    for (const [position, row] of alone.toReversed().entries()) {
      expect([...row]).toEqual([...together[3][position]].map((value) => expect.closeTo(value, 4)));
    }
    const filled = rowsOf(decisions[3], "opcode").filter(([first]) => first !== 0);
    expect(new Set(together[3].map(String)).size).toBe(filled.length + 1);
  });

  test("takes a decision with no instructions, and no decisions", async () => {
    const [rows] = await encodeLiveRanges(withOpcodes(decisions.slice(0, 1), () => 0));
    const empty = rowsOf(decisions[0], "opcode").findIndex(([first]) => first === 0);
    expect(new Set(rows.map(String))).toEqual(new Set([String((await encodeLiveRanges(decisions))[0][empty])]));
    expect(await encodeLiveRanges([])).toEqual([]);
  });

  test("is the observation lr_encoding", async () => {
    const env = await makeProblem({ benchmark: "qsort", problem: "regalloc" });
    await env.step(decisions[0].action);
    expect(await env.observe("LR_encoding")).toEqual((await encodeLiveRanges([decisions[1]]))[0]);
    expect(await env.observe("lr_use_def_opcode")).toEqual(rowsOf(decisions[1], "opcode"));
    await env.finish();
    expect(await env.observe("lr_encoding")).toBeUndefined();
    const inlining = await makeProblem({ benchmark: "gcd", problem: "inlining" });
    await expect(inlining.observe("lr_encoding")).rejects.toThrow("lr_encoding");
  });
});

describe("masked opcodes do not reach the network", () => {
  test("its inputs are the same whatever lay under the mask", () => {
    const vocabulary = new Vocabulary([1, 2, 3, 4]);
    const opcodes = Int32Array.from({ length: 20_000 }, (_, slot) => 1 + (slot % 4));
    const batchOf = (all: Int32Array) => {
      const sequences = [{ opcodes: all, channels: new Float32Array(all.length * slotChannels) }];
      return toBatch([{ sequences } as Example], vocabulary, seeded(1));
    };
    const { inputs, selection } = batchOf(opcodes);
    const masked = new Set(selection.slots.filter((_, index) => selection.isMasked[index]));
    expect(selection.slots.length / opcodes.length).toBeCloseTo(0.2, 1);
    expect(masked.size / selection.slots.length).toBeCloseTo(0.8, 1);
    expect(new Set([...masked].map((slot) => inputs.tokens[slot]))).toEqual(new Set([vocabulary.rowOf(maskToken)]));

    const other = batchOf(opcodes.map((opcode, slot) => (masked.has(slot) ? 5 - opcode : opcode)));
    expect(other.inputs).toEqual(inputs);
    expect(other.selection.opcodes).not.toEqual(selection.opcodes);
  });

  test("training learns opcodes that follow from the flags, and cannot learn random ones", async () => {
    async function accuracyWith(opcodeAt: (writes: number) => number) {
      const [seen, unseen] = [traces.slice(0, 2), traces.slice(2, 6)].map((part) =>
        part.map((trace) => ({ decisions: withOpcodes(trace.decisions, opcodeAt) })),
      );
      const { model } = await trainEncoder(seen, { epochs: 8, batchSize: 6 });
      return (await evaluateEncoder(unseen, { model })).accuracy.mlm_masked;
    }
    const random = seeded(2);
    expect(await accuracyWith((writes) => 100 + writes)).toBeGreaterThan(0.98);
    expect(await accuracyWith(() => 100 + Math.floor(2 * random()))).toBeLessThan(0.58);
  });
});

describe("training", () => {
  test("lowers every head's loss, and a seed gives the same file", async () => {
    const train = (seed: number) => trainEncoder(traces.slice(0, 1), { epochs: 12, seed });
    const { model, history } = await train(1);
    for (const { name } of (await describeEncoder({ model })).heads) {
      expect(history.at(-1).losses[name], name).toBeLessThan(history[0].losses[name]);
    }
    expect(Buffer.compare((await train(1)).model, model)).toBe(0);
    expect(Buffer.compare((await train(2)).model, model)).not.toBe(0);
  });

  test("stops with the model so far", async () => {
    const stop = new AbortController();
    const { model } = await trainEncoder(traces.slice(0, 1), { signal: stop.signal, onProgress: () => stop.abort() });
    expect((await describeEncoder({ model })).history.map(({ epoch }) => epoch)).toEqual([1]);
  });
});

test("bad input is refused with its cause", async () => {
  const plain = await traceDecisions({ benchmark: "qsort", problem: "regalloc" });
  await expect(encodeLiveRanges(plain.decisions)).rejects.toThrow("useDefs: true");
  await expect(trainEncoder([{ decisions: decisions.slice(0, 1) }])).rejects.toThrow("two eviction decisions");
  await expect(trainEncoder([])).rejects.toThrow("two eviction decisions");
  await expect(trainEncoder(traces, { epochs: 0 })).rejects.toThrow("epochs must be");
  for (const model of [
    new Uint8Array(),
    shipped.subarray(0, 100),
    shipped.subarray(0, -4),
    Buffer.from("{}\n".repeat(9)),
  ]) {
    await expect(describeEncoder({ model })).rejects.toThrow("cut off or damaged");
  }
  const later = Buffer.from(shipped.toString("latin1").replace('"version":"1"', '"version":"2"'), "latin1");
  await expect(describeEncoder({ model: later })).rejects.toThrow("version 2");
});
