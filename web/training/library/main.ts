// `npm run mine` makes the library of `auto` again, from the training programs. Name goals to make only those.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalog, loadProgram, type ProgramChoice } from "phasewalk";
import { buildTargets } from "../../../wasm/toolchain/core-build.ts";
import { announce, checkout, runScript } from "../../../wasm/toolchain/shell.ts";
import { SharedCore } from "../cores.ts";
import { choiceOf, corpusFiles } from "../corpus.ts";
import { sampleOf } from "../samples.ts";
import { chooseEndings } from "./endings.ts";
import { type Goal, goals, stepsIn } from "./goals.ts";
import { improveOpening } from "./openings.ts";
import { clangOz, oz, Pupil } from "./pupil.ts";
import { fitStepPolicy } from "./step-policy.ts";

/** A core keeps only so much of its programs' states. */
const programsPerCore = 12;

async function choosePrograms(programs: Goal["programs"]): Promise<ProgramChoice[]> {
  if ("count" in programs) return (await sampleOf("train", programs)).map((benchmark) => ({ benchmark }));
  // Shuffled, so that any few neighbours come from several packages.
  return (await corpusFiles("training"))
    .filter(({ instructions }) => instructions >= 500 && instructions <= programs.largest)
    .sort((a, b) => (a.instructions % 97) - (b.instructions % 97))
    .map(choiceOf);
}

/** Each pupil starts with -Oz as its best, if the goal may use that. */
async function* openPupils(goal: Goal, choices: ProgramChoice[], cores: SharedCore[]): AsyncGenerator<Pupil> {
  for (const [index, choice] of choices.entries()) {
    const program = await loadProgram({ ...choice, minsize: goal.cost === "CodeSizeBytes" });
    const pupil = await Pupil.open(cores[index % cores.length] as SharedCore, program, goal.cost);
    if (goal.hasExtras) await pupil.offer([goal.policy ? clangOz : oz]);
    yield pupil;
  }
}

async function mine(name: string, goal: Goal): Promise<string[]> {
  const choices = await choosePrograms(goal.programs);
  const cores = Array.from({ length: Math.ceil(choices.length / programsPerCore) }, () => new SharedCore());
  const pupils: Pupil[] = [];
  for await (const pupil of openPupils(goal, choices, cores)) pupils.push(pupil);

  const actions = catalog.actions
    .filter(
      (action) => !action.changesMeaning && !action.unsteady && !action.learned && (goal.hasExtras || !action.extra),
    )
    .map((action) => action.name);
  const seeds = goal.seeds.map(stepsIn);
  const cleanUps = goal.cleanUps.map(stepsIn);
  const [openings, endings]: [string[][], string[][]] = [[], []];
  const report = (): void => {
    const mean = pupils.reduce((sum, { best }) => sum + best.score, 0) / pupils.length;
    announce(`${name}: ${(100 * mean).toFixed(2)}% against -Oz, with ${openings.length + endings.length} sequences`);
  };

  const pools = [actions, seeds.flat().filter((step) => step !== oz && step !== clangOz)];
  for (const seed of seeds) {
    const opening = await improveOpening(pupils, seed, pools, goal);
    for (const pupil of pupils) await pupil.offer(opening);
    openings.push(opening);
    report();
  }

  for (let round = 0; round < goal.rounds; round++) {
    const candidates = actions.flatMap((action) => cleanUps.map((cleanUp) => [action, ...cleanUp]));
    const fresh = candidates.filter((candidate) => !endings.some((ending) => ending.join() === candidate.join()));
    endings.push(...(await chooseEndings(pupils, fresh)));
    report();
  }

  const weights = goal.policy
    ? await fitStepPolicy(openPupils(goal, await choosePrograms(goal.policy), cores.slice(0, 1)), openings, endings)
    : [];
  for (const core of cores) core.close();
  return [...openings, ...endings].map((steps, index) => {
    const parts = [`"${steps.join(" ")}"`, ...(weights[index] ?? []).map((weight) => Number(weight.toPrecision(3)))];
    return `${index < openings.length ? "OPENING" : "ENDING"}(${parts.join(", ")})`;
  });
}

runScript(async () => {
  await buildTargets("native", ["phasewalk-native"]);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(goals)) {
    const goal = goals[name];
    if (!goal) throw new Error(`There is no goal '${name}'. Choose from: ${Object.keys(goals).join(", ")}.`);
    const rows = ["// Written by `npm run mine`. Do not edit.", ...(await mine(name, goal))];
    writeFileSync(join(checkout, `core/search/algorithms/evolve/library/${name}.def`), `${rows.join("\n")}\n`);
  }
});
