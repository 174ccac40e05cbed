// Every file that a command writes goes through here. Its path is checked before any work, and it is then replaced
// whole or not at all. A device or a pipe cannot be replaced, so it is written directly.
import { randomBytes } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { PhasewalkError } from "phasewalk";
import { identityOf, wasRead } from "./input-files.ts";
import { reasonOf } from "./output.ts";

type Data = string | Uint8Array;

/** It ends the command, even one that goes on past a program that fails. */
export class OutputError extends PhasewalkError {}

function attempt<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new OutputError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

/** Where symbolic links lead, even if no file is there yet. */
function destinationOf(path: string): string {
  const folder = realpathSync.native(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** For /dev/stdout, or a file that the shell has opened for this command: replacing it would lose the rest. */
function standardStreamAt(stats: Stats | undefined): NodeJS.WriteStream | undefined {
  return [process.stdout, process.stderr].find(({ fd }) => stats && identityOf(fstatSync(fd)) === identityOf(stats));
}

/** Whether each write to the path goes after the last, and not in its place. */
export function isStream(path: string): boolean {
  const stats = attempt(path, () => statOf(path));
  return stats !== undefined && (!stats.isFile() || standardStreamAt(stats) !== undefined);
}

const planned = new Set<string>();

export function hasFilesToWrite(): boolean {
  return planned.size > 0;
}

/** Call it once the inputs have been read. It may replace none of them but those that hold `olderVersions`. */
export function checkOutput(path: string | undefined, olderVersions: (Data | undefined)[] = []): void {
  if (path === undefined) return;
  if (path === "") throw new OutputError("The name of a file to write is empty.");
  attempt(path, () => {
    const stats = statOf(path);
    if (stats?.isDirectory() || /[/\\]$/.test(path)) throw new Error("it names a folder");
    if (!existsSync(dirname(path))) throw new Error(`there is no folder ${dirname(path)}`);
    if (stats) accessSync(path, constants.W_OK);
    if (stats && isStream(path)) return;
    const isOlderVersion = (data: Data | undefined): boolean => !!data && readFileSync(path).equals(Buffer.from(data));
    if (stats && wasRead(stats) && !olderVersions.some(isOlderVersion)) {
      throw new Error("this command reads it. Choose another name");
    }
    const destination = destinationOf(path);
    if (planned.has(destination)) throw new Error("two options name it. Give each a file of its own");
    // Only trying shows whether the file system takes a new file.
    const trial = temporaryBeside(destination);
    closeSync(openSync(trial, "wx"));
    rmSync(trial);
    planned.add(destination);
  });
}

/** For a folder that is made, with its parents, when it is first written. */
export function checkOutputFolder(path: string | undefined): void {
  if (path === undefined) return;
  attempt(path, () => {
    let existing = resolve(path);
    while (!statOf(existing)) existing = dirname(existing);
    if (!statOf(existing)?.isDirectory()) throw new Error("it is not a folder");
    accessSync(existing, constants.W_OK);
  });
}

function temporaryBeside(destination: string): string {
  return join(dirname(destination), `.phasewalk-${randomBytes(6).toString("hex")}.part`);
}

function replaceFile(path: string, data: Data): void {
  const destination = destinationOf(path);
  const temporary = temporaryBeside(destination);
  const descriptor = openSync(temporary, "wx");
  try {
    try {
      const old = statOf(destination);
      if (old) fchmodSync(descriptor, old.mode);
      writeFileSync(descriptor, data);
      // Some file systems report a full disk only now.
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, destination);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** They stay open until the command ends, since a pipe's reader would take closing for the end. */
const openStreams = new Map<string, number>();

function writeStream(path: string, data: Data): void {
  const standard = standardStreamAt(statOf(path));
  if (standard) return void standard.write(data);
  const descriptor = openStreams.get(path) ?? openSync(path, "w");
  openStreams.set(path, descriptor);
  writeFileSync(descriptor, data);
}

export function writeOutput(path: string, data: Data): void {
  const write = isStream(path) ? writeStream : replaceFile;
  attempt(path, () => write(path, data));
}

export function writeInFolder(folder: string, name: string, data: Data): void {
  const path = join(folder, name);
  attempt(path, () => mkdirSync(dirname(path), { recursive: true }));
  writeOutput(path, data);
}

/** Returns a function that adds to a text. An older file stays until the first call, which also writes the `heading`. */
export function growingOutput(path: string, heading: string): (addition: string) => void {
  let text = heading;
  return (addition) => {
    text += addition;
    writeOutput(path, text);
    if (isStream(path)) text = "";
  };
}
