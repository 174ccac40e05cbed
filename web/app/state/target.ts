// The machine that the program is compiled for.
import { computed, effect } from "@preact/signals";
import {
  type ClangCommand,
  catalog,
  filesOf,
  findTarget,
  isModule,
  isProgramFile,
  listOf,
  type ProgramChoice,
  readClangCommand,
  type Target,
  type TargetInfo,
  wordsIn,
} from "phasewalk";
import { dismiss, post } from "./base/notices.ts";
import { choice, editedChoice } from "./document/work.ts";
import { reviseProgram } from "./own-program.ts";
import { session } from "./shown.ts";

export const defaultTarget = catalog.targets[0] as TargetInfo;

/** The options that a program's flags stand for. A link may have a whole command there. */
function readFlags({ flags }: ProgramChoice): ClangCommand["options"] {
  try {
    return readClangCommand(wordsIn(flags)).options;
  } catch {
    // Loading the program will say what is wrong with them.
    return { flags };
  }
}

/** A target's name or a triple, whether the option or a flag chose it. */
export function targetOf(given: ProgramChoice): string {
  return given.target ?? readFlags(given).target ?? defaultTarget.name;
}

/** The program has no C or C++, so its target is the one in its own triple. */
export const isIr = computed(() => {
  const names = filesOf(editedChoice.value.program).map(({ name }) => name);
  const units = names.filter(isProgramFile);
  // A lone file of an unknown kind is read as IR too.
  return units.length > 0 ? units.every(isModule) : names.length > 0 && session.value !== undefined;
});

/**
 * The open program's target. IR for a machine that is not in the table has no `row`, and is named by its architecture.
 * The name is empty for IR that has no triple, or has not been read yet.
 */
export const currentTarget = computed((): { name: string; row: TargetInfo | undefined } => {
  const architecture = session.value?.program.triple.replace(/-.*/, "");
  const given = isIr.value ? (architecture ?? "") : architecture || targetOf(editedChoice.value);
  const row = findTarget(given);
  return { name: row?.name ?? given, row };
});

const isMachineFlag = (flag: string): boolean => flag.startsWith("-m");

/** The same program for another target. The options that name a processor or its features suit only the old one. */
export function forTarget(given: ProgramChoice, target: Target): ProgramChoice {
  if (findTarget(targetOf(given))?.name === target) return given;
  const read = readFlags(given);
  const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  return {
    ...given,
    target: target === defaultTarget.name ? undefined : target,
    cpu: undefined,
    features: undefined,
    D: unlessEmpty([given.D, read.D].flatMap(listOf)),
    I: unlessEmpty([given.I, read.I].flatMap(listOf)),
    std: given.std ?? read.std,
    minsize: given.minsize || read.minsize,
    flags: unlessEmpty(listOf(read.flags).filter((flag) => !isMachineFlag(flag))),
  };
}

/** The notice goes when the program next changes, as it does on undo. */
function tellUntilChanged(text: string): void {
  const notice = post({ text, kind: "info" });
  const concerned = choice.peek();
  const stop = effect(() => {
    if (choice.value === concerned) return;
    dismiss(notice);
    stop();
  });
}

export function setTarget(target: Target): void {
  const before = editedChoice.peek();
  const after = forTarget(before, target);
  if (after === before) return;
  const machineFlags = listOf(readFlags(before).flags).filter(isMachineFlag);
  const dropped = [before.cpu, before.features, machineFlags].flatMap(listOf).join(" ");
  const { name } = currentTarget.peek();
  reviseProgram(after);
  if (dropped)
    tellUntilChanged(`These options were for ${name}, so they were removed: ${dropped}. Undo brings them back.`);
}
