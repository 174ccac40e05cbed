// The formatters, linters and type checker. `npm run format` runs this file with --write.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { checkout, npmTool, run, runScript } from "../wasm/toolchain/shell.ts";
import { installEnvironment, installTools } from "../wasm/toolchain/tools.ts";

const listed = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard"], { cwd: checkout });
const files = listed.toString().split("\n");

/** clang-tidy needs no build, since it is given the flags here. */
async function tidy(native: string): Promise<void> {
  const { emscripten } = await installTools();
  const cxx = ["-std=c++20", "-fno-rtti", "-fno-exceptions", "-DNDEBUG", "-I.", `-isystem${native}/include`];
  const flagsOf = (file: string): string[] => {
    if (file.endsWith(".c")) return ["-std=c17"];
    if (file.startsWith("wasm/")) return [...cxx, `-idirafter${emscripten}/system/include`];
    return [...cxx, "-DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS"];
  };
  const queue = files.filter((file) => /\.(c|cpp)$/.test(file));
  const failed: string[] = [];
  const work = async (): Promise<void> => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const args = ["--quiet", file, "--", "-fno-caret-diagnostics", "-Wno-cpp", ...flagsOf(file)];
      await run(join(native, "bin/clang-tidy"), args).catch(() => failed.push(file));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new Error(`clang-tidy objects to ${failed.join(", ")}.`);
}

runScript(async () => {
  const write = process.argv.includes("--write");
  const native = await installEnvironment("native");
  const cFiles = files.filter((file) => /\.(c|cpp|h)$/.test(file));
  await run(join(native, "bin/clang-format"), [...(write ? ["-i"] : ["--dry-run", "--Werror"]), ...cFiles]);
  await run(npmTool("biome"), ["check", "--error-on-warnings", ...(write ? ["--write"] : [])]);
  await run(npmTool("tsc"), []);
  if (!write) await tidy(native);
});
