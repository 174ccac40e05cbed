// `npm run mine` makes the library of `auto` again, from the training programs. Name goals to make only those.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalog } from "phasewalk";
import { buildTargets } from "../../../wasm/toolchain/core-build.ts";
import { announce, checkout, runScript } from "../../../wasm/toolchain/shell.ts";
import { corpusFiles } from "../corpus.ts";
import { chooseEndings } from "./endings.ts";
import { type Goal, goals, stepsIn } from "./goals.ts";
import { improveOpening } from "./openings.ts";
import { oz, Pupil } from "./pupil.ts";

async function mine(name: string, goal: Goal): Promise<string[]> {
  const files = (await corpusFiles("training")).filter(
    ({ instructions }) => instructions >= 500 && instructions <= goal.largest,
  );
  // Shuffled, so that any few neighbours come from several packages.
  const pupils: Pupil[] = [];
  for (const file of files.toSorted((a, b) => (a.instructions % 97) - (b.instructions % 97)))
    pupils.push(await Pupil.open(file, goal.cost));

  const actions = catalog.actions
    .filter(
      (action) => !action.changesMeaning && !action.unsteady && !action.learned && (goal.hasExtras || !action.extra),
    )
    .map((action) => action.name);
  const seeds = goal.seeds.map(stepsIn);
  const cleanUps = goal.cleanUps.map(stepsIn);
  const rows: string[] = [];
  const record = (kind: string, sequences: string[][]): void => {
    rows.push(...sequences.map((steps) => `${kind}("${steps.join(" ")}")`));
    const mean = pupils.reduce((sum, { best }) => sum + best.score, 0) / pupils.length;
    announce(`${name}: ${(100 * mean).toFixed(2)}% against -Oz, with ${rows.length} sequences`);
  };

  if (goal.hasExtras) for (const pupil of pupils) await pupil.offer([oz]);
  for (const seed of seeds) {
    const opening = await improveOpening(
      pupils,
      seed,
      [actions, seeds.flat().filter((step) => step !== oz)],
      goal.effort,
    );
    for (const pupil of pupils) await pupil.offer(opening);
    record("OPENING", [opening]);
  }

  const taken: string[][] = [];
  for (let round = 0; round < goal.rounds; round++) {
    const candidates = actions.flatMap((action) => cleanUps.map((cleanUp) => [action, ...cleanUp]));
    const fresh = candidates.filter((candidate) => !taken.some((ending) => ending.join() === candidate.join()));
    const endings = await chooseEndings(pupils, fresh);
    taken.push(...endings);
    record("ENDING", endings);
  }
  for (const pupil of pupils) pupil.close();
  return rows;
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
