// Samples of debian-v1, to train on.
import { openDataset } from "phasewalk";

export interface SampleSize {
  count: number;
  /** In instructions. */
  smallest?: number;
  largest?: number;
}

/** The URIs of the first `count` programs of a fit size, in the order in which seed 0 samples the split. */
export async function sampleOf(
  split: string,
  { count, smallest = 0, largest = Infinity }: SampleSize,
): Promise<string[]> {
  const dataset = await openDataset(`debian-v1/${split}`);
  const fit = dataset.programs?.filter(({ instructions = 0 }) => instructions >= smallest && instructions <= largest);
  const uris = new Set(fit?.map(({ uri }) => uri));
  return dataset
    .sample(dataset.size)
    .filter((uri) => uris.has(uri))
    .slice(0, count);
}
