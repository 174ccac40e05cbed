// The user's own policies. Each training and each opened file adds one, so none replaces another, in any tab.
import { computed } from "@preact/signals";
import type { Policy, ProblemName, TrainingProgress } from "phasewalk";
import { Collection, digestOf } from "../state/index.ts";
import { del, get } from "../state/storage/database.ts";

export interface OwnPolicy {
  problem: ProblemName;
  policy: Policy;
  /** What it learnt from, or the file that it came in. */
  origin: string;
  /** The digest of the one program that it learnt from, if it did not learn from the bundled ones. */
  trainedOn?: string | undefined;
  progress?: TrainingProgress | undefined;
  /** In milliseconds since 1970. */
  time: number;
}

export const policies = new Collection<OwnPolicy>({
  name: "policies",
  version: 1,
  asFile: (_, { problem, policy }) => ({ name: `${problem}.policy`, data: policy }),
});

/** The latest first. */
export const ownPolicies = computed(() =>
  [...policies.entries.value].map(([key, own]) => ({ ...own, key })).sort((a, b) => b.time - a.time),
);

/** The release 0.1 kept one policy for each problem, in another store. */
async function moveReleasedPolicy(problem: ProblemName): Promise<void> {
  const oldKey = `policy-${problem}`;
  const policy = await get<Policy>(oldKey);
  if (!policy) return;
  const own = { problem, policy, origin: "an earlier visit", time: Date.now() };
  if (await policies.set(digestOf(policy), own)) await del(oldKey);
}

// Storage that cannot be read counts as empty.
void Promise.allSettled([policies.loadAll(), moveReleasedPolicy("inlining"), moveReleasedPolicy("regalloc")]);
