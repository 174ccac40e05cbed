// Slips and small screens: double clicks, the keyboard's focus, bad fields, and what the page says of a state.
import { randomBytes } from "node:crypto";
import { replayDecisions, writeLink } from "phasewalk";
import { addStep, button, editor, irFile } from "../support/page.ts";
import {
  expect,
  expectSteps,
  instructionCount,
  observe,
  open,
  openView,
  palette,
  saved,
  test,
  view,
} from "./support.ts";

test("a time limit that cannot be used is an error at its field, and the page goes on", async ({ page }) => {
  await open(page, "program=gcd&view=run");
  const field = page.getByLabel("Time limit in seconds");
  for (const [index, text] of ["0", "abc", "-1", "1e9"].entries()) {
    await field.fill(text);
    await expect(field).toHaveAccessibleDescription(/^This takes a number from 0.01 to 3600\./);
    await addStep(page, "dce");
    await expectSteps(page, "gcd", Array(index + 1).fill("dce"));
    await expect(page.getByRole("alert")).toHaveCount(1);
  }
  await field.fill("0,5");
  await expect(page).toHaveURL(/runTimeout=0.5/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a double click answers one question, and starts a search without stopping it", async ({ page }) => {
  await open(page, "program=hash-table&view=inlining&auto.seconds=500");
  const answer = view(page).getByRole("button", { name: /^Keep the call/ });
  await answer.hover();
  const click = async (clickCount: number) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await click(1);
  // The worst case: the next question is there in time for the second click.
  await expect(view(page).locator(".game[aria-busy=false]")).toContainText("Decision 2 of");
  await answer.hover();
  await click(2);
  await openView(page, "search");
  await expect(page).toHaveURL(/view=search/);
  await expect(page).toHaveURL(/inlining.decisions=0&/);

  for (const name of ["Search", "Beat -Oz"]) {
    await button(page, name).dblclick();
    await expect(view(page)).toContainText("Searching…");
    await expect(page.getByRole("region", { name: "Score" })).toContainText("best so far");
    await view(page).getByRole("button", { name: "Stop" }).dblclick();
    await expect(view(page)).toContainText("Stopped early.");
  }
});

test("the keyboard stays in the list after a pass is added from it", async ({ page }) => {
  await open(page, "program=gcd");
  const settled = palette(page).locator(".passes[aria-busy=false]");
  for (const count of [1, 2, 3]) {
    await expect(settled).toBeVisible();
    if (count === 1) await settled.getByRole("button").first().focus();
    const name = await palette(page).locator(".pass:focus .pass-name").textContent();
    await page.keyboard.press("Enter");
    await expect(page.locator(".step-name")).toHaveCount(count);
    await expect(page.locator(".step-name").last()).toHaveText(name);
    await expect(settled.locator(`[id="pass-${name}"] .delta.good`)).toHaveCount(0);
  }
});

test("a level in the filter adds that level", async ({ page }) => {
  await open(page, "program=gcd");
  for (const level of ["Oz", "-o3"]) await addStep(page, level);
  await expectSteps(page, "gcd", ["clang<Oz>", "clang<O3>"]);
});

test("a pasted opt command gives what opt gives, and an old list of passes says what was left out", async ({
  page,
}) => {
  const command = "opt -passes=inline,sroa,instcombine,simplifycfg,gvn";
  await open(page, "program=dijkstra");
  async function apply(text: string) {
    await button(page, "Edit as text").click();
    await page.getByLabel("Steps as text").fill(text);
    await button(page, "Apply").click();
  }
  await apply(command);
  await expect(instructionCount(page)).toHaveText("313");
  await apply("Pass Arguments:  -tti -targetlibinfo -domtree -sroa");
  await expectSteps(page, "dijkstra", ["sroa"]);
  await expect(page.locator(".notices")).toContainText("tti");
});

test("a disabled step is marked in Cost, and is in no CSV", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa,dce&off=2:gvn&view=cost");
  await expect(page.getByRole("row", { name: /gvn/ }).getByRole("cell").nth(1)).toHaveText("off");
  for (const [id, name] of [
    ["cost", "Cost: By step"],
    ["features", "Observations: Features"],
  ]) {
    await openView(page, id);
    await expect(view(page)).toHaveAccessibleName(name);
    const lines = String((await saved(button(page, "CSV"))).data)
      .trim()
      .split("\r\n");
    expect(lines.slice(2).map((line) => line.split(",", 2).join())).toEqual(["1,sroa", "3,dce"]);
  }
});

