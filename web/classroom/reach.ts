// Finds how low an assignment's rules let the cost go, which tells whether its target can be reached. It runs beam
// searches of width 1, 8, 64 and so on, until one drops no state. That one was exhaustive, so its best is optimal.
import { explore, type ProgramChoice, type Scored } from "phasewalk";
import type { AssignmentRules } from "./assignment.ts";
import { passesOf } from "./check.ts";
import { choiceOf } from "./program.ts";

export interface Reach {
  best: Scored;
  isOptimal: boolean;
}

const beamGrowth = 8;

interface ReachOptions {
  /** The search goes on until it has a proof, or until this is aborted. */
  signal: AbortSignal;
  /** The rules' program, where the caller has it open. */
  choice?: ProgramChoice;
  onBetter?: (best: Scored) => void;
}

export async function findReach(rules: AssignmentRules, options: ReachOptions): Promise<Reach> {
  const { signal, choice = choiceOf(rules.program), onBetter } = options;
  let best: Scored | undefined;
  const consider = (found: Scored): Scored => {
    if (best && best.cost <= found.cost) return best;
    best = found;
    onBetter?.(found);
    return found;
  };
  for (let topn = 1; ; topn *= beamGrowth) {
    const result = await explore({
      ...choice,
      reward: rules.reward,
      actions: passesOf(rules),
      episodeLength: rules.stepLimit,
      topn,
      signal,
      run: false,
      showTopn: 0,
    });
    // States dropped at the last depth could not have taken another step. A warning means that some pass was not fully
    // tried.
    const isWhole = result.depths.slice(0, rules.stepLimit - 1).every(({ dropped }) => dropped === 0);
    const isOver = isWhole || result.stopped || signal.aborted;
    // When a search rejects an answer it bans one of its steps, which some correct answer might have needed.
    const isOptimal = isWhole && !result.stopped && result.warnings.length === 0 && !result.rejected?.length;
    const bestOfAll = consider(result.best);
    if (isOver) return { best: bestOfAll, isOptimal };
  }
}
