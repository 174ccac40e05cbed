// Data sets. Only Csmith and one small package, cjson, are downloaded.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execute, loadProgram, make, openDataset, readLink } from "phasewalk";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../../wasm/toolchain/cache.ts";
import { fetchFromDebian } from "../../../web/engine/datasets/mirror.ts";
import { packageNamed } from "../../../web/engine/datasets/package-sources.ts";
import { cliPath, phasewalkJson } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";
import { siteFolder } from "../../support/site.ts";
import { sum } from "../../support/sum.ts";

const debian = await openDataset("debian-v1");
const small = debian.programs.filter((program) => program.package === "cjson");
const [{ uri, fingerprint }] = small;

/** With an empty cache, unless `env` names one. */
const settingsWith = (env: object) => ({ env: { ...process.env, PHASEWALK_CACHE: folderWith(), ...env } });
const runWith = (env: object, ...args: string[]) =>
  spawnSync(process.execPath, [cliPath, ...args], { ...settingsWith(env), encoding: "utf8", maxBuffer: 1 << 30 });

describe("debian-v1", () => {
  test("never changes", () => {
    expect(sha256(readFileSync(join(siteFolder, "engine/data/debian-v1.tsv")))).toBe(
      "870d7e34f8a019ef3e786d1230a620d355ead94056866a4da808204b4a4288c6",
    );
  });

  test("has over 2,000 different programs, split by package, and lists them with no download", () => {
    const offline = { PHASEWALK_DEBIAN_MIRROR: folderWith() };
    const list = (split) =>
      JSON.parse(runWith(offline, "list", "programs", `--dataset=debian-v1/${split}`, "--json").stdout);
    const splits = ["train", "validation", "test"].map((split) => list(split).programs);
    expect(splits.map((programs) => [...new Set(programs.map((program) => program.package))].join(" "))).toEqual([
      "lua5.4 expat cjson sqlite3 lz4 libzstd brotli xxhash libdeflate pcre2 libogg opus libsodium tinyxml2 libjsoncpp fmtlib",
      "jansson libvorbis snappy utf8proc",
      "zlib libpng1.6 cmark libwebp pugixml libuv1",
    ]);
    const all = splits.flat();
    expect(all.length).toBeGreaterThan(2000);
    for (const field of ["uri", "fingerprint"]) expect(new Set(all.map((row) => row[field])).size).toBe(all.length);
    expect(all.every(({ licence }) => licence)).toBe(true);
  });

  test("each program of a package has the code that the manifest lists, and clang's baseline", async () => {
    const env = await make("llvm-v0", { observationSpace: "Fingerprint" });
    for (const program of small) {
      expect(await env.reset({ benchmark: program.uri })).toBe(program.fingerprint);
      expect([env.benchmark, env.program.instructions]).toEqual([program.uri, program.instructions]);
    }
    const oz = await env.observe("IrInstructionCountOz");
    await env.step("clang<Oz>");
    expect(await env.observe("IrInstructionCount")).toBe(oz);
    expect(env.program.source).toContain("cJSON");
  });

  test("a state names its program and options, and another environment replays it", async () => {
    const env = await make("llvm-v0", { benchmark: uri, rewardSpace: "CodeSizeOz" });
    await env.reset();
    await env.step("sroa");
    const state = await env.state();
    expect(state.benchmark).toBe(`${uri}?minsize=1`);
    const judge = await make("llvm-v0", { rewardSpace: "CodeSizeOz" });
    expect(await judge.validate(state)).toMatchObject({ okay: true, reward_validated: true });
  });

  test("a link holds the program itself, since the page cannot fetch it", () => {
    const link = readLink(phasewalkJson("link", uri).fragment);
    expect([link.benchmark, fingerprint.startsWith(link.fingerprint)]).toEqual([undefined, true]);
  });

  test.each([
    [{ benchmark: "benchmark://debian-v1/zlib/nothing.c" }, "debian-v1 has no program 'zlib/nothing.c'"],
    [{ benchmark: "debian-v1/test" }, "is a data set, and not one program"],
    [{ benchmark: uri, target: "thumb" }, "takes no other target"],
    [{ benchmark: uri, D: "NDEBUG" }, "takes no other target or C flags"],
    [{ benchmark: "generator://csmith-v0/-1" }, "has a seed from 0"],
    [{ benchmark: "benchmark://cbench-v1/qsort" }, "no data set 'cbench-v1'"],
  ])("%j is refused", async (choice, message) => {
    await expect(loadProgram(choice)).rejects.toThrow(message);
  });
});

