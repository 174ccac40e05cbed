// The numbers that a goal can ask about: any observation that is one repeatable number, and InstCount's features.
import { catalog, type Environment } from "phasewalk";
import * as v from "valibot";

const features = catalog.instCountFeatures.map(({ name }) => name);
const scalars = catalog.observations
  .filter(({ space, deterministic }) => deterministic && space.kind === "Scalar")
  .map(({ name }) => name);

/** One of `names`, in any letter case. */
export function nameAmong(names: string[], complaint: (given: string) => string) {
  return v.pipe(
    v.string(),
    v.transform((given) => names.find((name) => name.toLowerCase() === given.trim().toLowerCase()) ?? given),
    v.check(
      (name) => names.includes(name),
      ({ input }) => complaint(input),
    ),
  );
}

export const measureSchema = nameAmong(
  [...scalars, ...features],
  (given) => `'${given}' is neither an observation that is one number nor a feature of InstCount.`,
);

export async function measure(env: Environment, name: string): Promise<number> {
  if (!features.includes(name)) return Number(await env.observe(name));
  return Number(((await env.observe("InstCount")) as ArrayLike<number>)[features.indexOf(name)]);
}

export function spelt(count: number): string {
  return count.toLocaleString("en");
}

/**
 * Reads a number as people type it: "1,024" and "1 024" are whole numbers, and "0,5" is a half. NaN if it is not a
 * number.
 */
export function readNumber(typed = ""): number {
  const text = typed.trim();
  if (/^[1-9]\d{0,2}([,\s]\d{3})+$/.test(text)) return Number(text.replace(/\D/g, ""));
  return text === "" ? Number.NaN : Number(text.replace(",", "."));
}
