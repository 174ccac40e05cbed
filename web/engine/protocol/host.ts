// What observations need of the machine, which the core cannot reach: its processor and its files.
import { PhasewalkError } from "../base/errors.ts";
import { coreCount, node, readData } from "../base/platform.ts";
import type { Value } from "./documents.ts";

const processors = "/sys/devices/system/cpu";
const cacheSuffixes: Record<string, string> = { Data: "d", Instruction: "i" };

/** Only Linux tells. Each processor lists its caches, and which processors share each. */
function describeCaches(process: NodeJS.Process): Record<string, number> {
  const { existsSync, readdirSync, readFileSync } = process.getBuiltinModule("node:fs");
  const list = (folder: string, pattern: RegExp): string[] =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => pattern.test(name))
      .map((name) => `${folder}/${name}`);
  const read = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8").trim() : "");

  const caches: Record<string, number> = {};
  const seen = new Set<string>();
  for (const folder of list(processors, /^cpu\d+$/).flatMap((cpu) => list(`${cpu}/cache`, /^index\d+$/))) {
    const name = `l${read(`${folder}/level`)}${cacheSuffixes[read(`${folder}/type`)] ?? ""}_cache`;
    const identity = `${name} ${read(`${folder}/shared_cpu_map`)}`;
    if (seen.has(identity)) continue;
    seen.add(identity);
    caches[`${name}_count`] = (caches[`${name}_count`] ?? 0) + 1;
    caches[`${name}_size`] ??= Number.parseInt(read(`${folder}/size`), 10) * 1024 || -1;
  }
  return caches;
}

/** core/observations/cpu_info.h fills in what is left out. */
function describeCpu(): object {
  if (!node) return { cores_count: coreCount };
  const cpus = node.getBuiltinModule("node:os").cpus();
  return { name: cpus[0]?.model, cores_count: cpus.length || coreCount, ...describeCaches(node) };
}

/** The data that the core asks for by name. */
export async function readAsset(name: string): Promise<Uint8Array | string> {
  return name === "cpu-info" ? JSON.stringify(describeCpu()) : readData(name);
}

/** Returns the path of a new temporary file. */
function writeBitcodeFile(bitcode: Uint8Array): string {
  if (!node) throw new PhasewalkError("BitcodeFile needs Node, since a browser has no files. Observe Bitcode instead.");
  const folder = node.getBuiltinModule("node:os").tmpdir();
  const path = node.getBuiltinModule("node:path").join(folder, `phasewalk-${crypto.randomUUID()}.bc`);
  try {
    node.getBuiltinModule("node:fs").writeFileSync(path, bitcode, { flag: "wx", mode: 0o600 });
  } catch (cause) {
    throw new PhasewalkError(`Could not write BitcodeFile: ${(cause as Error).message}.`);
  }
  return path;
}

/** The core has no files, so it gives BitcodeFile as `{ $file: bytes }`. This puts the path of a real file in its place. */
export function withFilesWritten(observations: Value[]): Value[] {
  return observations.map((value) =>
    typeof value === "object" && "$file" in value && value.$file instanceof Uint8Array
      ? writeBitcodeFile(value.$file)
      : value,
  );
}
