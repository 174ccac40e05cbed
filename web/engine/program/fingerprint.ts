// A fingerprint is a hash of a state's code. Two states with the same fingerprint hold the same code.
import { frontSlot } from "../workers/pool.ts";
import type { Program } from "./program.ts";

/** The fingerprint of the state after `steps`. Rejects if one of them fails. */
export async function fingerprintAfter(program: Program, steps: string[], deadline: number): Promise<string> {
  const episode = await frontSlot.call("configure", { observationSpace: "Fingerprint", rewardSpace: null });
  const request = { episode, wrappers: [], actions: steps };
  const { observations } = await frontSlot.call("step", request, { program, deadline });
  return String(observations[0]);
}
