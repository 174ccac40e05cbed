// What became of each line of the source. The steps are replayed on a copy of the program that has line tables.
import { PhasewalkError } from "../base/errors.ts";
import { type ChosenState, openState, type StateChoice } from "../program/emit.ts";
import { readBenchmarkSource, textOf, withLines } from "../program/program.ts";
import type { LineEvent, LineMap, LineReport, SourceLine } from "../protocol/inspect-types.ts";
import type { CoreLineMap } from "../protocol/messages.generated.ts";
import { filesOf, isModule, isPassFile } from "../source/program-files.ts";
import { frontSlot, sideSlot } from "../workers/pool.ts";

/** Debug information should never change code, but in LLVM it sometimes does. */
async function findDifference(
  map: CoreLineMap,
  { program, steps, deadline }: ChosenState,
): Promise<string | undefined> {
  const lead = "With line tables, LLVM makes";
  if ((await frontSlot.call("hashCode", { steps }, { program, deadline })) !== map.code) {
    return `${lead} other code from these steps than without. What is shown is that other code.`;
  }
  if (map.whyNoAssembly) return undefined;
  const { cost } = await frontSlot.call("evaluate", { steps, cost: "CodeSizeBytes" }, { program, deadline });
  if (cost === map.bytes) return undefined;
  return `${lead} ${map.bytes} bytes from this IR, and ${cost} without. The assembly is that of the first.`;
}

async function sourcesOf({ program: { choice } }: ChosenState): Promise<Map<string, string>> {
  const files =
    choice.benchmark === undefined ? filesOf(choice.program) : [await readBenchmarkSource(choice.benchmark)];
  const texts = files
    .filter((file) => !isModule(file.name) && !isPassFile(file))
    .map(({ name, data }) => [name, textOf(data)] as const);
  return new Map(texts);
}

/** The state's IR and assembly as whole texts, with the origin of each of their rows. */
export async function mapLines(choice: StateChoice = {}): Promise<LineMap> {
  const state = await openState(choice);
  const { steps, deadline } = state;
  const map = await sideSlot.call("mapLines", { steps }, { program: await withLines(state.program), deadline });
  const { code: _code, bytes: _bytes, ...shown } = map;
  const sources = await sourcesOf(state);
  const files = map.files.map(({ name, text }) => ({ name, text: sources.get(name) ?? text }));
  // A file whose code has all been deleted is in no line table, but its lines still have a history.
  for (const [name, text] of sources) if (!files.some((file) => file.name === name)) files.push({ name, text });
  return { ...shown, files, difference: await findDifference(map, state) };
}

/** Each line that has code after the steps. Inlined code counts for the line that it was written on. */
export async function lines(choice: StateChoice = {}): Promise<LineReport> {
  const { files, origins, ir, assembly, whyNoAssembly, difference } = await mapLines(choice);
  const byPlace = new Map<string, SourceLine>();
  const ofOrigin = origins.map(({ file, line, bytes }, index) => {
    if (index === 0) return undefined;
    const blank = { file: files[file]?.name ?? "", line, ir: [], assembly: [], bytes: 0 };
    const entry = byPlace.get(`${file}:${line}`) ?? blank;
    byPlace.set(`${file}:${line}`, entry);
    entry.bytes += bytes;
    return entry;
  });
  for (const [form, linked] of [
    ["ir", ir],
    ["assembly", assembly],
  ] as const) {
    for (const [row, text] of linked.text.split("\n").entries())
      ofOrigin[linked.origins[row] ?? 0]?.[form].push(text.trim());
  }
  const order = new Map(files.map(({ name }, index) => [name, index]));
  const listed = [...byPlace.values()]
    .filter((entry) => entry.ir.length + entry.assembly.length > 0)
    .sort((a, b) => Number(order.get(a.file)) - Number(order.get(b.file)) || a.line - b.line);
  return { lines: listed, notes: [difference, whyNoAssembly].filter((note) => note !== undefined) };
}

/** Each pass that changed, moved, copied or deleted code of one line. `file` is the program's first unless told. */
export async function traceLine(
  options: StateChoice & { file?: string | undefined; line: number },
): Promise<LineEvent[]> {
  const { file, line, ...choice } = options;
  if (!Number.isInteger(line) || line < 1 || line >= 2 ** 32)
    throw new PhasewalkError("The line is a whole number from 1.");
  const state = await openState(choice);
  const { steps, deadline } = state;
  const program = await withLines(state.program);
  return sideSlot.call("traceLine", { steps, file: file ?? "", line }, { program, deadline });
}
