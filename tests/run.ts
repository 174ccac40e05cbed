// `npm test`. Name suites to run only those: `npm test -- native engine`.
import { join } from "node:path";
import { buildTargets } from "../wasm/toolchain/core-build.ts";
import { announce, npmTool, run, runScript } from "../wasm/toolchain/shell.ts";
import { installEnvironment } from "../wasm/toolchain/tools.ts";
import { checkPython } from "./python/check.ts";
import { installChromium } from "./support/chromium.ts";

const vitest = (folder: string) => run(npmTool("vitest"), ["run", "--config", `tests/${folder}/vitest.config.ts`]);

const suites: Record<string, () => Promise<void>> = {
  async native() {
    const programs = ["core-tests", "pass-api-calls"];
    const folder = await buildTargets("native", programs);
    for (const program of programs) await run(join(folder, program), []);
  },
  async wasm() {
    await run(process.execPath, [join(await buildTargets("wasm", ["core-tests"]), "core-tests.cjs")]);
  },
  async engine() {
    await buildTargets("native", ["phasewalk-native", "inst2vec-trainer"]);
    await vitest("engine");
  },
  async browser() {
    await installChromium();
    await run(npmTool("playwright"), ["test", "--config", "tests/browser/playwright.config.ts"]);
  },
  python: checkPython,
  package: () => vitest("package"),
  lint: () => run(npmTool("tsx"), ["tests/lint.ts"]),
};

runScript(async () => {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
  const unknown = chosen.find((name) => !suites[name]);
  if (unknown) throw new Error(`There is no suite '${unknown}'. Choose from: ${Object.keys(suites).join(", ")}.`);
  const failed: string[] = [];
  const runInTurn = async (isTaken: (name: string) => boolean): Promise<void> => {
    for (const name of chosen.filter(isTaken)) {
      announce(`testing: ${name}`);
      await suites[name]().catch((error: Error) => {
        announce(error.message);
        failed.push(name);
      });
    }
  };
  // Two installs at once spoil micromamba's cache, so this one is not left to the test that needs it.
  if (chosen.includes("browser") && !process.env.PHASEWALK_FIREFOX) await installEnvironment("firefox");
  // The browser's suite is the longest, and keeps only one core busy. Packing may build the site again, so it waits.
  await Promise.all([
    runInTurn((name) => name === "browser"),
    runInTurn((name) => name !== "browser" && name !== "package"),
  ]);
  await runInTurn((name) => name === "package");
  console.log(`suites: ${chosen.length - failed.length} passed, ${failed.length} failed`);
  if (failed.length > 0) throw new Error(`These suites failed: ${failed.join(", ")}.`);
});
