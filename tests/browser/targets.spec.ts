// Choosing a target, downloading its back end, and clang's flags.
import { catalog, writeLink } from "phasewalk";
import {
  chooseTarget,
  expect,
  expectAccessible,
  instructionCount,
  open,
  palette,
  settledAddress,
  targetButton,
  test,
  timeline,
  view,
} from "./support.ts";

test("a target is chosen by keyboard on a phone, and only its back end is downloaded", async ({ page }) => {
  const backEnds = new Set<string>();
  page.on("request", (request) => backEnds.add(/core\/(\w+)-/.exec(request.url())?.[1] ?? "WebAssembly"));
  await page.setViewportSize({ width: 360, height: 740 });
  await open(page, "program=gcd&passes=sroa&code=asm");
  await page.getByRole("button", { name: "More" }).press("Enter");
  await targetButton(page).press("Enter");
  for (const { name, description } of catalog.targets) {
    await expect(page.getByRole("dialog").getByRole("button", { name })).toHaveAccessibleDescription(description);
  }
  await expectAccessible(page, "dialog");
  expect([...backEnds]).toEqual(["WebAssembly"]);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(targetButton(page)).toHaveText("thumb");
  await expect(targetButton(page)).toBeFocused();
  await expect(page).toHaveURL(/target=thumb.*passes=sroa|passes=sroa.*target=thumb/);
  await expect(view(page).locator(".diff-row .token-number", { hasText: /^#\d/ }).first()).toBeVisible();
  expect([...backEnds]).toEqual(["WebAssembly", "ARM"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.keyboard.press("Control+z");
  await expect(targetButton(page)).toHaveText("wasm32");
  await expect(page).not.toHaveURL(/target=/);
  await expect(timeline(page).locator(".step-name")).toHaveText(["sroa"]);
});

test("a back end shows its progress, holds up no other target, and can be tried again", async ({ page }) => {
  let fail = () => {};
  const failing = new Promise<void>((resolve) => (fail = resolve));
  await page.route("**/core/RISCV-2.wasm", (route) => failing.then(() => route.fulfill({ status: 503 })));
  await open(page, "embed=1&program=gcd&passes=sroa");
  await chooseTarget(page, "riscv32");
  const progress = page.getByRole("progressbar", { name: "Loading LLVM's RISCV back end" });
  await expect(progress).toHaveAttribute("value", /^0\.(49|5)$/);
  await chooseTarget(page, "wasm32");
  await expect(instructionCount(page)).toHaveText(/^\d+$/);

  await chooseTarget(page, "riscv32");
  fail();
  await expect(page.getByRole("alert")).toHaveText("Could not load LLVM's RISCV back end: the server answered 503.");
  await expect(progress).toHaveCount(0);
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(instructionCount(page)).toHaveText(/^\d+$/);
});

test("IR shows the target of its own triple, and keeps it", async ({ page }) => {
  const data = 'target triple = "aarch64-unknown-linux-gnu"\ndefine i32 @one() {\n  ret i32 1\n}';
  await page.goto(`./${writeLink({ program: { name: "one.ll", data }, passes: "" })}`);
  await expect(targetButton(page)).toHaveText("aarch64 (IR)");
  await targetButton(page).click();
  await expect(page.getByRole("dialog")).toContainText("IR keeps its own target");
  await expect(page.getByRole("button", { name: "thumb" })).toBeDisabled();
});

test("a pasted command sets the options in one step, and a refused flag changes nothing", async ({ page }) => {
  const flags = page.getByLabel("Clang flags");
  await open(page, "program=gcd&passes=sroa");
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, "$ clang --target=arm-none-eabi -mcpu=cortex-m0 -std=c11 \\\n  -DN=3 -fwrapv -Wall -c gcd.c");
  await expect(flags).toHaveValue("-mcpu=cortex-m0 -fwrapv");
  await expect(page.getByLabel("Macros (-D)")).toHaveValue("N=3");
  await expect(page.getByLabel("Standard (-std)")).toHaveValue("c11");
  await expect(view(page)).toContainText("were left out: -Wall -c.");
  await expect(view(page)).toContainText("instructions for thumbv6m");
  await expect(targetButton(page)).toHaveText("thumb");

  const address = await settledAddress(page);
  await flags.fill("-fwrapv -fsanitize=address");
  await flags.press("Enter");
  await expect(view(page).getByRole("alert")).toContainText("The flag -fsanitize=address cannot be honoured");
  await expect(flags).toHaveValue("-fwrapv -fsanitize=address");
  expect(page.url()).toBe(address);

  await chooseTarget(page, "wasm32");
  await expect(flags).toHaveValue("-fwrapv");
  await expect(page.locator(".notices")).toContainText("were for thumb, so they were removed: -mcpu=cortex-m0.");
  // The first undo also brings back the text that was refused.
  for (const left of ["-fwrapv -fsanitize=address", ""]) {
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(flags).toHaveValue(left);
  }
  await expect(page.getByLabel("Macros (-D)")).toHaveValue("");
  await expect(timeline(page).locator(".step-name")).toHaveText(["sroa"]);
});

test("a loop of the user's C unrolls, and Oz adds the step that is the baseline", async ({ page }) => {
  const data = "int sum4(const int *a) { int s = 0; for (int i = 0; i < 4; i++) s += a[i]; return s; }";
  const program = { name: "sum4.c", data };
  await page.goto(`./${writeLink({ program, passes: "sroa,loop-rotate,loop-unroll" })}`);
  await expect(view(page)).toContainText("getelementptr inbounds i32, ptr %a, i32 3");
  await page.goto(`./${writeLink({ benchmark: "matrix", passes: "" })}`);
  await palette(page).getByRole("searchbox").fill("Oz");
  await page.keyboard.press("Enter");
  await expect(timeline(page).locator(".step-name")).toHaveText(["clang<Oz>"]);
  await expect(page.locator(".score-verdict")).toContainText("the same as -Oz");
});
