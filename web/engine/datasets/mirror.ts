// Fetching a file of Debian's archive, whose hash is known. It comes from the mirror or the folder that the user names,
// or else from the mirrors that apt uses.
import { PhasewalkError } from "../base/errors.ts";
import { reportProgress, runProgram, system } from "./system.ts";

export interface DebianFile {
  /** The name of its source package. */
  source: string;
  file: string;
  sha256: string;
}

const setting = "PHASEWALK_DEBIAN_MIRROR";

/** Such as pool/main/libp/libpng1.6/libpng1.6_1.6.39.orig.tar.gz. */
function poolPathOf({ source, file }: DebianFile): string {
  return `pool/main/${source.slice(0, source.startsWith("lib") ? 4 : 1)}/${source}/${file}`;
}

const within = (mirror: string, wanted: DebianFile): string =>
  `${mirror.replace(/\/*$/, "")}/${poolPathOf(wanted).replaceAll("+", "%2B")}`;

async function copyFromNamed(place: string, wanted: DebianFile, destination: string): Promise<void> {
  const { fs, path } = system();
  if (/^https?:/i.test(place)) {
    const response = await fetch(within(place, wanted));
    if (!response.ok) throw new Error(`the mirror answered ${response.status}`);
    return fs.writeFileSync(destination, new Uint8Array(await response.arrayBuffer()));
  }
  const found = [wanted.file, poolPathOf(wanted)].map((name) => path.join(place, name)).find(fs.existsSync);
  if (!found) throw new Error(`it is not in ${place}`);
  fs.copyFileSync(found, destination);
}

/** apt's own downloader knows the machine's proxies and passwords, and needs no privileges. */
async function copyWithApt(wanted: DebianFile, destination: string): Promise<void> {
  const listed = await runProgram("apt-get", ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"], "");
  for (const mirror of new Set(listed.match(/\S+/g))) {
    const args = ["download-file", within(mirror, wanted), destination];
    if (await runProgram("/usr/lib/apt/apt-helper", args, "").then(Boolean, () => false)) return;
  }
  throw new Error("none of apt's mirrors gave it");
}

/** Puts the file in `folder`, and returns its path. */
export async function fetchFromDebian(wanted: DebianFile, folder: string): Promise<string> {
  const { process, crypto, fs, path } = system();
  const destination = path.join(folder, wanted.file);
  const place = process.env[setting]?.trim();
  reportProgress({ task: "downloading", name: wanted.file });
  try {
    await (place ? copyFromNamed(place, wanted, destination) : copyWithApt(wanted, destination));
    if (crypto.hash("sha256", fs.readFileSync(destination)) !== wanted.sha256) throw new Error("its SHA-256 differs");
    return destination;
  } catch (error) {
    const { message, cause } = error as Error;
    throw new PhasewalkError(
      `Could not fetch ${wanted.file}: ${((cause as Error | undefined)?.message ?? message).replace(/\.$/, "")}. ` +
        `Set ${setting} to the address of a Debian mirror that has ${poolPathOf(wanted)}, or to a folder that holds the file.`,
      "load",
    );
  }
}
