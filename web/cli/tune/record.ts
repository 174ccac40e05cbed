// What `tune` has found so far. It is written after each file, so that a later run goes on from there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PhasewalkError } from "phasewalk";
import * as v from "valibot";
import { readInputText } from "../io/input-files.ts";
import { writeInFolder } from "../io/output-files.ts";

const recordName = "tuned.json";
const version = 1;

const tunedSchema = v.object({
  /** A hash of the compiler, the command and the preprocessed code. */
  digest: v.string(),
  /** The limits of the search. */
  seconds: v.optional(v.number()),
  evaluations: v.optional(v.number()),
  compiler: v.string(),
  /** What the checker said of the search's answer. */
  check: v.string(),
  flags: v.array(v.string()),
  /** Bytes: as the project compiles it, with -Oz alone, and with the flags. */
  before: v.number(),
  atOz: v.number(),
  after: v.number(),
  /** The project's tests failed with the flags, so they are not used. */
  failsTest: v.optional(v.boolean()),
});
const recordSchema = v.object({ version: v.literal(version), files: v.record(v.string(), tunedSchema) });

export type Tuned = v.InferOutput<typeof tunedSchema>;

/** By `keyOf` of each unit. */
export function readRecord(folder: string): Map<string, Tuned> {
  const path = join(folder, recordName);
  if (!existsSync(path)) return new Map();
  try {
    return new Map(Object.entries(v.parse(recordSchema, JSON.parse(readInputText(path))).files));
  } catch {
    throw new PhasewalkError(`${path} is damaged or of a later version. Delete it, or choose another --output.`);
  }
}

export function writeRecord(folder: string, files: Map<string, Tuned>): void {
  writeInFolder(folder, recordName, `${JSON.stringify({ version, files: Object.fromEntries(files) }, null, 2)}\n`);
}
