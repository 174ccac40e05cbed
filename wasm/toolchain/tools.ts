// The pinned compilers and linters: one conda-forge environment per file of environments/.
import { rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cached, keyOfFiles } from "./cache.ts";
import { announce, checkout, findOnPath, run } from "./shell.ts";

export function environmentFile(name: string): string {
  return join(checkout, "wasm/toolchain/environments", `${name}.yml`);
}

/** Installs an environment if need be, and returns its prefix. */
export function installEnvironment(name: string): Promise<string> {
  const file = environmentFile(name);
  return cached(`${name}-${keyOfFiles([file])}`, async (prefix) => {
    // A shell that is set up for conda may have it only as a function, with the program's path in a variable.
    const conda = findOnPath("micromamba", "mamba", "conda") ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
    if (!conda) {
      throw new Error('micromamba is missing. Install it with: "$SHELL" <(curl -L micro.mamba.pm/install.sh)');
    }
    announce(`installing the ${name} tools`);
    rmSync(prefix, { recursive: true });
    await run(conda, ["env", "create", "--yes", "--quiet", "--prefix", prefix, "--file", file]);
  });
}

export interface Tools {
  /** The prefix of native LLVM 19, CMake, Ninja and the linters. */
  native: string;
  /** Emscripten's own folder, and its CMake toolchain file. */
  emscripten: string;
  toolchainFile: string;
  /** The variables that CMake needs. Emscripten's own Node and clang stay off the PATH. */
  env: NodeJS.ProcessEnv;
}

export async function installTools(): Promise<Tools> {
  const native = await installEnvironment("native");
  const emscriptenPrefix = await installEnvironment("emscripten");
  const binaryen = await installEnvironment("binaryen");
  const emscripten = join(emscriptenPrefix, "lib/emscripten-4.0.9");
  const toolchainFile = join(emscripten, "cmake/Modules/Platform/Emscripten.cmake");
  const env = {
    ...process.env,
    PATH: join(native, "bin") + delimiter + process.env.PATH,
    EM_BINARYEN_ROOT: binaryen,
    EMSDK_PYTHON: join(emscriptenPrefix, "bin/python3"),
    PHASEWALK_NATIVE: native,
    PHASEWALK_EMSCRIPTEN: toolchainFile,
  };
  return { native, emscripten, toolchainFile, env };
}
