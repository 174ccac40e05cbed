// Seeded fuzzing of what users hand in: links that hold programs, and sequences.
import fc from "fast-check";
import { deflateSync } from "fflate";
import { catalog, filesOf, PhasewalkError, parseSequence, readLink, writeLink } from "phasewalk";
import { expect, test } from "vitest";

/** Raise it for a longer run than CI's. */
const settings = { seed: 1, numRuns: Number(process.env.PHASEWALK_FUZZ_RUNS ?? 200) };

const text = fc.string({ unit: "grapheme", minLength: 1 });
const file = fc.record({ name: text.map((name) => `a${name}.c`), data: fc.uint8Array({ maxLength: 300 }) });
const link = fc.record({
  program: fc.array(file, { minLength: 1, maxLength: 3 }),
  passes: fc.constant("sroa,gvn"),
  D: fc.array(text, { minLength: 1 }),
  args: fc.array(fc.string(), { minLength: 1 }),
  stdin: text,
  runTimeout: fc.integer({ min: 1, max: 60 }),
  features: fc.constant("+simd128,-sign-ext"),
});

test("a link carries every file and option", () => {
  fc.assert(
    fc.property(link, (given) => {
      const read = readLink(writeLink(given));
      expect({ ...read, program: filesOf(read.program) }).toMatchObject({ ...given, problems: [], extras: {} });
    }),
    settings,
  );
});

test("a link that is cut within its files says so, and keeps the sequence and the start of each file", () => {
  fc.assert(
    fc.property(link, fc.nat(), (given, cut) => {
      const whole = writeLink(given).replace(/&v=1$/, "");
      const from = whole.indexOf("&data=");
      // The last character may hold only padding.
      const read = readLink(whole.slice(0, from + (cut % (whole.length - from - 1))));
      expect(read).toMatchObject({ passes: given.passes, problems: [expect.stringContaining("cut off")] });
      expect(read.program).toBeUndefined();
      for (const [index, { data }] of read.salvaged.entries()) {
        expect(data).toEqual(given.program[index].data.subarray(0, data.length));
      }
    }),
    settings,
  );
});

test("most of a long source survives a cut near its end", () => {
  const data = Array.from({ length: 500 }, (_, n) => `int f${n}(void) { return ${n ** 3}; }\n`).join("");
  const { salvaged } = readLink(writeLink({ program: { name: "a.c", data }, passes: "" }).slice(0, -100));
  expect(salvaged[0].data.length).toBeGreaterThan(0.9 * data.length);
});

test("no damage to a link throws, bar another version", () => {
  const damage = fc.array(
    fc.tuple(fc.nat(), fc.nat(8), fc.oneof(fc.string(), fc.constantFrom("&data=", "%", "&file"))),
  );
  fc.assert(
    fc.property(link, damage, (given, edits) => {
      let rest = writeLink(given).slice("#v=1&".length);
      for (const [at, length, put] of edits) {
        rest = rest.slice(0, at % (rest.length + 1)) + put + rest.slice((at % (rest.length + 1)) + length);
      }
      expect(readLink(`#${rest}&v=1`).problems.length).toBeLessThan(2);
    }),
    settings,
  );
});

test("the limit on a link is on all of its files together", () => {
  const data = Buffer.from(deflateSync(new Uint8Array(17 << 20))).toString("base64url");
  expect(readLink(`#v=1&file=a.c&data=${data}`).problems).toEqual([]);
  expect(readLink(`#v=1&passes=gvn&file=a.c&file=b.c&data=${data}&data=${data}`)).toMatchObject({
    passes: "gvn",
    problems: ["The link's program is over the limit of 32 MiB."],
  });
});

test("a pinned link with two files and options still reads", () => {
  const read = readLink("#v=1&D=N%3D7&std=c11&args=a+b&file=a.c&file=n.h&data=y8wrUUi0BgA&data=AwA");
  expect(read).toMatchObject({ D: ["N=7"], std: "c11", args: ["a b"], problems: [] });
  expect(read.program.map(({ name, data }) => [name, Buffer.from(data).toString()])).toEqual([
    ["a.c", "int a;"],
    ["n.h", ""],
  ]);
});

test("any text is a sequence that reads back the same, or is refused with a message", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...catalog.actions.map(({ name }) => name)),
    fc.constantFrom(
      ...",, \t\n()<>;'\"-=#\\\ufeff",
      "\r\n",
      "opt ",
      "-passes=",
      "-O2",
      "function(",
      "loop(",
      "default<Oz>",
    ),
    fc.constantFrom(
      ",",
      " ",
      "repeat<2>(",
      "invalidate<all>",
      "cgscc(",
      " a.ll",
      " -o ",
      "simplifycfg<",
      "gvn<no-pre>",
    ),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      const steps = await parseSequence(pieces.join("")).catch((error) => error);
      if (steps instanceof PhasewalkError)
        expect([steps.kind, /^Bad request/.test(steps.message)]).toEqual(["input", false]);
      else expect(await parseSequence(steps)).toEqual(steps);
    }),
    settings,
  );
});
