// `npm run dataset` makes the manifest of debian-v1 again, from Debian's sources. It must come out the same.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitPackageFile, storePackageFile } from "phasewalk";
import { announce, checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { listUnits } from "../engine/datasets/package-sources.ts";
import { packages } from "../engine/datasets/packages.ts";

runScript(async () => {
  const rows: (string | number)[][] = [["package", "file", "function", "instructions", "fingerprint"]];
  const shapes = new Set<string>();
  for (const row of packages) {
    const before = rows.length;
    for (const file of await listUnits(row)) {
      const pieces = await splitPackageFile(row.source, file);
      await storePackageFile(row.source, file, pieces);
      for (const { function: symbol, instructions, fingerprint, shape } of pieces) {
        if (!shapes.has(shape)) rows.push([row.source, file, symbol, instructions, fingerprint]);
        shapes.add(shape);
      }
    }
    announce(`${row.source}: ${rows.length - before} programs`);
  }
  writeFileSync(join(checkout, "web/engine/datasets/debian-v1.tsv"), rows.map((row) => `${row.join("\t")}\n`).join(""));
});
