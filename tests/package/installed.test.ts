// The package as a user gets it, in a project outside the checkout, running the examples that it holds.
// It comes from `npm pack`. With PHASEWALK_INSTALL=git it comes from HEAD, and compiles the core again.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { catalog, make, readStates } from "phasewalk";
import sirv from "sirv";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { checkout, npmTool } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { findChromium, installChromium } from "../support/chromium.ts";

const project = mkdtempSync(join(tmpdir(), "phasewalk user "));
const installed = join(project, "node_modules/phasewalk");
const gcd = catalog.benchmarks.find(({ name }) => name === "gcd").instructions;
// What `npm test` tells its scripts of the checkout must not reach the user's npm.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_(local_)?prefix)|^NODE_ENV$/.test(name)),
);

function inProject(command, ...args) {
  return execFileSync(command, args, { cwd: project, env, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

beforeAll(async () => {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const source =
    process.env.PHASEWALK_INSTALL === "git"
      ? `git+${pathToFileURL(checkout)}`
      : `./${inProject("npm", "pack", "--ignore-scripts", checkout).trim()}`;
  inProject("npm", "install", "--no-audit", source);
  cpSync(join(installed, "docs/examples"), project, { recursive: true });
  await installChromium();
});

afterAll(() => rmSync(project, { recursive: true }));

/** What the page at `url` shows in `selector`, once that holds a digit. */
async function shownAt(url, selector) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const failure = once(page, "pageerror").then(([error]) => Promise.reject(error));
  await page.goto(url);
  return Promise.race([failure, page.locator(selector, { hasText: /\d/ }).textContent({ timeout: 300_000 })]);
}

async function outputOf(folder) {
  const server = createServer(sirv(project, { dev: true })).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return shownAt(`http://127.0.0.1:${server.address().port}/${folder}/`, "output");
}

test("the quick start steps, forks and searches", () => {
  const printed = inProject("node", "quick-start.mjs");
  const [, before, after, found, oz] = printed
    .match(/sroa: (\d+) to (\d+).*define.*search: (\d+) \D+(\d+)/s)
    .map(Number);
  expect(after).toBeLessThan(before);
  expect(found).toBeLessThanOrEqual(oz);
});

test("the random agent's states replay", async () => {
  const states = readStates(inProject("node", "random-agent.mjs"));
  expect(states).toHaveLength(3);
  const judge = await make("llvm-ic-v0");
  for (const state of states) {
    expect(await judge.validate(state, { run: false })).toMatchObject({ okay: true, reward_validated: true });
  }
});

test("a user's own reward pays for the accesses that go", () => {
  const [, before, after, reward] = inProject("node", "own-reward.mjs").match(/start: (\d+).*\nmem2reg: (\d+)\D+(.*)/);
  expect(Number(reward)).toBe(before - after - 0.5);
});

test("Python finds the package by itself", async () => {
  writeFileSync(join(project, "phasewalk_gym.py"), inProject("npx", "--no-install", "phasewalk", "env", "--python"));
  const python = join(await installEnvironment("python"), "bin/python");
  expect(inProject(python, "random_agent.py").match(/^episode \d: [1-9]\d* instructions/gm)).toHaveLength(3);
  expect(inProject(python, "vector_agent.py").match(/^benchmark:/gm)).toHaveLength(8);
});

test.each(["nodenext", "preserve"])("its types need no others, with --module %s", (module) => {
  writeFileSync(join(project, "wrong.ts"), '// @ts-expect-error\n(await import("phasewalk")).make(1);\nexport {};');
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", module];
  const checked = spawnSync(npmTool("tsc"), [...flags, "bundler/main.ts", "wrong.ts"], {
    cwd: project,
    encoding: "utf8",
  });
  expect([checked.stdout, checked.status]).toEqual(["", 0]);
});

test("it runs from a bundler", async () => {
  inProject(npmTool("vite"), "build", "bundler");
  expect(await outputOf("bundler/dist")).toMatch(new RegExp(`^sroa: ${gcd} to \\d+ instructions`));
});

test("it runs from a plain script module", async () => {
  cpSync(join(installed, "dist/site/engine"), join(project, "script-module/engine"), { recursive: true });
  expect(await outputOf("script-module")).toMatch(new RegExp(`^sroa: ${gcd} to \\d+ instructions`));
});

test("it serves the playground, and the notices of what it ships", async () => {
  const server = spawn(join(project, "node_modules/.bin/phasewalk"), ["serve", "--port=0", "--json"]);
  onTestFinished(() => void server.kill());
  const { url } = JSON.parse(await once(server.stdout, "data"));
  expect(await shownAt(`${url}#v=1&program=gcd`, "[data-testid=instruction-count]")).toBe(String(gcd));
  const notices = await (await fetch(`${url}notices.txt`)).text();
  for (const part of ["LLVM Exceptions", "Henry Spencer", "Rich Felker", "\npreact ", "\n@lezer/common "]) {
    expect(notices).toContain(part);
  }
  expect(readFileSync(join(installed, "LICENSE"), "utf8")).toContain("LLVM Exceptions");
});
