// The Python files: Ruff, mypy, and their tests against the built command line.
import { join } from "node:path";
import { checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";

const shipped = ["web/cli/python", "docs/examples"];

export async function checkPython(): Promise<void> {
  const prefix = await installEnvironment("python");
  const env = { ...process.env, PYTHONPATH: join(checkout, "web/cli/python"), PYTHONDONTWRITEBYTECODE: "1" };
  const tool = (name: string, ...args: string[]) => run(join(prefix, "bin", name), args, { env });
  const ruff = ["--no-cache", "--config=tests/python/ruff.toml", ...shipped, "tests/python"];
  await tool("ruff", "format", "--check", ...ruff);
  await tool("ruff", "check", ...ruff);
  await tool("mypy", "--strict", "--cache-dir=build/mypy", ...shipped);
  await tool("python", "-m", "unittest", "discover", "--start-directory=tests/python");
}
