// The files by which Make and CMake take in the flags, with no change to the project's own files.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { quoteWord } from "phasewalk";
import { writeInFolder } from "../io/output-files.ts";
import { closingMark, openingMark, type Unit } from "./database.ts";

export interface Flagged {
  unit: Unit;
  flags: string[];
}

const forMake = (text: string): string => text.replaceAll("$", "$$$$").replaceAll("#", "\\#");
const asTarget = (name: string): string => forMake(name).replace(/[ :%]/g, "\\$&");
const forCmake = (text: string): string => `"${text.replace(/["$;\\]/g, "\\$&")}"`;

const marked = (flags: string[]): string[] => (flags.length > 0 ? [openingMark, ...flags, closingMark] : []);

function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

/** Make splits MAKEFILES at spaces, and passes over a file that it does not find. */
function makeCommand(path: string): string {
  return /^[\w@+,./-]+$/.test(path)
    ? `MAKEFILES=${path} make`
    : `make --eval=${quoteWord(`include ${forMake(path).replaceAll(" ", "\\ ")}`)}`;
}

/** The folder in which CMake has configured the build that compiles this unit, if CMake has. */
function cmakeBuildOf(unit: Unit): string | undefined {
  if (!cmakeTargetOf(unit)) return undefined;
  for (let folder = unit.directory; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "CMakeCache.txt"))) return folder;
  }
  return undefined;
}

/** The shell command that builds with the flags. The Makefiles that CMake writes take no notice of `flags.mk`. */
export function commandToBuild(folder: string, units: Unit[]): string {
  const found = units.map(cmakeBuildOf).find(Boolean);
  if (!found) return makeCommand(resolve(folder, "flags.mk"));
  const [include, build] = [resolve(folder, "flags.cmake"), relative(".", found) || "."].map(quoteWord);
  return `cmake -DCMAKE_PROJECT_INCLUDE=${include} ${build} && cmake --build ${build}`;
}

function makeInclude(files: Flagged[], path: string): string {
  const sections = groupedBy(files, ({ unit }) => unit.directory).flatMap(([directory, own]) => [
    "",
    // In a variable, the name may hold spaces, commas and brackets.
    `phasewalk_directory := ${forMake(realpathSync(directory))}`,
    "ifeq ($(CURDIR),$(phasewalk_directory))",
    ...own.flatMap(({ unit, flags }) => {
      const [target, variable] = [asTarget(unit.object), /\.[cim]$/.test(unit.source) ? "CFLAGS" : "CXXFLAGS"];
      const words = forMake(marked(flags).map(quoteWord).join(" "));
      return [
        `${target}: private .EXTRA_PREREQS += ${asTarget(path)}`,
        ...(words ? [`${target}: private override ${variable} += ${words}`] : []),
      ];
    }),
    "endif",
  ]);
  const heading = [
    "# Written by `phasewalk tune`. Include it from a Makefile, or build with:",
    `#   ${makeCommand(path)}`,
    "# GNU Make 4.3 and later rebuild an object when this file changes.",
  ];
  return `${[...heading, ...sections].join("\n")}\n`;
}

const cmakeHeading = `# Written by \`phasewalk tune\`. Include it from the top CMakeLists.txt, or configure with:
#   cmake -DCMAKE_PROJECT_INCLUDE=PATH_OF_THIS_FILE ...
include_guard(GLOBAL)

# A source's properties belong to one directory, so they are set in every directory.
# An empty target stands for every target that compiles the source.
function(phasewalk_add_flags directory target source)
  set(flags "\${ARGN}")
  if(NOT "\${target}" STREQUAL "")
    set(flags "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,\${target}>:\${ARGN}>")
  endif()
  set_property(SOURCE "\${source}" DIRECTORY "\${directory}" APPEND PROPERTY COMPILE_OPTIONS "\${flags}")
  get_property(children DIRECTORY "\${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    phasewalk_add_flags("\${child}" "\${target}" "\${source}" \${ARGN})
  endforeach()
endfunction()

function(phasewalk_add_all_flags)`;

const cmakeTargetOf = ({ object }: Unit): string => /(?:^|\/)CMakeFiles\/([^/]+)\.dir\//.exec(object)?.[1] ?? "";

function cmakeInclude(files: Flagged[]): string {
  const lines = groupedBy(files, ({ unit }) => `${cmakeTargetOf(unit)}/${unit.source}`).flatMap(([, own]) => {
    const [{ unit, flags }] = own as [Flagged];
    if (own.some((other) => other.flags.join() !== flags.join())) {
      return `  # CMake cannot give its several compilations different flags: ${JSON.stringify(unit.source)}`;
    }
    const words = [cmakeTargetOf(unit), unit.source, ...marked(flags)].map(forCmake).join(" ");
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
