// Random sequences for property tests, and IR in a form that can be compared.
import fc from "fast-check";
import { catalog } from "phasewalk";

/** Raise it for a longer run than CI's. */
const runs = Number(process.env.PHASEWALK_PROPERTY_RUNS ?? 2);

/** Most actions change nothing most of the time, so those that often do are drawn more. */
const busy =
  "sroa mem2reg instcombine simplifycfg gvn newgvn inline loop-rotate licm indvars loop-unroll jump-threading reg2mem";

export function seededSequences(seed: number, length = 20): string[][] {
  const step = fc.oneof(
    fc.constantFrom(
      ...catalog.actions.filter(({ learned, unsteady }) => !learned && !unsteady).map(({ name }) => name),
    ),
    fc.constantFrom(...busy.split(" ")),
  );
  return fc.sample(fc.array(step, { minLength: length, maxLength: length }), { seed, numRuns: runs, unbiased: true });
}

/** Without comments or the attributes of intrinsics, and with attribute groups written in place. */
export function comparable(ir: unknown): string {
  const text = String(ir);
  const groups = new Map([...text.matchAll(/^attributes (#\d+) = (.*)$/gm)].map(([, id, body]) => [id, body]));
  return text
    .replace(/^(;|attributes #).*\n| +; preds = .*/gm, "")
    .replace(/^declare .*(@llvm\.[^(]+).*/gm, "declare $1")
    .replace(/#\d+/g, (id) => groups.get(id) ?? id);
}
