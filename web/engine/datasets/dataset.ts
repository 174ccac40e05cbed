// Data sets: named lists of programs, to iterate and to sample. Listing one downloads nothing.
import { PhasewalkError } from "../base/errors.ts";
import { checkCount, refuseUnknown } from "../base/option-checks.ts";
import { catalog } from "../protocol/catalog.ts";
import { bundledSet, uriOf } from "../source/benchmarks.ts";
import { csmithSeeds, csmithSet } from "./csmith.ts";
import { debianSet, readManifest } from "./debian.ts";
import { isFolder, programsIn } from "./disk.ts";
import { packageNamed } from "./package-sources.ts";
import { type Split, splits } from "./packages.ts";
import { csmithUri, debianUri } from "./resolve.ts";
import { system } from "./system.ts";

export interface DatasetProgram {
  /** It serves as the option `benchmark`. */
  uri: string;
  /** These are known for debian-v1. `fingerprint` is the observation Fingerprint before any step. */
  split?: Split;
  package?: string;
  licence?: string;
  instructions?: number;
  fingerprint?: string;
}

/** Iterating it gives its programs' URIs, in a fixed order. */
export interface Dataset extends Iterable<string> {
  name: string;
  size: number;
  /** It is absent for a generator, which has too many to list. */
  programs?: DatasetProgram[];
  /**
   * The URIs of `count` different programs, or of all if it has fewer. A seed always gives the same ones, and a larger
   * count only adds to them.
   */
  sample(count: number, options?: { seed?: number | undefined }): string[];
}

/** The most programs in one sample. */
const largestSample = 1_000_000;

export const datasetNames = [debianSet, ...splits.map((split) => `${debianSet}/${split}`), csmithSet, bundledSet];

const hashOf = (seed: number, item: string | number): string => system().crypto.hash("sha256", `${seed} ${item}`);

function checkSample(count: number, seed: number, unknown: object): void {
  refuseUnknown(unknown);
  checkCount("count", count ?? Number.NaN, 1, largestSample);
  checkCount("seed", seed);
}

/** `keyOf` gives what a sample is drawn by, which must not depend on the machine. */
function listed(name: string, programs: DatasetProgram[], keyOf = (uri: string): string => uri): Dataset {
  return {
    name,
    size: programs.length,
    programs,
    [Symbol.iterator]: () => programs.map(({ uri }) => uri).values(),
    sample(count, { seed = 0, ...unknown } = {}) {
      checkSample(count, seed, unknown);
      const ranked = programs.map(({ uri }) => ({ uri, rank: hashOf(seed, keyOf(uri)) }));
      ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1));
      return ranked.slice(0, count).map(({ uri }) => uri);
    },
  };
}

const csmith: Dataset = {
  name: csmithSet,
  size: csmithSeeds,
  *[Symbol.iterator]() {
    for (let seed = 0; seed < csmithSeeds; seed++) yield csmithUri(seed);
  },
  sample(count, { seed = 0, ...unknown } = {}) {
    checkSample(count, seed, unknown);
    const drawn = new Set<string>();
    for (let draw = 0; drawn.size < count; draw++) {
      drawn.add(csmithUri(Number.parseInt(hashOf(seed, draw).slice(0, 8), 16)));
    }
    return [...drawn];
  },
};

async function debian(name: string): Promise<Dataset> {
  const programs = [...(await readManifest())].map(([path, { package: source, instructions, fingerprint }]) => {
    const { split, licence } = packageNamed(source);
    return { uri: debianUri(path), split, package: source, licence, instructions, fingerprint };
  });
  return listed(
    name,
    programs.filter(({ split }) => name === debianSet || name === `${debianSet}/${split}`),
  );
}

/** The one spelling of a named data set, such as debian-v1/test for benchmark://Debian-v1/test/. */
export function findDatasetName(given: string): string | undefined {
  const name = given
    .trim()
    .toLowerCase()
    .replace(/^(benchmark|generator):\/\/|\/+$/g, "");
  return datasetNames.includes(name) ? name : undefined;
}

/** Takes one of `datasetNames`, or the path of a folder in which each file is a program. */
export async function openDataset(given: string): Promise<Dataset> {
  const name = findDatasetName(String(given));
  if (name === csmithSet) return csmith;
  if (name === bundledSet) {
    return listed(
      name,
      catalog.benchmarks.map((program) => ({ uri: uriOf({ benchmark: program.name }) })),
    );
  }
  if (name) return debian(name);
  if (!isFolder(String(given))) {
    throw new PhasewalkError(`There is no data set '${given}'. Name a folder, or one of: ${datasetNames.join(", ")}.`);
  }
  const { url, path } = system();
  const programs = programsIn(given).map((file) => ({ uri: url.pathToFileURL(file).href }));
  return listed(given, programs, (uri) => path.posix.basename(uri));
}
