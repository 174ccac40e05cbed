// The shipped live-range encoder on packages that it never saw, beside always giving the commonest answer.
import { evaluateEncoder } from "phasewalk";
import { choiceOf, corpusFiles } from "../../web/training/corpus.ts";
import { evictionTraces } from "../../web/training/evictions.ts";
import { printTable } from "./report.ts";

export async function measure(): Promise<void> {
  const { decisions, losses, accuracy, majority } = await evaluateEncoder(
    evictionTraces((await corpusFiles("held-out")).map(choiceOf)),
  );
  printTable(`The live-range encoder on ${decisions} decisions in zlib and libpng`, [
    ["head", "loss", "accuracy, %", "majority class, %"],
    ...Object.keys({ ...losses, ...accuracy }).map((name) => [
      name,
      losses[name] ?? "",
      ...[accuracy, majority].map((shares) => (name in shares ? 100 * shares[name] : "")),
    ]),
  ]);
}
