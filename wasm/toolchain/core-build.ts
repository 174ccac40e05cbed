// Builds this project's C++, with everything that it needs.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { backEndsInLlvm, buildBackEnd, buildLlvm } from "./llvm-build.ts";
import { fetchLlvmSource } from "./llvm-source.ts";
import { exclusively } from "./lock.ts";
import { checkout, run } from "./shell.ts";
import { installTools } from "./tools.ts";

export type Preset = "native" | "sanitized" | "wasm";

/** Builds CMake targets, and returns the folder that they are in. For wasm, name the back ends that they link. */
export async function buildTargets(preset: Preset, targets: string[], backEnds = backEndsInLlvm): Promise<string> {
  const tools = await installTools();
  const llvm = preset === "wasm" ? await buildLlvm(tools) : "";
  const env = { ...tools.env, PHASEWALK_LLVM_WASM: llvm, PHASEWALK_LLVM_SOURCE: await fetchLlvmSource() };
  const folder = join(checkout, "build", preset);

  await exclusively(folder, async () => {
    // CMake keeps the compiler that it first saw, so other tools need a fresh configuration.
    const stamp = join(folder, "tools.txt");
    const toolPaths = [tools.native, tools.toolchainFile, llvm].join("\n");
    if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== toolPaths) {
      await run("cmake", ["--preset", preset, "--fresh", "--log-level=WARNING"], { env });
      writeFileSync(stamp, toolPaths);
    }
    for (const name of preset === "wasm" ? backEnds : []) {
      const link = join(folder, "back-ends", `${name}.a`);
      mkdirSync(join(folder, "back-ends"), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(await buildBackEnd(tools, name), link);
    }
    await run("ninja", ["-C", folder, "-j", String(availableParallelism()), ...targets], { env });
  });
  return folder;
}