test("after strip, Changes counts each function once", async ({ page }) => {
  const { length } = String(await observe("dijkstra", [], "Ir")).match(/^define /gm);
  await open(page, "program=dijkstra&passes=strip");
  await expect(view(page).locator(".diff-bar")).toContainText(`${length} of ${length} functions changed`);
  await expect(view(page).locator(".diff-bar")).not.toContainText("new");
});

test("a program that does not load has no score to wait for, and its error is in a fixed width", async ({ page }) => {
  await page.goto(
    `./${writeLink({ program: { name: "a.ll", data: "define i32 @f() { ret i32 %x }" }, passes: "gvn" })}`,
  );
  for (const id of ["changes", "source"]) {
    await openView(page, id);
    await expect(view(page).getByRole("alert").getByText("undefined value")).toHaveCSS("font-family", /mono/i);
  }
  const score = page.getByRole("region", { name: "Score" });
  await expect(score).toContainText("The program does not load.");
  await expect(score).not.toContainText("…");
});

test("Share describes the selected step, or the decisions, and says what is too long for a chat", async ({ page }) => {
  const markdown = page.getByRole("textbox", { name: "Markdown" });
  await open(page, "program=hash-table&passes=sroa,gvn&step=1&inlining.decisions=1,1");
  await button(page, "Share").click();
  const count = (await observe("hash-table", ["sroa"], "IrInstructionCount")).toLocaleString("en");
  await expect(markdown).toHaveValue(new RegExp(`: ${count} instructions after 1 step,`));
  await expect(page.getByRole("textbox", { name: "opt command" })).toHaveValue(/^(?!.*gvn).*sroa/);
  await expect(page.getByRole("dialog")).not.toContainText("chat");
  await button(page, "Close").click();

  await openView(page, "inlining");
  await button(page, "Share").click();
  const { cost } = await replayDecisions({ benchmark: "hash-table", problem: "inlining", decisions: [1, 1] });
  await expect(markdown).toHaveValue(new RegExp(`: ${cost.toLocaleString("en")} bytes after 2 inlining decisions,`));
  await expect(page.getByRole("textbox", { name: "opt command" })).toHaveCount(0);
  await button(page, "Close").click();

  const program = { name: "a.ll", data: `${irFile("a").data}; ${randomBytes(2000).toString("base64")}` };
  await page.goto(`./${writeLink({ program, passes: "" })}`);
  await expect(instructionCount(page)).toHaveText("1");
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("a chat may take only 2,000");
  await expect(button(page, "Copy Link")).toBeVisible();
  await expect(button(page, "Save as a file")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true });

  test("Your code brings the editor onto the screen", async ({ page }) => {
    await open(page, "program=gcd");
    await button(page, "More").tap();
    await button(page, "Your code").tap();
    await expect(editor(page).locator(".cm-line").first()).toBeInViewport();
  });

  for (const [id, last] of [
    ["inlining", /^Keep the call/],
    ["eviction", /^Evict from/],
  ] as const) {
    test(`${id} keeps its question in sight of its answers`, async ({ page }) => {
      await open(page, `program=json&view=${id}`);
      await expect(view(page).locator(".cm-line").first()).toBeAttached();
      await expect(view(page).locator("output")).toBeInViewport();
      await expect(view(page).locator(".game-question")).toBeInViewport({ ratio: 1 });
      await view(page).getByRole("button", { name: last, disabled: false }).last().tap();
      await expect(view(page).locator(".game[aria-busy=false]")).toContainText("Decision 2 of");
      await expect(view(page).locator(".game-question")).toBeInViewport({ ratio: 1 });
      await view(page).getByRole("radio", { name: "Features" }).tap();
      await expect(view(page).locator(".game-question")).toBeInViewport({ ratio: 1 });
    });
  }
});
