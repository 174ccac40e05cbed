// The programs on which searches are judged. Nothing was mined or trained on their packages.
import { catalog } from "phasewalk";
import { type CorpusFile, corpusFiles } from "../../web/training/corpus.ts";

export async function heldOutFiles(): Promise<CorpusFile[]> {
  return (await corpusFiles("held-out")).filter(({ instructions }) => instructions >= 500 && instructions <= 5000);
}

/** The targets on which sizes in bytes are judged. */
export const judgedTargets = ["thumb", "riscv32", "x86-64"] as const;

const tabularQ = catalog.algorithms.find(({ name }) => name === "tabular-q");
/** The 15 actions with which exploration is judged too. */
export const tabularQActions = String(tabularQ?.options.find(({ name }) => name === "actions")?.default).split(",");
