// The workers that everything shares. Each starts when it is first needed.
import { coreCount } from "../base/platform.ts";
import { Slot } from "./slot.ts";

/** The number is limited because each worker holds its own copy of LLVM's data, and its own caches. */
export const mostWorkers = 64;
/** How many workers a search uses unless it is told otherwise. */
export const defaultWorkers: number = Math.min(coreCount, 16);

/** The front slot loads programs and steps the first environment. No search occupies it, so a page stays quick. */
export const frontSlot = new Slot();
/** The coordinator holds the state of searches. It runs no pass, so a pass that aborts cannot lose that state. */
export const coordinatorSlot = new Slot({ holdsOnlyCaches: false });

const evaluators: Slot[] = [];

/** The evaluators run passes for searches, previews and training, which all share the same ones. */
export function evaluatorSlots(count: number): Slot[] {
  while (evaluators.length < count) evaluators.push(new Slot());
  return evaluators.slice(0, count);
}

/** Slow calls, such as a whole compilation, go here so that they do not hold up the front slot. */
export const sideSlot = evaluatorSlots(1)[0] as Slot;

/** Where an environment and its forks run, which is where their states are cached. */
export interface Home {
  slot: Slot;
  residents: number;
}

const homes: Home[] = [frontSlot, ...evaluatorSlots(defaultWorkers - 1)].map((slot) => ({ slot, residents: 0 }));

export function emptiestHome(): Home {
  return homes.reduce((emptiest, home) => (home.residents < emptiest.residents ? home : emptiest));
}

/** The bytes of WebAssembly memory that the worker of the first environment holds. */
export function memoryInUse(): Promise<number> {
  return frontSlot.call("memory", {});
}
