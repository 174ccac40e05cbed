// Finds the options that shrink any of a few training programs, and prints those that the table lacks.
// An option enters core/passes/searchable_options.def only once it is understood, described and swept.
import type { TargetInfo } from "phasewalk";
import { backEndCandidates, type Candidate, passCandidates } from "./candidates.ts";
import { catalog } from "./catalog.ts";
import { meanGain, optionStep, oz, Scales } from "./scales.ts";

const files = 6;
/** Most options change nothing, so several are tried at once, and one by one only if that has an effect. */
const groupSize = 6;

async function screen(scales: Scales, candidates: Candidate[], isOfPasses: boolean, title: string): Promise<void> {
  const stepsOf = (group: Candidate[]): string[] => {
    const options = group.map(({ setting }) => optionStep(setting));
    return isOfPasses ? [...options, oz] : [oz, ...options];
  };
  const hasEffect = async (group: Candidate[]): Promise<boolean> => {
    for (const sample of scales.samples) {
      const weight = await scales.weigh(sample, stepsOf(group), isOfPasses);
      if (!weight || (weight.cost ?? sample.atOz.cost) !== sample.atOz.cost) return true;
    }
    return false;
  };
  // The values of one option are neighbours, and must be in different groups.
  const groups = Math.ceil(candidates.length / groupSize);
  for (let first = 0; first < groups; first++) {
    const group = candidates.filter((_, index) => index % groups === first);
    if (!(await hasEffect(group))) continue;
    for (const candidate of group) {
      const gains = await scales.gainsOf(stepsOf([candidate]), isOfPasses);
      const isNew = !catalog.llvmOptions.some(({ name }) => candidate.setting.startsWith(`${name}=`));
      if (!isNew || meanGain(gains) === 0) continue;
      console.log([title, (100 * meanGain(gains)).toFixed(3), candidate.setting, candidate.description].join("\t"));
    }
  }
}

/** With `andPasses`, also the options that passes read, which are much the same for every target. */
export async function screenOptions(target: TargetInfo, andPasses: boolean): Promise<void> {
  const scales = await Scales.open(target, files);
  await screen(scales, await backEndCandidates(target.backEnd), false, target.backEnd);
  if (andPasses) await screen(scales, await passCandidates(), true, `passes, on ${target.backEnd}`);
  scales.close();
}
