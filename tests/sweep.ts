// `npm run sweep`: the long checks on many programs. Name some to run only those: `npm run sweep -- csmith`.
import { readFileSync } from "node:fs";
import { loadProgram } from "phasewalk";
import { announce, runScript } from "../wasm/toolchain/shell.ts";
import { corpusFiles, csmithPrograms } from "../web/training/corpus.ts";
import { compareWithOpt, loadCsmith, validateSeed } from "./support/sweeps.ts";

/** Each gives its checks. A check gives what is wrong, if anything is. */
const sweeps: Record<string, () => Promise<(() => Promise<string | undefined>)[]>> = {
  async validate() {
    return Array.from({ length: 200 }, (_, index) => () => validateSeed(index + 1));
  },
  async csmith() {
    const { files, include } = await csmithPrograms(100);
    return files.map(
      (path, index) => async () => compareWithOpt(await loadCsmith(path, include, index + 1), index + 1),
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
};

runScript(async () => {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sweeps)) {
    if (!sweeps[name]) throw new Error(`There is no sweep '${name}'. Choose from: ${Object.keys(sweeps).join(", ")}.`);
    const checks = await sweeps[name]();
    let passed = 0;
    for (const [index, check] of checks.entries()) {
      const problem = await check().catch((error: Error) => error.message);
      if (problem) console.log(`${name} ${index + 1}: ${problem}`);
      else passed++;
      if (index % 20 === 19) announce(`${name}: ${index + 1} of ${checks.length}`);
    }
    console.log(`${name}: ${passed} of ${checks.length} passed`);
    if (passed < checks.length) process.exitCode = 1;
  }
});
