// Refusing a caller's options, in the same words everywhere.
import { PhasewalkError } from "./errors.ts";

/** Without `known`, `options` is what is left once the caller has taken those that it knows. */
export function refuseUnknown(options: object, known: string[] = []): void {
  const name = Object.keys(options).find((key) => !known.includes(key));
  if (name) throw new PhasewalkError(`Unknown option '${name}'.`);
}

/** Refuses a count that is not a whole number within the range. An option that was left out is accepted. */
export function checkCount(name: string, count: number | undefined, least = 0, most = Number.MAX_SAFE_INTEGER): void {
  if (count === undefined || (Number.isInteger(count) && count >= least && count <= most)) return;
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
  throw new PhasewalkError(`The option ${name} takes a whole number ${range}, not '${count}'.`);
}

export function checkDeadline(seconds: number): void {
  if (!(seconds > 0)) throw new PhasewalkError(`The deadline is a number of seconds above 0, not '${seconds}'.`);
}
