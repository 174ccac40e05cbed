// The files of a user's own program.
import { strFromU8 } from "fflate";
import { PhasewalkError } from "../base/errors.ts";
import { catalog } from "../protocol/catalog.ts";
import { isPreprocessed, languageOf } from "./clang-command.ts";
import { adviceOnLanguage } from "./other-languages.ts";

export interface ProgramFile {
  /** A file name, which may have folders. Its extension tells C, C++ and headers from IR. */
  name: string;
  data: string | Uint8Array;
}

export type ProgramFiles = ProgramFile | ProgramFile[];

export const mostFiles = 2000;

export function filesOf(program: ProgramFiles | undefined): ProgramFile[] {
  return [program ?? []].flat();
}

/** IR as text or bitcode, or an object file, which may hold bitcode. */
export function isModule(name: string): boolean {
  return /\.(ll|bc)$/i.test(name) || isObject(name);
}

/** Whether a file's name shows it to be C, C++ or a module, and no header. */
export function isProgramFile(name: string): boolean {
  return languageOf(name) !== undefined || isModule(name);
}

function isObject(name: string): boolean {
  return /\.(o|obj)$/i.test(name);
}

/** The step that runs the file, if it is a user's pass: `pass<dce>` for `passes/dce.pass.js`. */
export function stepOfPassFile(name: string): string | undefined {
  const [, stem] = /([^\\/]+)\.pass\.js$/i.exec(name) ?? [];
  return stem && `pass<${stem}>`;
}

export const isPassFile = ({ name }: Pick<ProgramFile, "name">): boolean => stepOfPassFile(name) !== undefined;

/** Whether it is compiled or read as IR. Any other file is a pass, or is there to be included. */
export function isUnit(file: ProgramFile, files: ProgramFile[]): boolean {
  const { name } = file;
  if (isPassFile(file)) return false;
  if (files.every((other) => other === file || isPassFile(other))) return !isHeader(name);
  // A folder's files may come with the objects that were built from them, and some projects name their tables .i.
  if (isObject(name)) return latin1Of(file).includes(bitcodeSignature);
  if (isPreprocessed(name)) return !files.some((other) => includedNames(other).has(lastPart(name)));
  return isProgramFile(name);
}

const bitcodeSignature = "BC\xC0\xDE";

function latin1Of({ data }: ProgramFile): string {
  return typeof data === "string" ? data : strFromU8(data, true);
}

const lastPart = (path: string): string | undefined => path.split(/[\\/]/).at(-1);

/** Without their folders. */
function includedNames(file: ProgramFile): Set<string | undefined> {
  const directives = latin1Of(file).matchAll(/#[ \t]*include[ \t]*["<]([^">\n]+)/g);
  return new Set([...directives].map(([, path = ""]) => lastPart(path)));
}

/** The sources that another file names in an #include, whether or not a condition hides the line. */
export function includedSources(files: ProgramFile[]): string[] {
  const included = new Map(files.map((file) => [file, includedNames(file)]));
  const isIncluded = (file: ProgramFile): boolean =>
    files.some((other) => other !== file && included.get(other)?.has(lastPart(file.name)));
  return files.filter((file) => languageOf(file.name) && isIncluded(file)).map(({ name }) => name);
}

function isHeader(name: string): boolean {
  return /\.(h|hh|hpp|hxx)$/i.test(name);
}

/** For a file that is no unit, but was hardly meant to be included. */
export function whyLeftOut(name: string): string | undefined {
  if (isPassFile({ name })) return undefined;
  if (/\.m?js$/i.test(name))
    return `${name} is JavaScript. To make it a pass, name it ${name.replace(/\.m?js$/i, ".pass.js")}.`;
  if (!isObject(name)) return adviceOnLanguage(name);
  return `${name} is machine code with no bitcode in it. Give its source, or compile that with -fembed-bitcode.`;
}

/** The name of the first file that is not a header. */
export function nameOfProgram(program: ProgramFiles | undefined): string {
  const files = filesOf(program);
  return (files.find((file) => isUnit(file, files)) ?? files[0])?.name ?? "";
}

/** With forward slashes, and without the steps `.` and `..`, which cannot leave the program. */
export function tidyPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.trim().split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Refuses what cannot be a program, and returns the files under their tidied names. */
export function checkFiles(program: ProgramFiles): ProgramFile[] {
  const given = filesOf(program);
  if (given.length > mostFiles) throw new PhasewalkError(`A program may have ${mostFiles} files at most.`);
  const files = given.map((file) => {
    const { name, data } = file ?? {};
    if (typeof name !== "string" || !tidyPath(name) || !(typeof data === "string" || ArrayBuffer.isView(data))) {
      throw new PhasewalkError("A program is { name, data }: a file name, and a string or a Uint8Array.");
    }
    return { name: tidyPath(name), data };
  });

  const { programBytes } = catalog.limits;
  if (files.reduce((bytes, { data }) => bytes + data.length, 0) > programBytes) {
    throw new PhasewalkError(`${nameOfProgram(files)} is over the limit of ${programBytes >> 20} MiB for a program.`);
  }
  const seen = new Set<string>();
  for (const { name } of files) {
    if (seen.size === seen.add(name).size) throw new PhasewalkError(`Two files are named ${name}.`);
  }
  const unfit = files
    .filter(isPassFile)
    .find(({ name }) => !/^pass<[\p{L}\p{N}_.-]+>$/u.test(stepOfPassFile(name) ?? ""));
  if (unfit)
    throw new PhasewalkError(`${unfit.name} cannot be a step. Name a pass with letters, digits, dots and dashes.`);
  if (!files.some((file) => isUnit(file, files))) {
    const advice = files.map(({ name }) => whyLeftOut(name)).find(Boolean);
    throw new PhasewalkError(advice ?? "A program needs a file whose name ends in .c, .cpp, .ll or .bc.");
  }
  return files;
}
