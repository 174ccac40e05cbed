// `npm run sweep`: the long checks on many programs. Name some to run only those, or a range of
// their checks: `npm run sweep -- csmith validate:7 packages:1-10`.
import { readFileSync } from "node:fs";
import { catalog, loadProgram } from "phasewalk";
import { buildTargets } from "../wasm/toolchain/core-build.ts";
import { announce, runScript } from "../wasm/toolchain/shell.ts";
import { corpusFiles, csmithPrograms } from "../web/training/corpus.ts";
import { withBrowser } from "./support/chromium.ts";
import { bundledCases, csmithCases, interpretAsNative, searchAndRun } from "./support/sweeps/checker.ts";
import { searchWhileKilling } from "./support/sweeps/killing.ts";
import { compareLineCopy } from "./support/sweeps/lines.ts";
import { mixOfSettings, settingsFor, trySettings } from "./support/sweeps/options.ts";
import { followRustRecipe } from "./support/sweeps/rustc.ts";
import { walkSanitized } from "./support/sweeps/sanitized.ts";
import { compareWithOpt, loadCsmith, validateSearch, validateSeed } from "./support/sweeps/sequences.ts";
import { compareWithLlvm, searchAndEmulate } from "./support/sweeps/targets.ts";
import { takeWalk } from "./support/walks/walk.ts";

/** Each gives its checks. A check gives what is wrong, if anything is. */
const sweeps: Record<string, () => Promise<(() => Promise<string | undefined>)[]>> = {
  async validate() {
    return Array.from({ length: 200 }, (_, index) => () => validateSeed(index + 1));
  },
  async searches() {
    return catalog.benchmarks.map((row) => () => validateSearch({ benchmark: row.name }));
  },
  async answers() {
    const cases = [...bundledCases({ isToBeLinked: true }), ...(await csmithCases(200))];
    return cases.map((each, turn) => () => searchAndRun(each, turn));
  },
  async interpreter() {
    await buildTargets("native", ["phasewalk-native"]);
    return [...bundledCases(), ...(await csmithCases(200))].map((each) => () => interpretAsNative(each));
  },
  async targets() {
    return catalog.targets.flatMap(({ name }) =>
      Array.from({ length: 100 }, (_, index) => () => compareWithLlvm(name, index + 1)),
    );
  },
  async emulated() {
    return Array.from({ length: 120 }, (_, turn) => () => searchAndEmulate(turn));
  },
  async options() {
    return catalog.targets.flatMap((row) =>
      settingsFor(row).map((setting, turn) => () => trySettings(row, [setting], turn)),
    );
  },
  async mixes() {
    return catalog.targets.flatMap((row) =>
      Array.from({ length: 20 }, (_, turn) => () => trySettings(row, mixOfSettings(row, turn), turn)),
    );
  },
  async lines() {
    return Array.from({ length: 100 * catalog.benchmarks.length }, (_, index) => async () => {
      const { problem, difference } = await compareLineCopy(index + 1);
      if (difference) console.log(difference);
      return problem;
    });
  },
  async rustc() {
    return [followRustRecipe];
  },
  async csmith() {
    const { files, include } = await csmithPrograms(100);
    return files.map(
      (path, index) => async () =>
        compareWithOpt(await loadCsmith(path, include, index % 2 ? "wasm32" : "x86-64"), index + 1),
    );
  },
  async packages() {
    const files = [...(await corpusFiles("training")), ...(await corpusFiles("held-out"))];
    return files
      .filter((file) => file.package !== "csmith" && file.package !== "benchmarks-small")
      .map(({ name, path }, index) => async () => {
        const program = await loadProgram({ program: { name: `${name}.bc`, data: readFileSync(path) } });
        return compareWithOpt(program, index + 1);
      });
  },
  async sanitizers() {
    await buildTargets("sanitized", ["phasewalk-native"]);
    return Array.from({ length: 100 }, (_, index) => () => walkSanitized(index + 1));
  },
  async walks() {
    const walk = (seed: number) => withBrowser((browser, site) => takeWalk(browser, site, seed));
    return Array.from({ length: 100 }, (_, index) => () => walk(index + 1).then(() => undefined));
  },
  async killing() {
    return [() => searchWhileKilling(600)];
  },
};

runScript(async () => {
  for (const word of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sweeps)) {
    const [name, from, to = from] = word.split(/[:-]/);
    if (!sweeps[name]) throw new Error(`There is no sweep '${name}'. Choose from: ${Object.keys(sweeps).join(", ")}.`);
    const first = Number(from ?? 1);
    const checks = (await sweeps[name]()).slice(first - 1, Number(to ?? Infinity));
    if (checks.length === 0) throw new Error(`'${word}' names no check.`);
    let passed = 0;
    for (const [index, check] of checks.entries()) {
      const problem = await check().catch((error: Error) => error.message);
      if (problem) console.log(`${name}:${first + index}: ${problem}`);
      else passed++;
      if (index % 20 === 19) announce(`${word}: ${index + 1} of ${checks.length}`);
    }
    console.log(`${word}: ${passed} of ${checks.length} passed`);
    if (passed < checks.length) process.exitCode = 1;
  }
});
