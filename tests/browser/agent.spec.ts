// Writing an agent in the page, and the sandbox in which it runs.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { agentEditor, probingAgent, writeAgent } from "../support/agents.ts";
import { editorText, expect, expectAccessible, expectSteps, numbersIn, observe, open, saved, test } from "./support.ts";

// Playwright blocks service workers with a script that throws in a sandboxed frame. So this site just has none.
test.use({ serviceWorkers: "allow" });
test.beforeEach(({ context }) => context.addInitScript("ServiceWorkerContainer.prototype.register = async () => {}"));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const status = (page: Page) => page.getByTestId("agent-status");
const answer = (page: Page) => page.getByTestId("agent-answer");
const log = (page: Page) => page.getByRole("log", { name: "Console" });

async function run(page: Page, ending = "Finished.") {
  await button(page, "Run").click();
  await expect(status(page)).toHaveText(/^(Finished|Failed)\.$/);
  if (ending === "Finished.") expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  await expect(status(page)).toHaveText(ending);
}

const agentWith = (body: string) =>
  `import { runAgent } from "phasewalk/agent";\nawait runAgent(async (task) => {\n${body}\n});`;

test("each template plays, plots, and gives steps that can be loaded", async ({ page }) => {
  await open(page, "program=gcd&view=agent&agent.seconds=0,3");
  for (const name of ["random.mjs", "greedy.mjs", "q-learning.mjs"]) {
    await page.getByLabel("Agent", { exact: true }).selectOption(name);
    const file = await saved(button(page, "Save this agent"));
    expect([file.name, String(file.data)]).toEqual([name, readFileSync(`docs/examples/agents/${name}`, "utf8")]);
    await run(page);
    await expect(log(page).locator("pre").first()).toHaveText(/\d/);
    await expect(page.getByRole("img", { name: /reported reward/ })).toBeVisible();
    await button(page, "Load").click();
    const steps = await page.locator(".sequence .step-name").allTextContents();
    await expect(answer(page).locator("b")).toHaveText(
      `${await observe("gcd", steps, "IrInstructionCount")} instructions`,
    );
    expect(steps.length).toBeGreaterThan(0);
  }
  await expectAccessible(page, ".views");
});

test("an agent that loops forever or throws is stopped, and its code stays", async ({ page }) => {
  await open(page, "program=gcd&view=agent");
  const looping = agentWith('task.report(99, ["sroa"]);\nfor (;;) console.log("again", task.seconds);');
  await writeAgent(page, looping);
  await button(page, "Run").click();
  await expect(log(page)).toContainText("Lines are left out");
  await button(page, "Stop").click();
  await expect(status(page)).toHaveText("Stopped.");
  await expect(page.locator("iframe")).toHaveCount(0);
  // The score comes from a replay, and not from the 99 that it claimed.
  await expect(answer(page).locator("b")).toHaveText(
    `${await observe("gcd", ["sroa"], "IrInstructionCount")} instructions`,
  );
  await button(page, "Load").click();
  await expectSteps(page, "gcd", ["sroa"]);

  await button(page, "Run").click();
  await expect(log(page)).toContainText("again 3");
  await page.reload();
  await expect.poll(() => editorText(agentEditor(page))).toBe(looping);
  await expect(status(page)).toBeEmpty();
  await expect(page.locator("iframe")).toHaveCount(0);

  for (const [code, message] of [
    [agentWith('throw new RangeError("<b>no</b>");'), /^Line 3: RangeError: <b>no<\/b>$/],
    ["\nsetTimeout(() => null.x, 300);", /^Line 2: TypeError/],
    ["let a;\n\nlet b = (1 +;", /^Line 3: SyntaxError/],
    ['\nimport fs from "node:fs";', /^Line 2: In the page, an agent can import only "phasewalk"/],
    [agentWith("return [1, 2];"), /steps are a list of names/],
  ] as const) {
    await writeAgent(page, code);
    await button(page, "Run").click();
    await expect(page.getByRole("alert")).toHaveText(message);
    expect(await editorText(agentEditor(page))).toBe(code);
  }
});

test("a script has the whole API, on the user's own program too", async ({ page }) => {
  const program = { name: "sum.ll", data: readFileSync("tests/support/sum.ll") };
  await page.goto(`./${writeLink({ program, passes: "", extras: { view: "agent" } })}`);
  await writeAgent(
    page,
    agentWith('console.log(task.program.program.name, new Map([[1, { a: "b" }]]));\nreturn ["sroa"];'),
  );
  await run(page);
  await expect(log(page)).toHaveText('sum.bc [[1, { a: "b" }]]');
  await expect(answer(page)).toContainText(
    `${await observe({ program }, ["sroa"], "IrInstructionCount")} instructions`,
  );

  // It is saved as Windows saves it, and nothing awaits its `main`.
  const script = `import { make, search } from "phasewalk";
    async function main() {
      const env = await make("llvm-v0", { benchmark: "gcd" });
      await env.addObservation({ name: "Twice", from: "IrInstructionCount", derive: (count) => 2 * count });
      await env.reset();
      console.log(await env.observe("Twice"), (await env.step("trigger-crash-module")).done);
      const { best, validation } = await search({ benchmark: "gcd", algorithm: "greedy", actions: "sroa" });
      console.log(best.actions, validation.status);
    }
    main();`;
  const buffer = Buffer.from(`\ufeff${script.replaceAll("\n", "\r\n")}`);
  await page.locator(".toolbar input[type=file]").setInputFiles({ name: "greedy.js", mimeType: "text/plain", buffer });
  await expect(page.getByLabel("Agent", { exact: true })).toHaveValue("greedy-2.mjs");
  expect(await editorText(agentEditor(page))).toBe(script);
  await expect(log(page)).toContainText("sum.bc");
  await button(page, "Run").click();
  const twice = 2 * Number(await observe("gcd", [], "IrInstructionCount"));
  await expect(log(page).locator("pre")).toHaveText([`${twice} true`, '["sroa"] passed']);
  await expect(status(page)).toHaveText("Finished.");
});

