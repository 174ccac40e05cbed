// The files by which Make and CMake take in the flags, with no change to the project's own files.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { quoteWord } from "phasewalk";
import { writeInFolder } from "../io/output-files.ts";
import type { Unit } from "./database.ts";

export interface Flagged {
  unit: Unit;
  flags: string[];
}

const forMake = (text: string): string => text.replaceAll("$", "$$$$").replaceAll("#", "\\#");
const asTarget = (name: string): string => forMake(name).replace(/[ :%]/g, "\\$&");
const forCmake = (text: string): string => `"${text.replace(/["$;\\]/g, "\\$&")}"`;

function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

function makeInclude(files: Flagged[], path: string): string {
  const sections = groupedBy(files, ({ unit }) => unit.directory).flatMap(([directory, own]) => [
    "",
    `ifeq ($(CURDIR),$(realpath ${forMake(directory)}))`,
    ...own.flatMap(({ unit, flags }) => {
      const [target, variable] = [asTarget(unit.object), /\.[cim]$/.test(unit.source) ? "CFLAGS" : "CXXFLAGS"];
      const words = forMake(flags.map(quoteWord).join(" "));
      return [
        `${target}: private .EXTRA_PREREQS += ${asTarget(path)}`,
        ...(words ? [`${target}: private override ${variable} += ${words}`] : []),
      ];
    }),
    "endif",
  ]);
  const heading = [
    "# Written by `phasewalk tune`. Include it from a Makefile, or build with:",
    `#   MAKEFILES=${path} make`,
    "# GNU Make 4.3 and later rebuild an object when this file changes.",
  ];
  return `${[...heading, ...sections].join("\n")}\n`;
}

const cmakeHeading = `# Written by \`phasewalk tune\`. Include it from the top CMakeLists.txt, or configure with:
#   cmake -DCMAKE_PROJECT_INCLUDE=PATH_OF_THIS_FILE ...
include_guard(GLOBAL)

# A source's properties belong to one directory, so they are set in every directory.
function(phasewalk_add_flags directory source)
  set_property(SOURCE "\${source}" DIRECTORY "\${directory}" APPEND PROPERTY COMPILE_OPTIONS \${ARGN})
  get_property(children DIRECTORY "\${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    phasewalk_add_flags("\${child}" "\${source}" \${ARGN})
  endforeach()
endfunction()

function(phasewalk_add_all_flags)`;

function cmakeInclude(files: Flagged[]): string {
  const lines = groupedBy(files, ({ unit }) => unit.source).flatMap(([source, own]) => {
    const [{ flags }] = own as [Flagged];
    if (own.some((other) => other.flags.join() !== flags.join())) {
      return `  # CMake cannot give its several compilations different flags: ${JSON.stringify(source)}`;
    }
    const words = [source, ...flags].map(forCmake).join(" ");
    return flags.length > 0 ? `  phasewalk_add_flags("\${CMAKE_SOURCE_DIR}" ${words})` : [];
  });
  const last = `cmake_language(DEFER DIRECTORY "\${CMAKE_SOURCE_DIR}" CALL phasewalk_add_all_flags)`;
  return `${[cmakeHeading, ...lines, "endfunction()", last].join("\n")}\n`;
}

/** A file that would not change is left alone, since writing it makes the build compile everything again. */
export function writeIncludes(folder: string, files: Flagged[]): void {
  const texts = { "flags.mk": makeInclude(files, resolve(folder, "flags.mk")), "flags.cmake": cmakeInclude(files) };
  for (const [name, text] of Object.entries(texts)) {
    const path = join(folder, name);
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeInFolder(folder, name, text);
  }
}
