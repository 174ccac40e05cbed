// The Python files: Ruff, mypy, their tests against the built command line, and the manual's examples.
import { join } from "node:path";
import { announce, checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { examplesOf, hasPython, pages, ReaderProject } from "../support/manual.ts";

const shipped = ["web/cli/python", "docs/examples"];

/** All of a page's examples run here, since its commands write the files that its Python reads. */
async function runExamples(page: string, python: string): Promise<void> {
  const project = new ReaderProject(python);
  try {
    await project.fill();
    for (const example of examplesOf(page)) {
      announce(`example: ${page}:${example.line}`);
      await project.run(example);
    }
  } finally {
    await project.remove();
  }
}

export async function checkPython(): Promise<void> {
  const prefix = await installEnvironment("python");
  const env = { ...process.env, PYTHONPATH: join(checkout, "web/cli/python"), PYTHONDONTWRITEBYTECODE: "1" };
  const tool = (name: string, ...args: string[]) => run(join(prefix, "bin", name), args, { env });
  const ruff = ["--no-cache", "--config=tests/python/ruff.toml", ...shipped, "tests/python", "tests/speed"];
  await tool("ruff", "format", "--check", ...ruff);
  await tool("ruff", "check", ...ruff);
  await tool("mypy", "--strict", "--config-file=web/cli/python/pyproject.toml", "--cache-dir=build/mypy", ...shipped);
  await tool("python", "-m", "unittest", "discover", "--start-directory=tests/python");
  for (const page of pages.filter(hasPython)) await runExamples(page, join(prefix, "bin/python"));
}
