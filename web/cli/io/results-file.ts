// The CSV file of `evaluate`, which gains a row as each run ends.
//
// Until the last run has ended, a second file beside it, results.csv.unfinished, records what is being evaluated. The
// same command then goes on from the rows that are there. Another command is refused, since it would discard them.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { currentVersions, type EpisodeState, PhasewalkError, readStates, writeStates } from "phasewalk";
import { checkOutput, growingOutput, isStream, writeOutput } from "./output-files.ts";

const version = 1;

export interface ResultsFile {
  /** The rows of an earlier, unfinished run of the same command. */
  earlier: EpisodeState[];
  add(state: EpisodeState): void;
  finish(): void;
}

function readRecord(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

/** `settings` gives all that decides the rows. Without a path it is not called, and nothing is written. */
export function openResultsFile(path: string | undefined, settings: () => object): ResultsFile {
  if (path === undefined) return { earlier: [], add() {}, finish() {} };
  checkOutput(path);
  const marker = `${path}.unfinished`;
  const record = JSON.stringify({ version, ...currentVersions, settings: settings() });
  const isUnfinished = existsSync(marker) && existsSync(path);
  if (isUnfinished && !isDeepStrictEqual(readRecord(marker), JSON.parse(record))) {
    throw new PhasewalkError(
      `${path} is an unfinished evaluation, of other programs or options. Finish it with its own command, ` +
        `choose another --output, or delete ${marker} to start afresh.`,
    );
  }
  const earlier = isUnfinished ? readStates(readFileSync(path)) : [];
  const addText = growingOutput(path, writeStates(earlier));
  let isMarked = isUnfinished || isStream(path);
  return {
    earlier,
    add(state) {
      addText(writeStates([state], { header: false }));
      // Only now, or the marker would vouch for the rows of an older file.
      if (!isMarked) writeOutput(marker, record);
      isMarked = true;
    },
    finish: () => rmSync(marker, { force: true }),
  };
}
