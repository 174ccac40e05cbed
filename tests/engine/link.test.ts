import fc from "fast-check";
import { deflateSync } from "fflate";
import { make, prepareLink, readLink, replayWarning, writeLink } from "phasewalk";
import { expect, test } from "vitest";
import { llvmVersion } from "../../wasm/toolchain/llvm-version.ts";
import { manifest } from "../../web/build/manifest.ts";

const ir = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";

test("a link to a bundled program reads as it is typed", () => {
  const fragment = "#v=1&program=dijkstra&passes=sroa,instcombine,simplifycfg";
  const link = { benchmark: "dijkstra", passes: "sroa,instcombine,simplifycfg" };
  expect(writeLink(link)).toBe(fragment);
  for (const text of [
    fragment,
    `https://example.org/a/?b=1${fragment}\r\n`,
    fragment.replace("v=1&program", "Program"),
  ]) {
    expect(readLink(text)).toMatchObject({ ...link, problems: [] });
  }
});

async function replay(fragment: string) {
  const link = readLink(fragment);
  const { benchmark, program, minsize } = link;
  const env = await make("llvm-v0", { benchmark, program, minsize, export: link.export });
  await env.reset();
  await env.multistep(link.passes);
  const fingerprint = await env.observe("Fingerprint");
  return { link, env, fingerprint, warning: replayWarning(link, fingerprint) };
}

const releasedIrLink =
  "#v=1&minsize=1&export=f&passes=globaldce,instsimplify&engine=0.1.0&fp=ee9e4e42&file=own.ll&data=S0lNy8xLVcg0NlJwSNMAUaoVmgrVXAoKqpUKtgqJKSlgOdUKHQUDoGBRagmEX8lVy4WsN10DogumwBAoDwA";

test("a link to IR from the release 0.1.0 gives the code that its maker saw", async () => {
  const { link, env, warning } = await replay(releasedIrLink);
  expect([link.fingerprint, warning]).toEqual(["ee9e4e42", undefined]);
  await env.undo();
  expect(replayWarning(link, await env.observe("Fingerprint"))).toContain("gives different code");
  expect((await replay(`${releasedIrLink}&reward=CodeSizeOz`)).warning).toMatch(/figures may differ.*other bytes/);
});

test("a link to C from the release 0.1.0 keeps its steps, and names the corrected front end", async () => {
  const { env, warning } = await replay(
    "#v=1&program=dijkstra&passes=sroa,instcombine,simplifycfg&engine=0.1.0&fp=9452de51",
  );
  expect(env.actions).toEqual(["sroa", "instcombine", "simplifycfg"]);
  expect(warning).toMatch(/different code.*Phasewalk 0.1.0 compiled C and C\+\+ with every loop marked/);
});

test("a link records the versions of the engine and of LLVM", async () => {
  const { link, fingerprint } = await replay("#program=gcd&passes=sroa");
  const made = readLink(writeLink({ ...link, fingerprint }));
  expect(made).toMatchObject({ engine: manifest.version, llvm: llvmVersion, extras: {} });
  expect(replayWarning(made, fingerprint)).toBeUndefined();
  expect(replayWarning(made, "0")).toContain("may have been edited");
  expect(replayWarning({ ...made, llvm: "20.1.0" }, "0")).toContain("had LLVM 20.1.0");
});

