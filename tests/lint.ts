// The formatters, linters and type checker. `npm run format` runs this file with --write.
// `--tidy FOLDER...` runs clang-tidy alone, on those folders.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fetchLlvmSource } from "../wasm/toolchain/llvm-source.ts";
import { checkout, npmTool, run, runScript } from "../wasm/toolchain/shell.ts";
import { installEnvironment, installTools } from "../wasm/toolchain/tools.ts";
import { messageTypesPath } from "../web/build/message-types.ts";
import { linkModules, listBackEnds } from "../web/build/modules.ts";
import { checkLayers } from "./layers.ts";

const listed = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard"], { cwd: checkout });
const files = listed
  .toString()
  .split("\n")
  .filter((file) => file && existsSync(join(checkout, file)));

/**
 * clang-tidy spends nearly all its time on LLVM's headers, so it reads each folder of C++ as one unit.
 * A folder of the core is read together with its subfolders.
 * The bundled programs and those that tests compile are whole in themselves, and are read alone.
 */
function tidyUnits(): Map<string, string[]> {
  const units = new Map<string, string[]>();
  for (const file of files.filter((name) => /\.(c|cpp)$/.test(name))) {
    const unit = /^(benchmarks-small|tests\/support)\//.test(file)
      ? file
      : (/^core\/\w+/.exec(file)?.[0] ?? dirname(file));
    units.set(unit, [...(units.get(unit) ?? []), file]);
  }
  return units;
}

/** clang-tidy is given its flags here. Of the build it needs only Emscripten's headers. */
async function tidy(native: string, prefixes: string[]): Promise<void> {
  const { emscripten } = await installTools();
  const cxx = [
    "-std=c++20",
    "-fno-rtti",
    "-fno-exceptions",
    "-DNDEBUG",
    "-I.",
    "-DPHASEWALK_BACK_ENDS=",
    `-isystem${native}/include`,
  ];
  cxx.push(`-isystem${await fetchLlvmSource()}/lib`);
  const sysroot = join(emscripten, "cache/sysroot");
  const forWasm = ["--target=wasm32-unknown-emscripten", `--sysroot=${sysroot}`, `-isystem${sysroot}/include/compat`];
  forWasm.push("-DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0");
  const flagsOf = (unit: string): string[] => {
    if (unit.endsWith(".c")) return ["-std=c17"];
    if (unit.startsWith("tests/support/")) return ["-std=c++20", "-w"];
    if (unit === "wasm") return [...cxx, ...forWasm];
    return [...cxx, "-DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS"];
  };
  const queue = [...tidyUnits()].filter(([unit]) => prefixes.some((prefix) => unit.startsWith(prefix)));
  const failed: string[] = [];
  const work = async (): Promise<void> => {
    for (let next = queue.pop(); next; next = queue.pop()) {
      const [unit, sources] = next;
      const included = sources.slice(1).flatMap((source) => ["-include", source]);
      const flags = ["-fno-caret-diagnostics", "-Wno-cpp", ...flagsOf(unit), ...included];
      const args = ["--quiet", ...sources.slice(0, 1), "--", ...flags];
      await run(join(native, "bin/clang-tidy"), args).catch(() => failed.push(unit));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new Error(`clang-tidy objects to ${failed.join(", ")}.`);
}

runScript(async () => {
  const write = process.argv.includes("--write");
  const native = await installEnvironment("native");
  if (process.argv[2] === "--tidy") return tidy(native, process.argv.slice(3));
  const cFiles = files.filter((file) => /\.(c|cpp|h)$/.test(file));
  await run(join(native, "bin/clang-format"), [...(write ? ["-i"] : ["--dry-run", "--Werror"]), ...cFiles]);
  await run(npmTool("biome"), ["check", "--error-on-warnings", ...(write ? ["--write"] : [])]);
  if (!existsSync(messageTypesPath)) await linkModules(listBackEnds());
  await run(npmTool("tsc"), []);
  checkLayers(files);
  if (write) return;
  const linters = join(await installEnvironment("actionlint"), "bin");
  await run(join(linters, "actionlint"), [`-shellcheck=${join(linters, "shellcheck")}`]);
  await tidy(native, [""]);
});
