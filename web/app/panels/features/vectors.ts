// The feature vectors of states. They are small, so each is asked for once.
import { catalog, type Described, type Vector } from "phasewalk";
import { type State, setting } from "../../state/index.ts";

export const featureSets: Record<"Autophase" | "InstCount", Described[]> = {
  Autophase: catalog.autophaseFeatures,
  InstCount: catalog.instCountFeatures,
};
export type FeatureSet = keyof typeof featureSets;

export const featureSet = setting("features", "Autophase", ["Autophase", "InstCount"]);

const known = new WeakMap<State, Partial<Record<FeatureSet, Vector>>>();

export async function vectorsOf(states: State[], set: FeatureSet, stop?: AbortSignal): Promise<Vector[]> {
  const vectors: Vector[] = [];
  // One at a time, so that the user's next step does not wait behind them all.
  for (const state of states) {
    stop?.throwIfAborted();
    const vector = known.get(state)?.[set] ?? ((await state.env.observe(set)) as Vector);
    known.set(state, { ...known.get(state), [set]: vector });
    vectors.push(vector);
  }
  return vectors;
}
