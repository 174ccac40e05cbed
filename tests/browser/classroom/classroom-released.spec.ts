// What earlier versions kept of the classroom in a browser opens whole. Each sample was written by the page itself.
import type { Page } from "@playwright/test";
import { readProgress } from "../../../web/classroom/progress.ts";
import { releasedAssignment as assignment, sample, samplePath } from "../../support/classroom.ts";
import { expect, expectSteps, instructionCount, saved, test } from "../support.ts";
import { button, comeBack, field, file, pane } from "./classroom-support.ts";

/** From a page of the site that runs no script. */
async function fillStorage(page: Page, [database, store]: string[], records: object, local: object = {}) {
  await page.goto("./notices.txt");
  await page.evaluate(
    async ({ database, store, records, local }) => {
      Object.assign(localStorage, local);
      const opening = indexedDB.open(database);
      opening.onupgradeneeded = () => {
        const made = opening.result.createObjectStore(store);
        for (const [key, value] of Object.entries(records)) made.put(value, key);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
    },
    { database, store, records, local },
  );
}

async function expectClassroomWhole(page: Page) {
  await expect(pane(page)).toContainText("2 of 14 lessons solved");
  const { name, tasks, assignments } = readProgress((await saved(button(page, "Export"))).data);
  expect([name, assignments.length, assignments.at(-1)]).toEqual(["Zoë Müller", 2, assignment]);
  expect(tasks).toMatchObject({
    ir: { solved: true, hints: 1, current: { passes: ["early-cse"], answers: { "answer.blocks": "5" } } },
    "be-the-inliner": { solved: true, current: { answers: { "inlining.decisions": "1,1" } } },
  });
  await button(page, /^Be the inliner/).click();
  await expect(pane(page)).toContainText("Solved!");
  await button(page, "Course").click();
  await button(page, assignments[0].title).click();
  await expect(instructionCount(page)).toHaveText("3");
  await button(page, "Course").click();
  await button(page, assignment.title).click();
  await expectSteps(page, "collatz", ["mem2reg", "instcombine"]);
  await button(page, "Set a task").click();
  await expect(field(page, "Instructions")).toHaveValue("Half **written**.");
  await expect(field(page, "Allowed passes")).toHaveValue("sroa, gvn");
}

test("the storage of the release 0.1 opens whole, and is moved only once", async ({ page }) => {
  const { keyval, localStorage } = JSON.parse(sample("v1.browser-storage.json"));
  await fillStorage(page, ["keyval-store", "keyval"], keyval, localStorage);
  await page.goto("./#v=1&classroom=course");
  await expectClassroomWhole(page);

  const later = await comeBack(page, "./#v=1&classroom=course");
  await expectClassroomWhole(later);
  await button(later, "Course").click();
  await button(later, `Remove ${assignment.title}`).click();
  const last = await comeBack(later, "./#v=1&classroom=course");
  await expect(pane(last).getByRole("list", { name: "Assignments" }).getByRole("listitem")).toHaveCount(1);
});

test("version 1 of the classroom's collections opens whole", async ({ page }) => {
  await fillStorage(page, ["phasewalk", "records"], JSON.parse(sample("v1.collections.json")));
  await page.goto("./#v=1&classroom=course");
  await expectClassroomWhole(page);
  await button(page, "Mark").click();
  await expect(pane(page)).toContainText("1 hand-in:");
  await expect(pane(page).getByRole("list", { name: "Removed rows" })).toContainText("Élève 2");
});

test("a miss on an assignment of the release 0.1 is for review, until the teacher sets the target anew", async ({
  page,
}) => {
  const short = { ...JSON.parse(sample("v1.hand-in.json")), name: "Ada", passes: ["mem2reg"], score: 30 };
  await page.goto("./#v=1&classroom=mark");
  await field(page, "Assignment file").setInputFiles(samplePath("v1.assignment.json"));
  await field(page, "Hand-in files").setInputFiles(file("ada.json", JSON.stringify(short)));
  await expect(pane(page)).toContainText("Phasewalk 0.1.0 compiled C and C++ with every loop marked");
  await expect(pane(page)).toContainText("1 hand-in: 0 passed, 1 to review, 0 missed, 0 rejected.");
  await expect(pane(page)).not.toContainText("It claims");

  const setTarget = async (cost: string) => {
    await field(page, "New target").fill(cost);
    await button(page, "Set the target").click();
  };
  await setTarget("few");
  await expect(pane(page).getByRole("alert")).toContainText("The target is a whole number");
  await setTarget("34");
  await expect(pane(page)).toContainText("1 hand-in: 0 passed, 1 missed, 0 rejected.");
  await setTarget("35");
  await expect(pane(page)).toContainText("1 hand-in: 1 passed");

  const later = await comeBack(page, "./#v=1&classroom=mark");
  await expect(pane(later)).toContainText("You have set the target anew, to 35 instructions.");
  await expect(pane(later)).toContainText("1 hand-in: 1 passed");
});
