// An option that a script gives is either followed or refused.
import { loadProgram, make, size, stepThrough, traceDecisions, tracePasses } from "phasewalk";
import { expect, test } from "vitest";

test("options beside a loaded program win over its own", async () => {
  const program = await loadProgram({ benchmark: "gcd" });
  expect(await size({ program, target: "thumb" })).toEqual(await size({ benchmark: "gcd", target: "thumb" }));
  const options = { problem: "inlining", target: "x86-64" } as const;
  const [beside, named] = [{ program }, { benchmark: "gcd" }].map((code) => traceDecisions({ ...code, ...options }));
  expect((await beside).object).toEqual((await named).object);
});

test("minsize is true or false, so that a URI never claims it in vain", async () => {
  await expect(make("llvm-v0", { benchmark: "gcd", minsize: 1 as never })).rejects.toThrow("takes true or false");
});

test.each([tracePasses, stepThrough])("a call that takes its sequence as `before` refuses `actions`", async (call) => {
  const options = { benchmark: "gcd", actions: "sroa", step: "gvn" };
  await expect(call(options)).rejects.toThrow("Unknown option 'actions'.");
});
