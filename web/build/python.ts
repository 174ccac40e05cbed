// The Python package, as one file to paste into a project, and as a wheel that holds the engine too.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { manifest } from "./manifest.ts";

const sources = join(checkout, "web/cli/python");

/** Each imports only from those before it. */
const modules = ["process", "observations", "datasets", "env", "vector", "__init__"];

export function joinPythonModules(): string {
  const texts = modules.map((name) => readFileSync(join(sources, `phasewalk_gym/${name}.py`), "utf8"));
  const heading = `# Phasewalk ${manifest.version} for Gymnasium: the modules of its package, joined into one file.\n`;
  return heading + texts.join("\n\n").replace(/^from \.\w+ import .*\n/gm, "");
}

/** Builds the wheel from the built engine, and returns its path in `folder`. */
export async function buildWheel(folder: string): Promise<string> {
  const stage = join(checkout, "build/wheel");
  rmSync(stage, { recursive: true, force: true });
  cpSync(sources, stage, { recursive: true });
  for (const name of ["LICENSE", "NOTICE"]) cpSync(join(checkout, name), join(stage, name));
  for (const name of ["package.json", "dist/cli.js", "dist/site/engine", "dist/site/notices.txt"]) {
    cpSync(join(checkout, name), join(stage, "phasewalk_gym/engine", name), { recursive: true });
  }
  writeFileSync(join(stage, "VERSION"), manifest.version);
  const python = join(await installEnvironment("python"), "bin/python");
  const flags = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", `--wheel-dir=${folder}`];
  await run(python, ["-m", "pip", "wheel", ...flags, stage]);
  rmSync(stage, { recursive: true });
  return join(folder, `phasewalk-${manifest.version}-py3-none-any.whl`);
}
