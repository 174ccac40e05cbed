// Line tables should change no code. The text of the copy that has them is held against that of the state.
import { catalog, make, mapLines } from "phasewalk";
import { nativeTool } from "../native.ts";
import { comparable, seededSequences } from "../sequences.ts";

/** Without names, and with only the kinds of metadata, since that is numbered anew once the line tables are gone. */
const instructionsOf = (ir: unknown): string =>
  comparable(nativeTool("opt", ["-passes=strip", "-S"], String(ir)))
    .replace(/^!.*\n/gm, "")
    .replace(/![0-9]+/g, "!")
    .trim();

/** `problem` is there if the copy differs and the view does not say so. `difference` is what the view says. */
export async function compareLineCopy(seed: number): Promise<{ problem?: string; difference?: string }> {
  const { name } = catalog.benchmarks[seed % catalog.benchmarks.length];
  const [actions] = seededSequences(seed, 12);
  const env = await make("llvm-v0", { benchmark: name, rewardSpace: null });
  try {
    await env.reset();
    if ((await env.multistep(actions)).info.error_details) return {};
    const { ir, difference } = await mapLines({ program: env.program, actions });
    const isSame = instructionsOf(ir.text) === instructionsOf(await env.observe("Ir"));
    const problem =
      isSame || difference ? undefined : `${name} after ${actions}: the copy differs, and nothing says so.`;
    return { problem, difference: difference && `${name} after ${actions}: ${difference}` };
  } finally {
    await env.close();
  }
}