describe("without apt", () => {
  const archive = packageNamed("cjson");
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-mirror-"));
  const observe = ["run", uri, "--observe=Fingerprint", "--json"];
  beforeAll(() => fetchFromDebian(archive, folder));
  afterAll(() => rmSync(folder, { recursive: true }));

  test("a folder serves as the mirror, and afterwards the cache alone does", () => {
    const PHASEWALK_CACHE = folderWith();
    const first = runWith({ PHASEWALK_CACHE, PHASEWALK_DEBIAN_MIRROR: folder }, ...observe);
    expect(first.stderr).toContain(`downloading ${archive.file}`);
    expect(JSON.parse(first.stdout).observations.Fingerprint).toBe(fingerprint);
    const second = runWith({ PHASEWALK_CACHE, PHASEWALK_DEBIAN_MIRROR: folderWith() }, ...observe);
    expect([second.stdout, second.stderr]).toEqual([first.stdout, ""]);
  });

  test("processes that share a cache can fetch from a mirror's address at once", async () => {
    const server = createServer(({ url }, response) => {
      const isThere = url === `/debian/pool/main/c/cjson/${archive.file}`;
      response.writeHead(isThere ? 200 : 404).end(isThere ? readFileSync(join(folder, archive.file)) : "");
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const settings = settingsWith({ PHASEWALK_DEBIAN_MIRROR: `http://127.0.0.1:${server.address().port}/debian/` });
    const printed = await Promise.all(
      [1, 2].map(() => text(spawn(process.execPath, [cliPath, ...observe], settings).stdout)),
    );
    expect(printed.map((json) => JSON.parse(json).observations.Fingerprint)).toEqual([fingerprint, fingerprint]);
    expect(readdirSync(join(settings.env.PHASEWALK_CACHE, "datasets/debian-v1/sources"))).toEqual(["cjson"]);
  });

  test("what is missing or wrong is named, with what to do about it", () => {
    const failure = (env, ...args) => {
      const { status, stderr } = runWith(env, ...args);
      expect(status).toBe(1);
      return stderr;
    };
    const empty = folderWith();
    expect(failure({ PATH: empty }, ...observe)).toMatch(/apt-get is missing\. Set PHASEWALK_DEBIAN_MIRROR/);
    expect(failure({ PATH: empty, PHASEWALK_DEBIAN_MIRROR: folder }, ...observe)).toContain(
      "tar is missing. Install tar",
    );
    expect(failure({ PATH: empty }, "run", "generator://csmith-v0/1")).toContain(
      "Csmith is missing. Install Csmith 2.3.0",
    );
    expect(failure({ PHASEWALK_DEBIAN_MIRROR: folderWith({ [archive.file]: "cut" }) }, ...observe)).toContain(
      "SHA-256 differs",
    );
  });

  test("a source that was edited in the cache is not taken for the data set's", () => {
    const env = { PHASEWALK_CACHE: folderWith(), PHASEWALK_DEBIAN_MIRROR: folder };
    runWith(env, ...observe);
    const cached = join(env.PHASEWALK_CACHE, "datasets/debian-v1");
    rmSync(join(cached, "programs"), { recursive: true });
    writeFileSync(join(cached, "sources/cjson/cJSON.c"), "int other(void) { return 1; }");
    expect(runWith(env, ...observe).stderr).toContain("cjson/cJSON.c gave other code than debian-v1 lists");
  });
});

test("a seed gives one Csmith program, which runs", async () => {
  const env = await make("llvm-v0", { observationSpace: "Fingerprint" });
  const benchmark = "generator://csmith-v0/7";
  const first = await env.reset({ benchmark });
  expect(env.benchmark).toBe(benchmark);
  expect(await env.reset({ benchmark: "generator://csmith-v0/8" })).not.toBe(first);
  const { stdout } = runWith({}, "run", benchmark, "--observe=Fingerprint", "--json");
  expect(JSON.parse(stdout).observations.Fingerprint).toBe(first);
  expect((await execute({ benchmark })).stdout).toMatch(/^checksum = [0-9A-F]+$/m);
});

test("a folder's files are programs, with the headers that they include", async () => {
  const folder = folderWith({ "a #1.ll": sum.data, "b.c": '#include "b.h"', "b.h": "int b(void) { return 1; }" });
  const env = await make("llvm-v0", { observationSpace: "IrInstructionCount" });
  const counts = [];
  const dataset = await openDataset(folder);
  for (const benchmark of dataset) counts.push(await env.reset({ benchmark }));
  expect(counts).toEqual([19, 1]);
  const { programs } = phasewalkJson("list", "programs", `--dataset=${folder}`);
  expect(programs).toEqual(dataset.programs);
  expect(phasewalkJson("run", programs[0].uri, "--actions=mem2reg").steps[0].cost).toBe(10);
  await expect(openDataset(join(folder, "none"))).rejects.toThrow("Name a folder, or one of: debian-v1");
});

test.each(["debian-v1/test", "Generator://Csmith-v0/", "phasewalk-v1"])(
  "samples of %s grow from a seed",
  async (name) => {
    const dataset = await openDataset(name);
    const ten = dataset.sample(10);
    expect(new Set(ten).size).toBe(10);
    expect(dataset.sample(4)).toEqual(ten.slice(0, 4));
    expect(dataset.sample(10, { seed: 1 })).not.toEqual(ten);
    expect(
      phasewalkJson("list", "programs", `--dataset=${name}`, "--sample=10").programs.map((row) => row.uri),
    ).toEqual(ten);
    expect(() => dataset.sample(0)).toThrow("takes a whole number");
  },
);
