// An episode's past. Frames never change, so forks share them and undo is free.
import type { Episode } from "./core.ts";
import type { Value } from "./values.ts";

export interface Frame {
  episode: Episode;
  /** What the call that made this frame took, by name and by index. */
  steps: string[];
  indices: (number | null)[];
  /** What each derived reward saw when it was last computed. */
  seen?: ReadonlyMap<string, Value[]> | undefined;
  previous?: Frame | undefined;
}

/** From the first to `frame`. */
export function framesUpTo(frame: Frame | undefined): Frame[] {
  const frames: Frame[] = [];
  for (let at = frame; at; at = at.previous) frames.push(at);
  return frames.reverse();
}

export function stepsUpTo(frame: Frame | undefined): string[] {
  return framesUpTo(frame).flatMap(({ steps }) => steps);
}
