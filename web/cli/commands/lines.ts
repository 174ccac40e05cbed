// `phasewalk lines`: what became of each line of the source.
import type { Command } from "commander";
import { type LineEvent, lines, PhasewalkError, type SourceLine, type StateChoice, traceLine } from "phasewalk";
import { addStateOptions, chooseState, type StateFlags } from "../arguments/state.ts";
import { formatTable, note, toJson } from "../io/output.ts";

function describeLine({ file, line, ir, assembly, bytes }: SourceLine): string {
  const rows = [
    ...ir.map((text) => `  ir   ${text}`),
    ...assembly.map((text) => `  asm  ${text.replace(/\s+/g, " ")}`),
  ];
  return [`${file}:${line}, ${bytes} byte${bytes === 1 ? "" : "s"}`, ...rows].join("\n");
}

function describeHistory(events: LineEvent[]): string {
  if (events.length === 0) return "No step did anything to this line's code, or it has none.";
  const rows = events.map(({ step, pass, kind, before, after, functions }) => [
    String(step),
    pass,
    kind,
    String(before),
    String(after),
    functions,
  ]);
  return formatTable([["step", "pass", "did", "before", "after", "in"], ...rows]);
}

async function printHistory(state: StateChoice, place: string, asJson: boolean | undefined): Promise<void> {
  const [, file, line] = /^(?:(?:\.\/)?(.+):)?(\d+)$/.exec(place.trim()) ?? [];
  if (!line) throw new PhasewalkError("--history takes a line, such as 12 or main.c:12.");
  const history = await traceLine({ ...state, file, line: Number(line) });
  console.log(asJson ? toJson({ history }) : describeHistory(history));
}

export function addLines(root: Command): void {
  addStateOptions(root, "lines", "list the IR, the assembly and the bytes of each source line after a sequence")
    .option("--history <line>", "list instead the passes that changed one line, such as 12 or main.c:12")
    .action(async (paths: string[], flags: StateFlags & { history?: string }) => {
      const state = await chooseState(paths, flags);
      if (flags.history !== undefined) return printHistory(state, flags.history, flags.json);
      const report = await lines(state);
      for (const text of report.notes) note(text);
      console.log(flags.json ? toJson(report) : report.lines.map(describeLine).join("\n\n"));
    });
}
