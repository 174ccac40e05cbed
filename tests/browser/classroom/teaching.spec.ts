// What a teacher makes and collects is kept: the draft with its program, each wording, and the hand-ins.
import type { Page } from "@playwright/test";
import { assignmentLink, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { makeHandIn } from "../../../web/classroom/hand-in.ts";
import { assignment, classOf, linkTo, rowsOf } from "../../support/classroom.ts";
import { expect, expectAccessible, instructionCount, open, openView, saved, test, view } from "../support.ts";
import { button, comeBack, field, file, pane } from "./classroom-support.ts";

const names = (page: Page) => pane(page).getByRole("table", { name: "Marks" }).locator("tbody td:nth-of-type(1)");
const undoNotice = (page: Page) => page.locator(".notices").getByRole("button", { name: "Undo" });
const savedNames = async (page: Page) =>
  rowsOf((await saved(button(page, "Save CSV"))).data)
    .map(({ Name }) => Name)
    .sort();

function download(size: number) {
  const rows = classOf(size).map((made, index) => `s${index}@example.org,${linkTo(made)}`);
  return file("form.csv", ["Week 3", "Mail,Link", ...rows].join("\r\n"));
}

async function startMarking(page: Page) {
  await open(page, "program=gcd&classroom=mark");
  await field(page, "Or paste its link").fill(assignmentLink(assignment));
  await expect(pane(page)).toContainText("at most 4 steps");
}

test("hand-ins count once, outlast the tab, and are removed by file or row with a way back", async ({ page }) => {
  await startMarking(page);
  await field(page, "Hand-in files").setInputFiles(download(2));
  await expect(pane(page)).toContainText("2 hand-ins:");
  await button(page, "Remove the row of Élève 2").dblclick();
  await expect(pane(page)).toContainText("1 hand-in:");
  await field(page, "Hand-in files").setInputFiles(download(3));
  await expect(pane(page)).toContainText("2 hand-ins:");
  await field(page, "Or paste links").fill(linkTo(classOf(4)[3]));
  await expect(pane(page)).toContainText("3 hand-ins:");
  await expectAccessible(page, ".classroom");
  await page.reload();
  expect(await savedNames(page)).toEqual(["Élève 1", "Élève 3", "Élève 4"]);

  const later = await comeBack(page, "./#v=1&classroom=mark");
  await button(later, "Put back").click();
  await expect(pane(later)).toContainText("4 hand-ins:");
  await button(later, "Remove form.csv").last().click();
  await expect(pane(later)).toContainText("3 hand-ins:");
  expect(await savedNames(later)).toEqual(["Élève 1", "Élève 2", "Élève 4"]);
  await undoNotice(later).click();
  await expect(pane(later)).toContainText("4 hand-ins:");
  await button(later, "Clear").click();
  await expect(names(later)).toHaveCount(0);
  await undoNotice(later).click();
  await expect(pane(later)).toContainText("4 hand-ins:");
});

test("two tabs add to one pile, and another week has its own", async ({ page, context }) => {
  await startMarking(page);
  const [ann, bo] = classOf(2).map(linkTo);
  await field(page, "Or paste links").fill(ann);
  const other = await context.newPage();
  await other.goto(`./${new URL(bo).hash}`);
  for (const tab of [page, other]) await expect(pane(tab)).toContainText("2 hand-ins:");

  const week4 = toAssignment({ ...assignment, title: "Week 4" });
  await field(other, "Or paste links").fill(linkTo(makeHandIn(week4, "Di", { passes: [], answers: {} }, 72)));
  await expect(pane(other)).toContainText("Di's hand-in answers 'Week 4', which this browser does not have.");
  await field(other, "Or paste its link").fill(assignmentLink(week4));
  await expect(names(other)).toHaveText(["Di"]);
  await expect(names(page)).toHaveCount(2);
  await field(other, "Assignment").selectOption({ index: 0 });
  await expect(names(other)).toHaveCount(2);
});

test("a student who sent the address bar's link in a chat gets a row", async ({ page }) => {
  await page.goto(`./${assignmentLink(assignment)}&passes=mem2reg,inline`);
  await expect(page).toHaveURL(/begun=1/);
  const address = page.url();
  await button(page, "Mark").click();
  await field(page, "Or paste links").fill("is this the right place?");
  await expect(pane(page)).toContainText("It holds no hand-in.");
  await field(page, "Or paste links").fill(`Ann: ${linkTo(classOf(1)[0])}\nok\nBo: ${address}\nthanks`);
  await expect(pane(page)).toContainText("2 hand-ins:");
  await expect(pane(page).getByRole("row", { name: /Bo:/ })).toContainText("a link from the address bar");
});

test("a draft comes back on its own program, and its link outlasts trying it", async ({ page }) => {
  const code = "int twice(int x) { return x + x; }\n";
  await open(page, "classroom=author");
  await field(page, "Title").fill("Twice");
  await openView(page, "source");
  const editor = view(page).getByRole("textbox", { name: /Source/ });
  // The text is deleted first, as many people do before they paste.
  await editor.press("ControlOrMeta+a");
  await editor.press("Delete");
  await editor.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, code);
  await expect(pane(page)).toContainText("It is on main.c");
  await field(page, "Allowed passes").fill("sroa");
  await field(page, "Target").fill("2");

  const later = await comeBack(page, "./");
  await later.getByRole("button", { name: "Classroom" }).click();
  await button(later, "Set a task").click();
  await expect(field(later, "Title")).toHaveValue("Twice");
  await expect(pane(later)).toContainText("It is on main.c");
  await button(later, "Make the link").click();
  const link = await field(later, "Assignment link").inputValue();
  expect(readAssignment(link).program.files).toEqual([{ name: "main.c", text: code }]);

  await button(later, "Try it as a student").click();
  await pane(later).getByText("This assignment's link").click();
  await expect(field(later, "Assignment link")).toHaveValue(link);
  await button(later, "Set a task").click();
  await expect(button(later, "Try it as a student")).toBeVisible();
  await expect(field(later, "Assignment link")).toHaveValue(link);

  // A link to another program does not move the draft.
  await open(later, "program=gcd&classroom=author");
  await field(later, "Title").fill("Twice, again");
  await expect(pane(later)).toContainText("This draft is on main.c");
  await expect(button(later, "Make the link")).toBeDisabled();
  await button(later, "Open the draft's program").click();
  await expect(instructionCount(later)).toHaveText("6");
  await expect(button(later, "Make the link")).toBeEnabled();

  later.once("dialog", (dialog) => dialog.accept());
  await field(later, "Start from").selectOption("blank");
  await expect(field(later, "Title")).toHaveValue("");
  await undoNotice(later).click();
  await expect(field(later, "Title")).toHaveValue("Twice, again");
});

test("an older link does not change the stored wording, and the bin can be undone", async ({ page }) => {
  const openListed = async () => {
    await button(page, "Course").click();
    await button(page, assignment.title).click();
  };
  await page.goto(`./${assignmentLink({ ...assignment, instructions: "Mended." })}`);
  await expect(pane(page)).toContainText("Mended.");
  await page.goto(`./${assignmentLink(assignment)}`);
  await expect(pane(page)).toContainText("This link's text differs");
  await openListed();
  await expect(pane(page)).toContainText("Mended.");

  await button(page, "Course").click();
  await button(page, `Remove ${assignment.title}`).click();
  await expect(button(page, assignment.title)).toHaveCount(0);
  await undoNotice(page).click();
  await openListed();
  await expect(pane(page)).toContainText("Mended.");

  await page.goto(`./${assignmentLink(assignment)}`);
  await button(page, "Use this one").click();
  await openListed();
  await expect(pane(page)).toContainText("Shrink Collatz.");
  await button(page, "Set a task").click();
  await field(page, "Start from").selectOption({ index: 3 });
  await expect(field(page, "Instructions")).toHaveValue("Mended.");
});
