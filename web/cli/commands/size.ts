// `phasewalk size`: where the bytes went.
import type { Command } from "commander";
import { type SizePair, size } from "phasewalk";
import { addStateOptions, chooseState, type StateFlags } from "../arguments/state.ts";
import { formatTable, toJson } from "../io/output.ts";

function rowOf(name: string, { bytes, baseline }: SizePair): string[] {
  return [String(bytes), String(baseline), `${bytes > baseline ? "+" : ""}${bytes - baseline || ""}`, name];
}

export function addSize(root: Command): void {
  addStateOptions(root, "size", "list the bytes of each symbol after a sequence, beside those of clang -Oz").action(
    async (paths: string[], flags: StateFlags) => {
      const report = await size(await chooseState(paths, flags));
      if (flags.json) return console.log(toJson(report));
      console.log(
        formatTable([
          ["bytes", "at -Oz", "change", "symbol"],
          ...report.symbols.map((symbol) => rowOf(symbol.label, symbol)),
          rowOf("(unwind tables, padding and unnamed constants)", report.rest),
          rowOf("(total)", report),
        ]),
      );
    },
  );
}
