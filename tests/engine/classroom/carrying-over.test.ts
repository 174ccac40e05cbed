// Marking an assignment that was set before a correction changed its costs.
import { currentVersions } from "phasewalk";
import { expect, test } from "vitest";
import {
  hashOfAssignment,
  readAssignment,
  toAssignment,
  whyCostsMoved,
  withNewTarget,
} from "../../../web/classroom/assignment.ts";
import { writeDocument } from "../../../web/classroom/documents.ts";
import { readHandIn } from "../../../web/classroom/hand-in.ts";
import { markAll } from "../../../web/classroom/marking.ts";
import { assignment, handIn, linkTo, releasedAssignment, sample, samplePath } from "../../support/classroom.ts";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";

const handIns = [readHandIn(sample("v1.hand-in.json")), handIn("Ada", "mem2reg", 30)];

async function marksFor(given) {
  const marks = await markAll(
    given,
    handIns.map((one) => ({ handIn: one, source: "", sender: "" })),
  );
  return marks.map(({ result, score, flags }) => [result, score, flags.length]);
}

test("a hand-in records the versions, and one of the release 0.1 has none", () => {
  expect(handIns[1]).toMatchObject(currentVersions);
  expect(handIns[0].engine).toBeUndefined();
});

test("scores are computed again, a differing claim is not flagged, and a miss is for review", async () => {
  expect(await marksFor(releasedAssignment)).toEqual([
    ["passed", 28, 0],
    ["review", 35, 0],
  ]);
  expect(await marksFor(assignment)).toEqual([
    ["passed", 28, 0],
    ["missed", 35, 1],
  ]);
});

test("a new target settles the review, voids no hand-in, and survives the file", async () => {
  const eased = readAssignment(writeDocument(withNewTarget(releasedAssignment, 35)));
  expect(hashOfAssignment(eased)).toBe(hashOfAssignment(releasedAssignment));
  expect(await marksFor(eased)).toEqual([
    ["passed", 28, 0],
    ["passed", 35, 0],
  ]);
  expect(await marksFor(withNewTarget(releasedAssignment, 34))).toEqual([
    ["passed", 28, 0],
    ["missed", 35, 0],
  ]);
});

test("only a correction that bears on the assignment is given as the reason", () => {
  const reasonFor = (changes) => whyCostsMoved(toAssignment({ ...releasedAssignment, ...changes }));
  const program = { files: [{ name: "a.ll", text: "" }] };
  expect(reasonFor({})).toMatch(
    /^Phasewalk 0.1.0 compiled C and C\+\+ with every loop marked as not to be unrolled\. /,
  );
  expect(reasonFor({ program })).toBeUndefined();
  expect(reasonFor({ program, reward: "CodeSizeOz" })).toMatch(/^Phasewalk 0.1.0 counted other bytes/);
  expect(reasonFor({ engine: "0.10.0" })).toBeUndefined();
  expect(reasonFor({ ...currentVersions, llvm: "18.1.8" })).toContain("had LLVM 18.1.8");
});

test("grade gives the reason, and takes a new target", () => {
  const command = ["grade", samplePath("v1.assignment.json"), linkTo(handIns[1])];
  const { stdout, stderr } = phasewalk(...command);
  expect(stdout).toContain("0 passed, 1 to review, 0 missed");
  expect(stderr).toMatch(/not to be unrolled.*--new-target/s);
  expect(phasewalkJson(...command, "--new-target=35").marks).toMatchObject([{ result: "passed" }]);
  expect(phasewalk(...command, "--new-target=few")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("whole number"),
  });
});
