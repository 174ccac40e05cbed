// csmith-v0: random C programs from Csmith. A seed gives the same program wherever Csmith has this version.
import { PhasewalkError } from "../base/errors.ts";
import { fetchFromDebian } from "./mirror.ts";
import { cachedFolder, runProgram, system } from "./system.ts";

export const csmithSet = "csmith-v0";
export const csmithSeeds = 2 ** 32;

const version = "2.3.0";
const advice = `Install Csmith ${version} with its headers, as by \`apt install csmith libcsmith-dev\`.`;
const debianFiles = [
  { file: "csmith_2.3.0-7_amd64.deb", sha256: "bb6adc7acae8719875ba44140791bba2d2d53bbdbb8c319d1edcdb65bc6e7003" },
  {
    file: "libcsmith-dev_2.3.0-7_amd64.deb",
    sha256: "dab2bd193a51c3738b8d68f211f42a36b69d2e6f0ac607d192ce43102287d0e7",
  },
];

interface Csmith {
  command: string;
  /** The folder of the headers that its programs include. */
  include: string;
}

function csmithIn(prefix: string): Csmith | undefined {
  const { fs, path } = system();
  const command = path.join(prefix, "bin/csmith");
  const include = ["csmith", `csmith-${version}`].map((name) => path.join(prefix, "include", name)).find(fs.existsSync);
  return include && fs.existsSync(command) ? { command, include } : undefined;
}

/** The one that is installed, or else Debian's, which is unpacked into the cache. */
async function findCsmith(): Promise<Csmith> {
  const { process, path } = system();
  const prefixes = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.dirname(folder));
  const installed = prefixes.map(csmithIn).find(Boolean);
  if (installed && (await runProgram(installed.command, ["--version"], advice)).includes(version)) return installed;
  if (process.platform !== "linux" || process.arch !== "x64") throw new PhasewalkError(advice, "load");
  const unpacked = await cachedFolder(`${csmithSet}/tool`, async (folder) => {
    for (const each of debianFiles) {
      const archive = await fetchFromDebian({ source: "csmith", ...each }, folder).catch(({ message }: Error) => {
        throw new PhasewalkError(`Csmith is missing. ${advice} ${message}`, "load");
      });
      await runProgram("dpkg-deb", ["--extract", archive, folder], advice);
    }
  });
  return csmithIn(path.join(unpacked, "usr")) as Csmith;
}

/** The C file of one seed, and the folder of the headers that it includes. The data set uses no `flags`. */
export async function csmithProgram(seed: number, flags: string[] = []): Promise<{ file: string; include: string }> {
  const { command, include } = await findCsmith();
  const name = `seed-${seed}.c`;
  const folder = await cachedFolder(`${csmithSet}/programs/${[seed, ...flags].join("")}`, async (folder) => {
    await runProgram(command, ["--seed", String(seed), ...flags, "--output", name], advice, folder);
  });
  return { file: system().path.join(folder, name), include };
}
