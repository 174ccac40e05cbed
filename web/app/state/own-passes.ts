// The passes among the open program's files.
import { batch, computed } from "@preact/signals";
import {
  type ActionInfo,
  filesOf,
  isPassFile,
  type ProgramChoice,
  type ProgramFile,
  readBenchmarkSource,
  stepOfPassFile,
} from "phasewalk";
import { notify } from "./base/notices.ts";
import { insertSteps, setProgram } from "./document/edits.ts";
import { actionNamed, rules } from "./document/rules.ts";
import { choice, editedChoice } from "./document/work.ts";
import { addFiles } from "./own-program.ts";

export const passFiles = computed(() => filesOf(choice.value.program).filter(isPassFile));

/** What the palette offers: the user's own passes, and LLVM's. */
export const offeredActions = computed((): ActionInfo[] => {
  const own = rules.value.listsActions ? [] : passFiles.value;
  const rows = own.map(({ name }) => ({
    ...actionNamed(stepOfPassFile(name) ?? ""),
    description: `Your own pass, in ${name}.`,
    group: "Your passes",
  }));
  return [...rows, ...rules.value.actions];
});

/** In the page, a program that has passes is made of files alone. So a bundled program's source joins its passes. */
export async function asFiles({ benchmark, program, ...options }: ProgramChoice): Promise<ProgramChoice> {
  const source = benchmark === undefined ? [] : [await readBenchmarkSource(benchmark)];
  return { ...options, program: [...source, ...filesOf(program)] };
}

/** The open program's files. A bundled program has one, which is its source. */
export async function openFilesOfProgram(): Promise<ProgramFile[]> {
  return filesOf((await asFiles(editedChoice.peek())).program);
}

/** The steps stay when the program changes, so the passes that they name come along. */
export async function openBundled(benchmark: string): Promise<void> {
  const { target, minsize, program } = editedChoice.peek();
  const passes = filesOf(program).filter(isPassFile);
  if (passes.length === 0) return setProgram({ benchmark, target, minsize });
  await asFiles({ benchmark, program: passes, target, minsize }).then(setProgram, notify);
}

export const firstPass = `// A pass is given the module, and may change it. Type "llvm." to see what there is.
export default function (M) {
  for (const F of M) {
    if (F.isDeclaration()) continue;
    console.log(F.getName(), "has", F.getInstructionCount(), "instructions");
  }
}
`;

/** Adds a new pass to `present` and to the sequence, and returns its file's name. */
export function addPass(present: ProgramFile[]): string {
  let name = "mine.pass.js";
  for (let number = 2; present.some((file) => file.name === name); number++) name = `mine${number}.pass.js`;
  batch(() => {
    addFiles([{ name, data: firstPass }], present);
    insertSteps([stepOfPassFile(name) ?? ""]);
  });
  return name;
}