test("the sandbox reaches no server, no storage and no page", async ({ context }) => {
  const reached: string[] = [];
  const server = createServer((_, response) => response.setHeader("Access-Control-Allow-Origin", "*").end());
  server.on("connection", () => reached.push("the test's server"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const target = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  // The usual page fails a test on the first refusal.
  const page = await context.newPage();
  try {
    context.on("response", (response) => response.url().includes("probe") && reached.push(response.url()));
    await open(page, "program=gcd&view=agent");
    await writeAgent(page, probingAgent([target, page.url().replace(/#.*/, "")]));
    await run(page);
    const lines = await log(page).locator("pre").allTextContents();
    expect(lines.filter((line) => !line.endsWith(": refused"))).toEqual(["origin: null", "a timer: allowed"]);
    expect(lines.length).toBeGreaterThan(15);
    expect(reached).toEqual([]);
    await fetch(target);
    expect(reached).toEqual(["the test's server"]);

    // Without its policy the sandbox would have a network, so nothing runs.
    await page.route("**/sandbox.html", (route) =>
      route.fulfill({ status: 404, contentType: "text/html", body: "No" }),
    );
    await button(page, "Run").click();
    await expect(page.getByRole("alert")).toContainText("Could not load sandbox.html");
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

test("the scoreboard ranks an agent among the searches, and stops one that overruns", async ({ page }) => {
  await open(page, "program=gcd&view=agent&scoreboard.seconds=0.1&scoreboard.programs=2");
  await writeAgent(page, agentWith('task.report(1, ["sroa"]);\nwhile (task.program.benchmark === FIRST);'));
  await page.getByRole("radio", { name: "Scoreboard" }).click();
  await run(page, "Failed.");
  await expect(page.getByRole("alert")).toContainText("Line 4: ReferenceError");
  const table = page.getByRole("table", { name: "Each program" });
  const names = await table.getByRole("rowheader").allTextContents();

  await page.getByRole("radio", { name: "Write an agent" }).click();
  await writeAgent(page, agentWith(`task.report(1, ["sroa"]);\nwhile (task.program.benchmark === "${names[0]}");`));
  await page.getByRole("radio", { name: "Scoreboard" }).click();
  await run(page);
  await expect(page.locator(".note.warning")).toContainText(`${names[0]}: It ran out of time`);
  const rows = await numbersIn(table);
  let product = 1;
  for (const [index, name] of names.entries()) {
    const [oz, own, ...others] = rows[index];
    expect(oz).toBe(await observe(name, [], "IrInstructionCountOz"));
    expect(own).toBe(await observe(name, ["sroa"], "IrInstructionCount"));
    for (const cost of others.slice(0, -1)) {
      expect(cost).toBeLessThanOrEqual(Number(await observe(name, [], "IrInstructionCount")));
    }
    product *= own / oz;
  }
  const standing = await page.getByRole("row", { name: /yours/ }).textContent();
  const percent = Number(standing.match(/([\d.]+)% larger/)[1]);
  expect(Math.abs(percent - 100 * (Math.sqrt(product) - 1))).toBeLessThan(0.51);
  expect(String((await saved(button(page, "CSV"))).data)).toContain(`${names[1]},${rows[1].slice(0, -1).join()},`);
  await expectAccessible(page, ".views");
});

test("stored agents of version 1 load, and a later version's are left alone", async ({ page }) => {
  const later = '{"version":2,"source":"kept"}';
  await page.addInitScript((record) => {
    localStorage.setItem("phasewalk-agent:mine.mjs", '{"version":1,"code":"console.log(1);"}');
    localStorage.setItem("phasewalk-agent:greedy.mjs", record);
  }, later);
  await open(page, "program=gcd&view=agent&agent=mine.mjs");
  await expect.poll(() => editorText(agentEditor(page))).toBe("console.log(1);");
  await page.getByLabel("Agent", { exact: true }).selectOption("greedy.mjs");
  await writeAgent(page, "// new");
  await expect(page.locator(".note.warning")).toContainText("will not outlast this tab");
  expect(await page.evaluate(() => localStorage.getItem("phasewalk-agent:greedy.mjs"))).toBe(later);
});
