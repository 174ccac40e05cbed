// Reading compile_commands.json, which Bear and CMake write.
import { basename, dirname, resolve } from "node:path";
import { PhasewalkError } from "phasewalk";
import { parse } from "shell-quote";
import * as v from "valibot";
import { readInputText } from "../io/input-files.ts";

/** One compilation of one source file. */
export interface Unit {
  /** Absolute paths. */
  directory: string;
  source: string;
  /** The object file, as the command names it. That is also its name in a Makefile. */
  object: string;
  /** The compiler and its arguments, without those that say what to write. */
  command: string[];
}

const entriesSchema = v.array(
  v.pipe(
    v.object({
      directory: v.string(),
      file: v.string(),
      arguments: v.optional(v.array(v.string())),
      command: v.optional(v.string()),
    }),
    v.check((entry) => !!(entry.arguments?.length || entry.command?.trim()), "An entry has no command"),
  ),
);

const writesNextWord = /^(-o|-M[FTQJ]|--serialize-diagnostics)$/;
const writesFiles = /^(-c|-o.+|-M(M?D|P|[FTQJ].+)|-Wp,-M.*|--?save-temps.*|-gsplit-dwarf.*|-ftime-trace.*)$/;

function wordsOf(command: string): string[] {
  return parse(command, (name) => `$${name}`).flatMap((word) =>
    typeof word === "string" ? word : "pattern" in word ? word.pattern : [],
  );
}

export function readDatabase(path: string): Unit[] {
  const text = readInputText(path);
  let entries: v.InferOutput<typeof entriesSchema>;
  try {
    entries = v.parse(entriesSchema, JSON.parse(text.trimStart()));
  } catch (error) {
    throw new PhasewalkError(`${path} is not a compilation database: ${(error as Error).message}.`);
  }
  if (entries.length === 0) {
    throw new PhasewalkError(`${path} lists no file. Bear records only what is compiled, so clean the project first.`);
  }
  const units = entries.map((entry): Unit => {
    const words = entry.arguments ?? wordsOf(entry.command ?? "");
    const directory = resolve(dirname(path), entry.directory);
    const named = words.flatMap((word, at) => (word === "-o" ? words[at + 1] : /^-o(.+)/.exec(word)?.[1]) ?? []);
    return {
      directory,
      source: resolve(directory, entry.file),
      object: named.at(-1) ?? basename(entry.file).replace(/\.[^.]*$/, ".o"),
      command: words.filter(
        (word, at) =>
          !writesNextWord.test(word) && !writesNextWord.test(words[at - 1] ?? "") && !writesFiles.test(word),
      ),
    };
  });
  return [...new Map(units.map((unit) => [keyOf(unit), unit])).values()];
}

export const keyOf = ({ directory, object, source }: Unit): string => `${source} -> ${resolve(directory, object)}`;
