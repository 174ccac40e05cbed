// What data sets need of the machine: its files, its cache folder and its programs. So they work only in Node.
import { PhasewalkError } from "../base/errors.ts";
import { node } from "../base/platform.ts";
import { remember } from "../base/remember.ts";

/** @internal Its type would make every user of the package's types need Node's. */
export function system() {
  if (!node) throw new PhasewalkError("Data sets need Node. In a browser, only the bundled programs have names.");
  return {
    process: node,
    childProcess: node.getBuiltinModule("node:child_process"),
    crypto: node.getBuiltinModule("node:crypto"),
    fs: node.getBuiltinModule("node:fs"),
    os: node.getBuiltinModule("node:os"),
    path: node.getBuiltinModule("node:path"),
    url: node.getBuiltinModule("node:url"),
    util: node.getBuiltinModule("node:util"),
  };
}

/** Called with a few words on each download or compilation, as it begins. */
export type DatasetListener = (progress: { task: "downloading" | "compiling"; name: string }) => void;

const listeners = new Set<DatasetListener>();

/** Follows the making of data sets' programs, whenever that comes. Returns the function that stops following. */
export function watchDatasets(listener: DatasetListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const reportProgress: DatasetListener = (progress) => {
  for (const listener of listeners) listener(progress);
};

/** The folder that holds all that Phasewalk downloads or builds for this user. */
export function cacheRoot(): string {
  const { process, os, path } = system();
  const userCache =
    process.platform === "darwin"
      ? path.join(os.homedir(), "Library", "Caches")
      : process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  return path.resolve(process.env.PHASEWALK_CACHE || path.join(userCache, "phasewalk"));
}

const folders = new Map<string, Promise<string>>();

/**
 * Returns the cache's folder `name`, which `fill` makes if need be. It fills a folder of another name, which is then
 * renamed. So an interruption leaves nothing half made, and several processes can share the cache.
 */
export function cachedFolder(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const { fs, path } = system();
  const folder = path.join(cacheRoot(), "datasets", name);
  return remember(folders, folder, async () => {
    if (fs.existsSync(folder)) return folder;
    let draft: string;
    try {
      fs.mkdirSync(path.dirname(folder), { recursive: true });
      draft = fs.mkdtempSync(`${folder}.part-`);
    } catch (error) {
      const advice = "Set PHASEWALK_CACHE to a folder that you may write.";
      throw new PhasewalkError(`Cannot write the cache: ${(error as Error).message}. ${advice}`, "load");
    }
    try {
      await fill(draft);
      fs.chmodSync(draft, 0o755);
      fs.renameSync(draft, folder);
    } catch (error) {
      // Another process may have made it first.
      if (!fs.existsSync(folder)) throw error;
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
    return folder;
  });
}

/** Returns the program's standard output. If it is missing or fails, the error ends with `advice`. */
export async function runProgram(command: string, args: string[], advice: string, cwd?: string): Promise<string> {
  const { childProcess, util, path } = system();
  try {
    return (await util.promisify(childProcess.execFile)(command, args, { cwd })).stdout;
  } catch (error) {
    const { code, stderr = "" } = error as { code?: string; stderr?: string };
    const cause = code === "ENOENT" ? "is missing" : `failed: ${stderr.trim().split("\n")[0]}`;
    throw new PhasewalkError(`${path.basename(command)} ${cause}. ${advice}`.trim(), "load");
  }
}
