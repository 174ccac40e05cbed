// Inside a lesson or an assignment, a search gives what can be handed in.
import { assignmentLink } from "../../../web/classroom/assignment.ts";
import { assignment } from "../../support/classroom.ts";
import { expect, instructionCount, open, test, view } from "../support.ts";
import { field, pane } from "./classroom-support.ts";

for (const algorithm of ["auto", "greedy", "random", "tabular-q", "explore"]) {
  test(`${algorithm} keeps an assignment's rules, and its result is accepted`, async ({ page }) => {
    const strict = { ...assignment, stepLimit: 2, target: 31 };
    const isExplore = algorithm === "explore";
    const options = isExplore ? "view=explore" : `view=search&algorithm=${algorithm}&${algorithm}.evaluations=400`;
    await page.goto(`./${assignmentLink(strict)}&${options}`);
    await expect(pane(page)).toContainText("0 of 2 steps used");
    await expect(view(page)).toContainText("and to its limit of 2 steps.");
    if (isExplore) {
      await view(page).getByLabel("Actions").fill("sroa, mem2reg, instcombine, simplifycfg");
      await view(page).getByLabel("Episode length").fill("6");
    }
    await view(page)
      .getByRole("button", { name: isExplore ? "Explore" : "Search", exact: true })
      .click();
    await expect(view(page)).toContainText("Finished.");
    if (isExplore) await expect(view(page)).toContainText("The task does not allow sroa");
    if (["auto", "greedy", "random"].includes(algorithm))
      await expect(view(page)).toContainText("the task's limit is 2");
    await view(page).getByRole("button", { name: "Load", exact: true }).first().click();
    await expect(pane(page)).toContainText("2 of 2 steps used");
    await field(page, "Your name").fill("Zoë");
    await expect(field(page, "Hand-in link")).toBeVisible();
    expect(Number(await instructionCount(page).textContent())).toBeLessThanOrEqual(35);
  });
}

test("a task that allows any pass hides a result that breaks its rules, and gets one that keeps them", async ({
  page,
}) => {
  const search = async () => {
    await view(page).getByRole("button", { name: "Search", exact: true }).click();
    await expect(view(page)).toContainText("Finished.");
  };
  const options = "view=search&auto.evaluations=100";
  await open(page, `program=collatz&${options}&auto.actions=mem2reg,instcombine,inline,simplifycfg`);
  await search();
  await page.goto(`./${assignmentLink({ ...assignment, passes: undefined, stepLimit: 1 })}&${options}`);
  await expect(pane(page)).toContainText("0 of 1 step used");
  await expect(view(page)).toContainText("No search yet");
  await search();
  await view(page).getByRole("button", { name: "Load", exact: true }).click();
  await expect(pane(page)).toContainText("1 of 1 step used");
  await field(page, "Your name").fill("Zoë");
  await expect(field(page, "Hand-in link")).toBeVisible();
});