test("any name, bytes and passes come back unchanged, from characters that are safe in a URL", () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).filter((value) => value.trim() === value);
  const property = fc.property(text, fc.uint8Array({ maxLength: 9000, size: "max" }), text, (name, data, passes) => {
    const fragment = writeLink({ program: { name, data }, passes, minsize: true });
    expect(fragment).toMatch(/^#[\w%&=+,.*-]+$/);
    expect(readLink(fragment)).toMatchObject({ program: { name, data }, passes, minsize: true, problems: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a link that is cut off says so, and keeps its steps", () => {
  const fragment = writeLink({ program: { name: "a.ll", data: ir }, passes: "sroa" });
  for (let length = fragment.indexOf("&data"); length < fragment.length; length++) {
    expect(readLink(fragment.slice(0, length))).toMatchObject({
      passes: "sroa",
      problems: [expect.stringContaining("cut off")],
    });
  }
});

test("a link that was prepared in the background holds the same program", async () => {
  const program = { name: "a.ll", data: new TextEncoder().encode(ir.repeat(5000)) };
  await prepareLink({ program });
  expect(readLink(writeLink({ program, passes: "" }))).toMatchObject({ program, problems: [] });
});

test("a later version and an oversized program are refused by name", () => {
  expect(() => readLink("#v=2&program=gcd")).toThrow("This link is of version 2");
  const data = Buffer.from(deflateSync(new Uint8Array(40 << 20), { level: 1 })).toString("base64url");
  expect(readLink(`#v=1&file=a.ll&data=${data}`).problems).toEqual(["The link's program is over the limit of 32 MiB."]);
});

/** Sources that differ enough for their links to end in every way. */
const sources = Array.from({ length: 400 }, (_, seed) => {
  const lines = Array.from({ length: 12 }, (_, line) => `int f${line}(int x) { return x * ${(seed + line) ** 3}; }\n`);
  return { name: "a.c", data: new TextEncoder().encode(lines.join("")) };
});
/** What GitHub leaves out of a link at its end, and the dash that some chats do. */
const trimmed = (link: string) => link.replace(/[?!.,:*_~]+$|-$/, "");

test("no link ends in a mark that a chat would leave out", () => {
  const links = sources.map((program) => writeLink({ program, passes: "sroa" }));
  links.push(writeLink({ benchmark: "gcd", passes: "", stdin: "Hello." }));
  expect(links.filter((link) => trimmed(link) !== link)).toEqual([]);
  expect(readLink(links.at(-1))).toMatchObject({ stdin: "Hello.", extras: {} });
});

test("a link of release 0.1.0 that has lost its last _ or - opens whole", () => {
  const asReleased = (program) => writeLink({ program, passes: "sroa" }).replace(/&v=1$/, "");
  const exposed = sources.filter((program) => trimmed(asReleased(program)) !== asReleased(program));
  expect(exposed.length).toBeGreaterThan(5);
  for (const program of exposed)
    expect(readLink(trimmed(asReleased(program)))).toMatchObject({ program, problems: [] });
});

test("with a fingerprint to check it by, so does one whose file ends in a comment", () => {
  const asReleased = (program) => writeLink({ program, passes: "", fingerprint: "9452de51" }).replace(/&v=1$/, "");
  const program = sources
    .map(({ name, data }) => ({ name, data: Uint8Array.from([...data, ...Buffer.from("// the end")]) }))
    .find((file) => asReleased(file).endsWith("_"));
  expect(readLink(trimmed(asReleased(program)))).toMatchObject({ program, problems: [] });
});

test("a link that was cut in its last few bytes is not mended into another program", () => {
  for (const program of sources) {
    const link = writeLink({ program, passes: "" });
    for (let length = link.length - 40; length < link.length; length++) {
      const read = readLink(link.slice(0, length));
      if (read.problems.length === 0) expect(read.program).toEqual(program);
    }
  }
});

test.each([").", ".", ",", ")", "!?", '".', "%22", ">", "%3E.", "])", "**", "`", ".)", "));"])(
  "a link opens with %s stuck on",
  (marks) => {
    for (const link of [
      "#v=1&program=gcd",
      "#program=gcd&v=1",
      "#v=1&program=gcd&passes=sroa,gvn",
      "#v=1&program=gcd&passes=function(sroa,gvn)",
      "#v=1&program=gcd&passes=default%3COz%3E",
      "#v=1&program=gcd&passes=sroa&view=changes",
      writeLink({ benchmark: "gcd", passes: "sroa", fingerprint: "9452de51" }),
      writeLink({ program: sources[0], passes: "sroa" }),
    ]) {
      expect(readLink(link + marks)).toEqual(readLink(link));
    }
  },
);

test("a step keeps its own brackets, and a program's input its own full stop", () => {
  expect(readLink("#passes=function(loop(licm))).").passes).toBe("function(loop(licm))");
  expect(readLink("#passes=default%3COz%3E").passes).toBe("default<Oz>");
  expect(readLink("#program=gcd&stdin=Hello.").stdin).toBe("Hello.");
  expect(readLink("#program=gcd&stdin=Hello).").stdin).toBe("Hello");
});
