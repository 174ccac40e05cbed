// What a student has done, by a lesson's name or an assignment's hash.
import * as v from "valibot";
import { attemptEntries } from "./assignment.ts";
import { decodeText, headOf, readDocument, version } from "./documents.ts";

const taskSchema = v.object({
  solved: v.boolean(),
  /** How many hints have been shown. */
  hints: v.pipe(v.number(), v.integer(), v.minValue(0)),
  /** The lowest cost within the rules. */
  best: v.optional(v.number()),
  /** The latest attempt, and its time in milliseconds since 1970. */
  ...attemptEntries,
  time: v.number(),
});

const progressSchema = v.object({
  ...headOf("progress"),
  /** For hand-ins. */
  name: v.string(),
  tasks: v.record(v.string(), taskSchema),
});

export type Progress = v.InferOutput<typeof progressSchema>;
export type TaskProgress = v.InferOutput<typeof taskSchema>;

export const noProgress: Progress = { phasewalk: "progress", version, name: "", tasks: {} };
export const untouched: TaskProgress = { solved: false, hints: 0, passes: [], answers: {}, time: 0 };

export function readProgress(data: string | Uint8Array): Progress {
  return readDocument("progress", progressSchema, decodeText(data));
}

function mergeTask(ours: TaskProgress, theirs: TaskProgress): TaskProgress {
  const bests = [ours.best, theirs.best].filter((best) => best !== undefined);
  return {
    ...(theirs.time >= ours.time ? theirs : ours),
    solved: ours.solved || theirs.solved,
    hints: Math.max(ours.hints, theirs.hints),
    ...(bests.length > 0 && { best: Math.min(...bests) }),
  };
}

/** Nothing that was achieved on either side is lost. Of two attempts, the later stays. */
export function mergeProgress(ours: Progress, theirs: Progress): Progress {
  const merged = Object.entries(theirs.tasks).map(([key, task]) => [
    key,
    mergeTask(ours.tasks[key] ?? untouched, task),
  ]);
  return { ...ours, name: ours.name || theirs.name, tasks: { ...ours.tasks, ...Object.fromEntries(merged) } };
}
