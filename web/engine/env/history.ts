// An episode's past, as a linked list with a frame for each call that took steps. Frames never change, so forks share
// them, and to undo is only to go back to the previous frame:
//
//   start ← sroa ← gvn      one environment
//                ↖ licm     its fork

import type { Value } from "../protocol/documents.ts";
import type { Episode } from "../protocol/messages.generated.ts";

export interface Frame {
  episode: Episode;
  /** The steps that lead here from the previous frame, by name and by index in the action space. */
  steps: string[];
  indices: (number | null)[];
  /** What each derived reward saw when it was last computed. */
  seen?: ReadonlyMap<string, Value[]> | undefined;
  /** The episode's sum of rewards may not be what a replay of its steps earns. */
  sumMayDiffer?: boolean | undefined;
  previous?: Frame | undefined;
}

/** Returns the frames in order, from the first one to `frame`. */
export function framesUpTo(frame: Frame | undefined): Frame[] {
  const frames: Frame[] = [];
  for (let at = frame; at; at = at.previous) frames.push(at);
  return frames.reverse();
}

export function stepsUpTo(frame: Frame | undefined): string[] {
  return framesUpTo(frame).flatMap(({ steps }) => steps);
}
