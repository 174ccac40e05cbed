// An episode's past. Frames never change, so forks share them and undo is free.
import type { Episode } from "./core.ts";

export interface Frame {
  episode: Episode;
  /** What the call that made this frame took. */
  steps: string[];
  previous?: Frame | undefined;
}

export function stepsUpTo(frame: Frame | undefined): string[] {
  const calls: string[][] = [];
  for (let at = frame; at; at = at.previous) calls.push(at.steps);
  return calls.reverse().flat();
}
