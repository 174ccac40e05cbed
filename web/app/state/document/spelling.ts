// The work as a link spells it, and as storage holds it.
import { catalog, findByName, type Link, type ProgramChoice, type ReadLink, readLink, writeLink } from "phasewalk";
import { enabledNames, mostSteps, newStep, noDecisions, type Step, type Work } from "./work.ts";

export const linkFileEnding = ".phasewalk";

/** The work without its program. */
export interface StoredSteps extends Pick<Work, "reward" | "decisions"> {
  steps: [name: string, disabled: boolean][];
}

export function storeSteps({ reward, steps, decisions }: Work): StoredSteps {
  return { reward, decisions, steps: steps.map(({ name, disabled }) => [name, disabled]) };
}

export function restoreSteps({ reward, steps, decisions }: StoredSteps): Omit<Work, "choice"> {
  return {
    reward: findByName(catalog.rewards, reward)?.name ?? catalog.defaultReward,
    decisions,
    steps: steps.map(([name, disabled]) => newStep(name, disabled)),
  };
}

/** The decisions among a link's parameters or a lesson's answers. */
export function decisionsIn(parameters: Record<string, string | undefined>): Work["decisions"] {
  return { inlining: parameters["inlining.decisions"] ?? "", regalloc: parameters["regalloc.decisions"] ?? "" };
}

export function decisionParameters({ inlining, regalloc }: Work["decisions"]): Record<string, string> {
  return { "inlining.decisions": inlining, "regalloc.decisions": regalloc };
}

export function linkOf({ choice, reward, steps, decisions }: Work, extras: Record<string, string> = {}): Link {
  const off = steps.flatMap((step, index) => (step.disabled ? [`${index + 1}:${step.name}`] : [])).join("|");
  const passes = enabledNames(steps).join();
  return { ...choice, reward, passes, extras: { ...extras, ...decisionParameters(decisions), off } };
}

export function choiceOfLink(link: ReadLink): ProgramChoice {
  const { passes, reward, engine, llvm, fingerprint, extras, problems, salvaged, ...choice } = link;
  return Object.fromEntries(Object.entries(choice).filter(([, value]) => value !== undefined));
}

export const choiceIn = (fragment: string): ProgramChoice => choiceOfLink(readLink(fragment));

/** A link's extra parameters that are settings: all but those that describe the work or say where its program is. */
export function settingsIn(extras: Record<string, string>): Record<string, string> {
  const others = ["off", "step", "omitted", "kept", ...Object.keys(decisionParameters(noDecisions))];
  return Object.fromEntries(Object.entries(extras).filter(([key]) => !others.includes(key)));
}

/** Puts the disabled steps back among `names`. `off` is the link's parameter that lists them, such as "2:gvn|5:dce". */
export function withDisabled(names: string[], off: string): Step[] {
  const steps = names.map((name) => newStep(name));
  for (const [, place, name = ""] of off.matchAll(/(\d+):([^|]+)/g)) {
    steps.splice(Number(place) - 1, 0, newStep(name, true));
  }
  return steps.slice(0, mostSteps);
}

/** The link with this site's address. It throws if the program is too large for one. */
export function wholeLink(link: Link): string {
  return location.href.replace(/#.*/s, "") + writeLink(link);
}
