// Gives the page what it hands to an agent's sandbox, which can fetch nothing itself.
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import type { Plugin } from "vite";
import { filesUnder } from "../cli/io/files-under.ts";

const id = "virtual:sandbox";

/** A file of web/app, with all that it imports, as one classic script. */
export async function bundleScript(entry: string, options: BuildOptions = {}): Promise<string> {
  const entryPoints = [join(import.meta.dirname, "../app", entry)];
  const built = await build({ ...options, entryPoints, bundle: true, minify: true, target: "es2022", write: false });
  return built.outputFiles[0]?.text as string;
}

export function sandboxPlugin(site: string): Plugin {
  return {
    name: "sandbox",
    resolveId: (name) => (name === id ? `\0${id}` : undefined),
    async load(name) {
      if (name !== `\0${id}`) return undefined;
      const runtime = await bundleScript("agent/sandbox/runtime.ts");
      return `export const [runtime, engineFiles] = ${JSON.stringify([runtime, filesUnder(join(site, "engine"))])};`;
    },
  };
}
