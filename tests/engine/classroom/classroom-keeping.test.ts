// What the classroom keeps only grows: a student's attempts, an assignment's wordings, a teacher's hand-ins.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hashOfAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { gather } from "../../../web/classroom/gather.ts";
import type { Attempt } from "../../../web/classroom/goals.ts";
import { makeHandIn } from "../../../web/classroom/hand-in.ts";
import { type Batch, commonestSubject, linksOf, pileOf, withRemoval } from "../../../web/classroom/piles.ts";
import {
  attemptsOf,
  attemptToResume,
  mergeTask,
  readProgress,
  type TaskProgress,
  untouched,
  withAttempt,
  withVerdict,
} from "../../../web/classroom/progress.ts";
import { withWording, withWordingInUse, wordingsOf } from "../../../web/classroom/wordings.ts";
import { assignment, classOf, linkTo, sample } from "../../support/classroom.ts";

describe("progress", () => {
  const attemptOf = (...passes: string[]): Attempt => ({ passes, answers: {} });
  /** Each distinct pass saves one instruction, and three of them solve the task. */
  function verdictOf({ passes }: Attempt) {
    const cost = 10 - new Set(passes).size;
    return { cost, reward: 0, goals: [{ met: cost <= 7, detail: "" }], passed: cost <= 7 };
  }
  const edit = (task: TaskProgress, attempt: Attempt, base: Attempt | undefined = task.current): TaskProgress =>
    withVerdict(withAttempt(task, attempt, base), attempt, verdictOf(attempt));
  const spellings = (task: TaskProgress): string[] => attemptsOf(task).map(({ passes }) => passes.join(""));

  const attempts = fc.array(fc.constantFrom("a", "b", "c", "d"), { maxLength: 4 }).map((all) => attemptOf(...all));
  const tasks = fc
    .array(fc.tuple(attempts, fc.option(attempts, { nil: undefined, freq: 2 })), { maxLength: 5 })
    .map((edits) => edits.reduce((task, [attempt, base]) => edit(task, attempt, base), untouched));

  test("keeps the best attempt while the current one gets worse, and resumes it after an empty one", () => {
    const solved = edit(untouched, attemptOf("a", "b", "c"));
    expect(edit(solved, attemptOf("a"))).toMatchObject({ solved: true, current: attemptOf("a"), best: { cost: 7 } });
    expect(attemptToResume(edit(solved, attemptOf())).passes).toEqual(["a", "b", "c"]);
  });

  test("sets the current attempt aside for one that grew out of something else", () => {
    const own = edit(edit(untouched, attemptOf("a", "b")), attemptOf("d"));
    expect(spellings(edit(own, attemptOf("c", "c"), attemptOf("c")))).toEqual(["ab", "cc", "d"]);
    expect(spellings(edit(own, attemptOf("d", "d")))).toEqual(["ab", "dd"]);
  });

  test("a merge keeps every attempt and achievement of both sides, and a second one changes nothing", () => {
    const property = fc.property(tasks, tasks, (ours, theirs) => {
      const merged = mergeTask(ours, theirs);
      expect(new Set(spellings(merged))).toEqual(new Set([...spellings(ours), ...spellings(theirs)]));
      expect(merged.solved).toBe(ours.solved || theirs.solved);
      const costs = [ours, theirs].flatMap(({ best }) => best?.cost ?? []);
      expect(merged.best?.cost).toBe(costs.length > 0 ? Math.min(...costs) : undefined);
      expect(mergeTask(merged, theirs)).toEqual(merged);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("a released solution leads over an attempt that was only opened, on either side", () => {
    const { tasks: released } = readProgress(sample("v1.progress.json"));
    const opened = JSON.parse(sample("v1.progress.json"));
    opened.tasks.ir = { solved: false, hints: 0, best: 32, passes: [], answers: {}, time: 1_900_000_000_000 };
    const empty = readProgress(JSON.stringify(opened)).tasks.ir;
    for (const merged of [mergeTask(released.ir, empty), mergeTask(empty, released.ir)])
      expect(merged).toMatchObject({ solved: true, lowestCost: 31, current: { passes: ["early-cse"] } });
  });
});

test("an assignment's wording changes only when told to, and the others stay", () => {
  const mended = toAssignment({ ...assignment, instructions: "Mended." });
  const kept = withWordingInUse(withWording(undefined, assignment), mended);
  expect(wordingsOf(kept)).toEqual([mended, assignment]);
  expect(withWording(kept, toAssignment(JSON.parse(sample("v2.assignment.json"))))).toBe(kept);
  expect(wordingsOf(withWordingInUse(kept, assignment))).toEqual([assignment, mended]);
});

describe("a teacher's piles", () => {
  const week4 = toAssignment({ ...assignment, title: "Week 4" });
  const known = [assignment, week4].map((one) => ({ hash: hashOfAssignment(one), title: one.title }));
  const [ann, bo, cy] = classOf(3).map(linkTo);
  const answering = (other, name: string) => linkTo(makeHandIn(other, name, { passes: [], answers: {} }, 72));

  async function batchesOf(...tables: string[][]): Promise<[string, Batch][]> {
    const found = await Promise.all(tables.map((rows, at) => gather({ name: `${at}.csv`, data: rows.join("\n") })));
    return found.map((entries, at) => [`${at}`, { name: "", added: at, subject: commonestSubject(entries), entries }]);
  }
  const namesIn = (week: number, batches: [string, Batch][]): string[] =>
    pileOf(known[week - 3].hash, batches, known)
      .rows.filter(({ isRemoved }) => !isRemoved)
      .map(({ handIn, sender }) => handIn?.name ?? sender);

  test("keep the weeks apart, and a late hand-in reaches its own week too", async () => {
    const batches = await batchesOf([ann, bo], [answering(week4, "Di"), answering(week4, "Ed"), cy, "Flo,sorry"]);
    expect(namesIn(3, batches)).toEqual(["Élève 1", "Élève 2", "Élève 3"]);
    expect(namesIn(4, batches)).toEqual(["Di", "Ed", "Élève 3", "Flo | sorry"]);
  });

  test("hold an answer to a changed copy of the assignment, for marking to reject", async () => {
    const batches = await batchesOf([answering(toAssignment({ ...assignment, stepLimit: 99 }), "Di")]);
    expect([namesIn(3, batches), namesIn(4, batches)]).toEqual([["Di"], []]);
  });

  test("keep a late hand-in in its own week when its row is removed from another", async () => {
    const batches = await batchesOf([answering(week4, "Di"), answering(week4, "Ed"), cy]);
    batches[0][1] = withRemoval(batches[0][1], 2, known[1].hash, true);
    expect([namesIn(3, batches), namesIn(4, batches)]).toEqual([["Élève 3"], ["Di", "Ed"]]);
  });

  test("can be saved as a table that gives the same hand-ins and senders", async () => {
    const found = await gather({ name: "a.csv", data: `Name,Link\nDi,\nAnn,${ann}\nBo,${bo}` });
    expect(await gather({ name: "a.csv", data: linksOf(found) })).toEqual(found);
  });

  test("do not bring a removed row back with a newer download", async () => {
    const batches = await batchesOf([`Ann,${ann}`, `Bo,${bo}`], [`Ann,${ann}`, `Bo,${bo}`, `Cy,${cy}`]);
    batches[0][1] = withRemoval(batches[0][1], 1, known[0].hash, true);
    expect(namesIn(3, batches)).toEqual(["Élève 1", "Élève 3"]);
  });
});
