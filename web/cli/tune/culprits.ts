// Finding the files whose flags make the project's tests fail.
//
//   [a b c d] fails    [] passes    [a b] passes    [a b c] fails    [a b d] passes    so c is the culprit
import { PhasewalkError } from "phasewalk";

/** `passesWith` builds with the flags of just those files, and tests. It has passed with all the files that are not returned. */
export async function findCulprits<File>(
  files: File[],
  passesWith: (files: File[]) => Promise<boolean>,
): Promise<File[]> {
  if (await passesWith(files)) return [];
  if (files.length === 0 || !(await passesWith([]))) {
    throw new PhasewalkError("The test command fails even without any new flags, so it cannot judge them.");
  }
  const good: File[] = [];
  const culprits: File[] = [];

  /** Returns whether all of them could be added. */
  async function add(suspects: File[], isKnownToFail: boolean): Promise<boolean> {
    if (!isKnownToFail && (await passesWith([...good, ...suspects]))) {
      good.push(...suspects);
      return true;
    }
    const half = Math.floor(suspects.length / 2);
    if (half === 0) culprits.push(...suspects);
    else await add(suspects.slice(half), await add(suspects.slice(0, half), false));
    return false;
  }
  await add(files, true);
  return culprits;
}
