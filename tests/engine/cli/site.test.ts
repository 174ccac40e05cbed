// `phasewalk site`.
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { filesUnder } from "../../../web/cli/io/files-under.ts";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";
import { siteFolder } from "../../support/site.ts";

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk site "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("no file of the site is over 25 MiB, which is the limit of some static hosts", () => {
  expect(filesUnder(siteFolder).filter((name) => statSync(join(siteFolder, name)).size > 25 << 20)).toEqual([]);
});

test("it copies the whole site, with copies that unpack to the same", () => {
  const folder = join(newFolder(), "not/yet/there");
  expect(phasewalkJson("site", folder).files).toBe(filesUnder(folder).length - 1);
  for (const name of filesUnder(siteFolder)) {
    const original = readFileSync(join(siteFolder, name));
    const read = (ending: string) => readFileSync(join(folder, name + ending));
    expect(read("").equals(original), name).toBe(true);
    if (!/\.(js|css|html|wasm|bc)$/.test(name)) continue;
    expect([gunzipSync(read(".gz")).equals(original), brotliDecompressSync(read(".br")).equals(original)]).toEqual([
      true,
      true,
    ]);
  }
  expect(filesUnder(folder).filter((name) => /\.gzip\./.test(name))).toEqual([]);
});

test("a second run replaces what the first wrote, and nothing else", () => {
  const folder = newFolder();
  for (const name of ["index.html", "index.html.gz", "old.js", "notes.md"]) writeFileSync(join(folder, name), "before");
  const refused = phasewalk("site", folder);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining("index.html is not from this command")]);
  expect(filesUnder(folder)).toHaveLength(4);

  // The record of version 1.
  writeFileSync(join(folder, "phasewalk-site.json"), '{"version":1,"files":["index.html","index.html.gz","old.js"]}');
  phasewalkJson("site", folder, "--no-compress");
  expect(filesUnder(folder)).toEqual([...filesUnder(siteFolder), "notes.md", "phasewalk-site.json"].sort());
  expect(readFileSync(join(folder, "index.html"), "utf8")).toContain("Phasewalk");
});

test("it updates a folder that release 0.1.0 filled", () => {
  const record = readFileSync(join(import.meta.dirname, "../released/command-line/phasewalk-site.json"), "utf8");
  const earlier = JSON.parse(record).files.map((name) => [name, "before"]);
  const folder = folderWith({ ...Object.fromEntries(earlier), "phasewalk-site.json": record });
  phasewalkJson("site", folder, "--no-compress");
  expect(filesUnder(folder)).toEqual([...filesUnder(siteFolder), "phasewalk-site.json"].sort());
});

test("it refuses a file, and the package's own site", () => {
  const file = join(newFolder(), "file");
  writeFileSync(file, "");
  expect(phasewalk("site", file).stderr).toBe(`phasewalk: ${file} is not a folder.\n`);
  expect(phasewalk("site", join(siteFolder, "copy")).stderr).toContain("within the package's own site");
  expect(existsSync(join(siteFolder, "copy"))).toBe(false);
});
