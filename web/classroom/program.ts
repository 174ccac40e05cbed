// An assignment's program, as JSON holds it: a bundled one or files, with options under their usual names.
import { strFromU8, strToU8 } from "fflate";
import {
  catalog,
  filesOf,
  findTarget,
  type ProgramChoice,
  type ProgramFile,
  type ProgramOptions,
  writeLink,
} from "phasewalk";
import * as v from "valibot";
import { hashOf } from "./documents.ts";

const text = v.optional(v.string());
const texts = v.optional(v.union([v.string(), v.array(v.string())]));
const number = v.optional(v.number());

const target = v.pipe(
  v.string(),
  v.check(
    (name) => findTarget(name) !== undefined,
    ({ input }) => `There is no target '${input}'.`,
  ),
);

const options = {
  target: v.optional(target),
  D: texts,
  I: texts,
  includeOnly: texts,
  std: text,
  cpu: text,
  features: texts,
  flags: texts,
  minsize: v.optional(v.boolean()),
  export: texts,
  args: texts,
  stdin: text,
  runTimeout: number,
  runtimeRuns: number,
  runtimeWarmups: number,
} satisfies Record<keyof ProgramOptions, v.GenericSchema>;

const benchmark = v.pipe(
  v.string(),
  v.trim(),
  v.toLowerCase(),
  v.check(
    (name) => catalog.benchmarks.some((row) => row.name === name),
    ({ input }) => `There is no bundled program '${input}'.`,
  ),
);

const file = v.union([
  v.strictObject({ name: v.string(), text: v.string() }),
  v.strictObject({ name: v.string(), base64: v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/)) }),
]);

export const programSchema = v.pipe(
  v.strictObject({ benchmark: v.optional(benchmark), files: v.optional(v.array(file)), ...options }),
  v.check(({ benchmark, files }) => !benchmark !== !files?.length, "A program has either a 'benchmark' or 'files'."),
);

export type StoredProgram = v.InferOutput<typeof programSchema>;

function storeFile({ name, data }: ProgramFile): v.InferOutput<typeof file> {
  if (typeof data === "string") return { name, text: data };
  try {
    return { name, text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data) };
  } catch {
    return { name, base64: btoa(strFromU8(data, true)) };
  }
}

export function storeProgram(choice: ProgramChoice): StoredProgram {
  const given = Object.entries(choice).filter(([name, value]) => name in options && value !== undefined);
  const code = choice.program ? { files: filesOf(choice.program).map(storeFile) } : { benchmark: choice.benchmark };
  return { ...code, ...Object.fromEntries(given) };
}

const choices = new WeakMap<StoredProgram, ProgramChoice>();

/**
 * Returns the same object each time for one stored program, since the engine remembers by identity whether a program
 * may run.
 */
export function choiceOf(stored: StoredProgram): ProgramChoice {
  const { files, D, flags, ...rest } = stored;
  const choice = choices.get(stored) ?? {
    ...rest,
    ...(D && { D: [D].flat() }),
    ...(flags && { flags: [flags].flat() }),
    ...(files && {
      program: files.map((file) => ({
        name: file.name,
        data: "text" in file ? strToU8(file.text) : strToU8(atob(file.base64), true),
      })),
    }),
  };
  choices.set(stored, choice);
  return choice;
}

/** Equal for choices that load the same program, however their options are spelt. */
export function identityOf({ program, benchmark, ...options }: ProgramChoice): string {
  const link = writeLink({ ...options, benchmark: benchmark?.toLowerCase(), passes: "" });
  const parameters = new URLSearchParams(link.slice(1));
  parameters.delete("v");
  parameters.sort();
  for (const { name, data } of filesOf(program)) parameters.append("file", `${hashOf(data)} ${name}`);
  return parameters.toString();
}

export const nameOfStored = ({ benchmark, files }: StoredProgram): string => benchmark ?? files?.[0]?.name ?? "";
