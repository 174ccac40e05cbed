// What a first visit downloads.
import { firstLoadLimit, measureFirstLoad } from "../support/first-load.ts";
import { withPage } from "./browser.ts";
import { printTable } from "./report.ts";

export async function measure(): Promise<void> {
  const files = await withPage(measureFirstLoad);
  const rowOf = (name: string, some: typeof files) => [
    name,
    some.length,
    some.reduce((sum, { bytes }) => sum + bytes, 0),
    some.reduce((sum, { compressed }) => sum + compressed, 0),
  ];
  const partOf = (file: string) =>
    file.endsWith(".wasm")
      ? "LLVM and the core"
      : file.startsWith("engine/")
        ? "the engine and the program"
        : "the page";
  const parts = [...new Set(files.map(({ file }) => partOf(file)))];
  printTable(`All that loads up to the first step, in bytes. The limit is ${firstLoadLimit.toLocaleString("en")}.`, [
    ["part", "files", "as stored", "Brotli 11"],
    ...parts.map((part) =>
      rowOf(
        part,
        files.filter(({ file }) => partOf(file) === part),
      ),
    ),
    rowOf("all", files),
    rowOf(
      "of which for the first screen",
      files.filter(({ isForFirstScreen }) => isForFirstScreen),
    ),
  ]);
}
