// The manual: its examples run, and what it points to exists. tests/support/manual.ts says how examples are run.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { examplesOf, hasPython, manifest, pages, ReaderProject, readFromCheckout } from "../support/manual.ts";

describe.each(pages.filter((page) => examplesOf(page).length > 0 && !hasPython(page)))("%s", (page) => {
  let project: ReaderProject;
  beforeAll(() => {
    project = new ReaderProject();
    return project.fill();
  });
  afterAll(() => project.remove());
  test.each(examplesOf(page))("the $language example at line $line works", (example) => project.run(example));
});

test.each([
  ["", "anything", "no runner takes"],
  ["json", "{}", "no runner takes"],
  ["js", "console.log(41); // prints 42", "should print '42'"],
  ["sh", "false\ntrue", "exited with 1"],
  ["sh", "true # exits with 1", "exited with 0"],
  ["sh", "npm run no_such_script", "does not exist"],
  ["console", "$ echo 41\n42", "41"],
])("a wrong '%s' example fails: %j", async (language, code, message) => {
  const project = new ReaderProject();
  onTestFinished(() => project.remove());
  const [example] = examplesOf("new.md", `Some text.\n\n\`\`\`${language}\n${code}\n\`\`\`\n`);
  await expect(project.run(example)).rejects.toThrow(message);
});

/** As GitHub makes them from headings. */
function anchorsOf(page: string): string[] {
  const headings = [...readFromCheckout(page).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.replace(/\]\(.*?\)/g, ""));
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file and a heading that exist", () => {
  const broken = [...pages, "CHANGELOG.md"].flatMap((page) => {
    const prose = readFromCheckout(page).replace(/`[^`\n]*`/g, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? posix.join(posix.dirname(page), file) : page;
      const isThere = existsSync(join(checkout, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
});

test("every npm script that the text names exists", () => {
  const named = pages.flatMap((page) => [...readFromCheckout(page).matchAll(/npm run (\w+)/g)].map(([, name]) => name));
  expect(named).toContain("bench");
  expect(named.filter((name) => !(name in manifest.scripts))).toEqual([]);
});
