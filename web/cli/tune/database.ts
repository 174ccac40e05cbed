// Reading compile_commands.json, which Bear and CMake write.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { commonFolder, isFolder, PhasewalkError } from "phasewalk";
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
  /** The compiler and its arguments, without those that say what to write, and without those of our includes. */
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

/**
 * The includes put their flags between these two, which do nothing. A build that has taken the flags in writes them into
 * its next database, and there they must not pass for the project's own.
 */
export const [openingMark, closingMark] = ["-UPHASEWALK_BEGIN", "-UPHASEWALK_END"];

/** The word after one of these is its value, even if it looks like an option, as `-mllvm -outliner-…` does. */
const takesValue = /^(-o|-M[FTQJ]|--serialize-diagnostics|-mllvm|-X(clang|assembler|preprocessor|linker))$/;
const writesFiles =
  /^(-c|-o.*|-M(M?D|P|[FTQJ].*)|-Wp,-M.*|--serialize-diagnostics|--?save-temps.*|-gsplit-dwarf.*|-ftime-trace.*)$/;

/** Each option with its value, and each other word alone. What the includes added is left out. */
function argumentsOf(words: string[]): [string, ...string[]][] {
  const found: [string, ...string[]][] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === openingMark) rest.splice(0, rest.indexOf(closingMark) + 1);
    else found.push([word, ...rest.splice(0, takesValue.test(word) ? 1 : 0)]);
  }
  return found;
}

function wordsOf(command: string): string[] {
  return parse(command, (name) => `$${name}`).flatMap((word) =>
    typeof word === "string" ? word : "pattern" in word ? word.pattern : [],
  );
}

/** Takes the file, or the build folder that holds it. */
export function readDatabase(given: string): Unit[] {
  const path = isFolder(given) ? join(given, "compile_commands.json") : given;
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
  const units = entries.flatMap((entry): Unit[] => {
    const words = entry.arguments ?? wordsOf(entry.command ?? "");
    // Bear also records the processes that clang starts for itself.
    if (words[1]?.startsWith("-cc1")) return [];
    const given = argumentsOf(words);
    const directory = resolve(dirname(path), entry.directory);
    const [option, value] = given.findLast(([word]) => word.startsWith("-o")) ?? [];
    return [
      {
        directory,
        source: resolve(directory, entry.file),
        object: value ?? option?.slice(2) ?? basename(entry.file).replace(/\.[^.]*$/, ".o"),
        command: given.filter(([word]) => !writesFiles.test(word)).flat(),
      },
    ];
  });
  return [...new Map(units.map((unit) => [keyOf(unit), unit])).values()];
}

/** The build and the user may reach one file through different symbolic links. */
const realPathOf = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

/** The units whose sources are among the files and folders, or all if none is given. */
export function unitsUnder(paths: string[], units: Unit[]): Set<Unit> {
  const chosen = paths.flatMap((path) => {
    const holds = (source: string): boolean =>
      [resolve, realPathOf].some((spell) => commonFolder([spell(path), spell(source)]) === spell(path));
    const found = units.filter(({ source }) => holds(source));
    if (found.length === 0) throw new PhasewalkError(`The compilation database has no source at ${path}.`);
    return found;
  });
  return new Set(paths.length > 0 ? chosen : units);
}

export const objectPathOf = ({ directory, object }: Unit): string => resolve(directory, object);

export const keyOf = (unit: Unit): string => `${unit.source} -> ${objectPathOf(unit)}`;
