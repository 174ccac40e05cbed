// Runs the examples of the manual, which are the fenced blocks of README.md and docs/*.md.
//
// A page's examples run in order in one scratch folder, which has the built package installed and holds the files
// that the examples name. A block's language chooses its row of `runners`, and a block with no row is an error.
// Only `text`, which is for output and diagrams, is not run. Two comments in an example are checked:
//
//   console.log(6 * 7); // prints 42       in JavaScript or Python: the output has that line
//   phasewalk validate a.c # exits with 1  in a shell: any other command must exit with 0
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { readAssignment } from "../../web/classroom/assignment.ts";
import { sample } from "./classroom.ts";
import { cliPath } from "./cli.ts";
import { shortRunsFlag } from "./short-runs.ts";

export interface Example {
  page: string;
  line: number;
  language: string;
  code: string;
}

export const readFromCheckout = (path: string): string => readFileSync(join(checkout, path), "utf8");
export const manifest = JSON.parse(readFromCheckout("package.json"));

const docs = readdirSync(join(checkout, "docs")).filter((name) => name.endsWith(".md"));
export const pages = ["README.md", ...docs.map((name) => `docs/${name}`)];

export function examplesOf(page: string, text = readFromCheckout(page)): Example[] {
  const blocks = text.matchAll(/^[ >]*(`{3,}|~{3,})(.*)\n([\s\S]*?)(?:^[ >]*\1$|(?![\s\S]))/gm);
  return [...blocks]
    .map(({ index, 2: language, 3: code }) => ({ page, line: text.slice(0, index).split("\n").length, language, code }))
    .filter(({ language }) => language !== "text");
}

/** The Python suite runs such a page, and the engine's suite runs the others. */
export const hasPython = (page: string): boolean => examplesOf(page).some(({ language }) => language === "python");

/** The only change that is made to an example: every time budget becomes 0.2 s, and a search is repeated twice at most. */
function withSmallBudgets(code: string): string {
  return code
    .replace(/(--seconds=|\bseconds: )[\d.]+/g, (_, option) => `${option}0.2`)
    .replace(/--runs=\d+/g, "--runs=2");
}

const exists = (path: string): boolean => existsSync(join(checkout, path));

/** Commands that build, install or take minutes. Each gets a cheap check in place of a run. */
const commandsNotRun: [command: RegExp, check: (name: string) => boolean][] = [
  [/^npm (?:run )?(?!install)(\w+)/, (script) => script in manifest.scripts],
  // tests/package/installed.test.ts packs and installs the package.
  [/^npm install \.\/(\S+)$/, (file) => file === `${manifest.name}-${manifest.version}.tgz`],
  // tests/package/wheel.test.ts builds and installs the wheel.
  [/^pip install \.\/(\S+)$/, (file) => file === `${manifest.name}-${manifest.version}-py3-none-any.whl`],
  // They download and compile many packages. `npm run bench -- leaderboard` runs them.
  [/^phasewalk (\w+) debian-v1/, (command) => exists(`web/cli/commands/${command}.ts`)],
  // The Python suite runs in this environment.
  [/^pip install (\w+)$/, (name) => readFromCheckout("wasm/toolchain/environments/python.yml").includes(`- ${name}`)],
  // It compresses the whole site, which that test does already.
  [/^npx phasewalk (site) \w+$/, (command) => exists(`tests/engine/cli/${command}.test.ts`)],
];

/** The files that the examples take for the reader's own, and the installed command. */
const projectFiles = {
  "package.json": '{ "type": "module" }',
  "node_modules/.bin/phasewalk": `#!/bin/sh\nexec node "${cliPath}" "$@"\n`,
  "double.pass.js": examplesOf("docs/passes.md")[0].code,
  "main.c": `#include <stdio.h>
    static int add(int total, int number) { return total + number; }
    int main(void) {
      int total = 0;
      for (int c; (c = getchar()) != EOF;) total = add(total, c);
      printf("%d\\n", total);
    }`,
  "input.txt": "some input\n",
  "src/main.c": '#include "util.h"\nint main(void) { return twice(N); }',
  "src/util.c": '#include "util.h"\nint twice(int number) { return 2 * number; }',
  "include/util.h": "int twice(int number);",
  "steps.txt": "sroa\ninstcombine\n",
  "greedy.mjs": readFromCheckout("docs/examples/agents/greedy.mjs"),
  "two-loops.c": readFromCheckout("tests/support/faults/two-loops.c"),
  "programs/sum.ll": readFromCheckout("tests/support/sum.ll"),
  "week-3.assignment.json": sample("v2.assignment.json"),
  "inbox/hand-in.json": sample("v1.hand-in.json"),
  "responses.csv": `Name,Link\nStudent,${sample("v1.hand-in.txt")}`,
};

/** A project as a reader of the manual might have it. `python` is the interpreter for Python's examples. */
export class ReaderProject {
  readonly folder = mkdtempSync(join(tmpdir(), "phasewalk-manual-"));
  readonly python: string | undefined;

  constructor(python?: string) {
    this.python = python;
  }

  async fill(): Promise<void> {
    for (const [name, text] of Object.entries(projectFiles)) {
      await mkdir(dirname(join(this.folder, name)), { recursive: true });
      await writeFile(join(this.folder, name), text, { mode: 0o755 });
    }
    await symlink(checkout, join(this.folder, "node_modules/phasewalk"));
    await symlink(dirname(cliPath), join(this.folder, "dist"));
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true });
  }

  /** Returns standard output. `npx` only runs what is installed, so a misspelt name fetches nothing. */
  shell(command: string, expectedStatus = 0): string {
    // What `npm test` tells its scripts of the checkout must not reach the reader's npm.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));
    env.PATH = [join(this.folder, "node_modules/.bin"), dirname(process.execPath), env.PATH].join(delimiter);
    const script = `set -eo pipefail; npx() { "$@"; }\n${command}`;
    const options = { cwd: this.folder, env, encoding: "utf8", maxBuffer: 1 << 30 } as const;
    const { status, stdout, stderr } = spawnSync("bash", ["-c", script], options);
    assert.equal(status, expectedStatus, `${command}\nexited with ${status}:\n${stderr}`);
    return stdout;
  }

  async runScript(interpreter: string, name: string, code: string): Promise<void> {
    await writeFile(join(this.folder, name), code);
    const printed = this.shell(`"${interpreter}" ${interpreter === process.execPath ? shortRunsFlag : ""} ${name}`);
    for (const [, line] of code.matchAll(/(?:\/\/|#) prints (.*)/g)) {
      assert(printed.split("\n").includes(line), `It should print '${line}', but printed:\n${printed}`);
    }
  }

  /** Throws if the example fails, or if nothing here can run it. */
  async run(example: Example): Promise<void> {
    const { page, line, language, code } = example;
    const runner = runners[language] ?? runners[`${language} in ${page}`];
    assert(runner, `${page}:${line}: no runner takes a '${language}' block. Add one, or mark mere output as 'text'.`);
    await runner(withSmallBudgets(code), this);
  }
}

const runners: Record<string, (code: string, project: ReaderProject) => unknown> = {
  js: (code, project) => project.runScript(process.execPath, "example.mjs", code),

  python(code, project) {
    assert(project.python, "Python's examples run in the Python suite.");
    return project.runScript(project.python, "example.py", code);
  },

  sh(code, project) {
    for (const line of code.replaceAll("\\\n", "").trim().split("\n")) {
      const command = line.replace(/\s+# .*/, "");
      const [pattern, check] = commandsNotRun.find(([pattern]) => pattern.test(command)) ?? [];
      if (check) assert(check(pattern.exec(command)[1]), `'${command}' names something that does not exist.`);
      else if (/^(npm|pip) /.test(command)) assert.fail(`'${command}' would install. Give it a row of commandsNotRun.`);
      else project.shell(command, Number(/# exits with (\d+)/.exec(line)?.[1] ?? 0));
    }
  },

  /** One command after a `$`, and all that it prints. */
  console(code, project) {
    const [command, ...output] = code.split("\n");
    assert.equal(project.shell(`${command.replace(/^\$ /, "")} 2>&1`), output.join("\n"));
  },

  "json in docs/classroom.md": (code) => readAssignment(code),

  async "json in docs/search.md"(code, project) {
    await writeFile(join(project.folder, "table.json"), code);
    const actions = JSON.parse(code).actions.join();
    project.shell(`phasewalk search gcd --algorithm=tabular-q --actions=${actions} --table=@table.json --episodes=1`);
  },

  /** The frame's link must replay. tests/browser/embed.spec.ts shows such a frame in a page. */
  "html in docs/hosting.md"(code, project) {
    const address = /src="(.*?)"/.exec(code)[1].replaceAll("&amp;", "&");
    const replay = `import { make, readLink } from "phasewalk";
      const { benchmark, passes, extras } = readLink(${JSON.stringify(address)});
      const env = await make("llvm-v0", { benchmark });
      await env.reset();
      const { done } = await env.multistep(passes);
      console.log(extras.embed, done); // prints 1 false`;
    return project.runScript(process.execPath, "example.mjs", replay);
  },
};
