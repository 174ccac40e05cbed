// The released Inst2vec model, and its trainer.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { make } from "phasewalk";
import { expect, test } from "vitest";
import { sha256 } from "../../../wasm/toolchain/cache.ts";
import { checkout } from "../../../wasm/toolchain/shell.ts";

const modelPath = join(checkout, "dist/site/engine/data/inst2vec-1.bin");

function trainer(...args: string[]): Buffer {
  return execFileSync(join(checkout, "build/native/inst2vec-trainer"), args, { stdio: "pipe" });
}

/** As docs/inst2vec.md describes the file. */
function readModel(file: Buffer) {
  const rowAt = (index: number) => 20 + 204 * index;
  const text = file.toString("utf8", rowAt(file.readUInt32LE(12)));
  return {
    vocabulary: text.trimEnd().split("\n"),
    embedding: (index: number) =>
      Float32Array.from(
        { length: 200 },
        (_, i) => file.readFloatLE(rowAt(index)) * file.readInt8(rowAt(index) + 4 + i),
      ),
  };
}

const file = readFileSync(modelPath);
const { vocabulary, embedding } = readModel(file);

test("the released model never changes, and is under 2 MB", () => {
  expect(sha256(file)).toBe("05e779c45a542cb452fc24b1d84194e9350c5035c1ce44312b2d8d02cd12d550");
  expect(file.length).toBeLessThan(2_000_000);
});

test("each statement gets its index and its row", async () => {
  const data = "define i32 @f(i32 %a) {\n%b = add i32 %a, 7\n%c = zext i32 %b to i77\nret i32 %b\n}";
  const env = await make("llvm-v0", { program: { name: "f.ll", data } });
  await env.reset();
  const [texts, indices, rows] = await env.observe([
    "Inst2vecPreprocessedText",
    "Inst2vecEmbeddingIndices",
    "Inst2vec",
  ]);
  const [add, rare, ret] = ["<%ID> = add i32 <%ID>, <INT>", "<%ID> = zext i32 <%ID> to i77", "ret i32 <%ID>"];
  expect((texts as string[]).slice(1)).toEqual([add, rare, ret]);
  expect([...(indices as Int32Array)].map((index) => vocabulary[index]).slice(1)).toEqual([add, "!UNK", ret]);
  expect(rows).toEqual([...(indices as Int32Array)].map(embedding));
  await env.close();
});

test("a failed step gives no text, and one unknown statement", async () => {
  const env = await make("llvm-v0", { benchmark: "gcd" });
  await env.reset();
  const observations = ["Inst2vecPreprocessedText", "Inst2vecEmbeddingIndices", "Inst2vec"];
  const { observation } = await env.step("trigger-crash-module", { observations });
  expect(observation).toEqual([[], Int32Array.of(0), [embedding(0)]]);
  await env.close();
});

test("near vectors belong to like statements far more often than random ones do", () => {
  const { trained, random } = JSON.parse(String(trainer("neighbours", modelPath)));
  expect(trained.opcode).toBeGreaterThan(3 * random.opcode);
  expect(trained.type).toBeGreaterThan(2 * random.type);
});

test("training learns from flow, and gives the same model twice", async () => {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-inst2vec-"));
  const env = await make("llvm-v0", { observationSpace: "Ir" });
  const sources: string[] = [];
  for (const benchmark of ["huffman", "json", "sha", "regex", "bytecode-vm", "matrix"]) {
    sources.push(join(folder, `${benchmark}.ll`));
    writeFileSync(join(folder, `${benchmark}.ll`), String(await env.reset({ benchmark })));
  }
  await env.close();

  const model = trainer("train", ...sources);
  expect(trainer("train", ...sources).equals(model)).toBe(true);
  writeFileSync(join(folder, "model.bin"), model);
  const { trained, random } = JSON.parse(String(trainer("neighbours", join(folder, "model.bin"))));
  expect(trained.type).toBeGreaterThan(random.type + 0.2);
  rmSync(folder, { recursive: true });
});
