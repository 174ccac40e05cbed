// The manual's recipe for Rust, with the rustc that is on the PATH.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findOnPath } from "../../../wasm/toolchain/shell.ts";
import { inShell } from "../cli.ts";
import { readFromCheckout } from "../manual.ts";
import { textAndData } from "../oracles/object-size.ts";

const library = `use std::collections::BTreeMap;
pub fn count_words(text: &str) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_ascii_lowercase()).or_insert(0) += 1;
    }
    counts.into_iter().collect()
}`;

export async function followRustRecipe(): Promise<string | undefined> {
  if (!findOnPath("rustc")) return "This sweep needs rustc on the PATH.";
  const [emit, search, compile] = /^rustc .*\n.*\n.*/m.exec(readFromCheckout("docs/bytes.md"))[0].split("\n");
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-rust-"));
  function shell(command: string): string {
    const { status, stdout, stderr } = inShell(folder, command);
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }
  function bytesWith(flags: string): number {
    shell(compile.replace("-C opt-level=z -C llvm-args=…", flags));
    return textAndData(readFileSync(join(folder, "lib.o")));
  }
  try {
    writeFileSync(join(folder, "lib.rs"), library);
    const [, flags] = /^For rustc: (.*)/m.exec(shell(`${emit} && ${search} --evaluations=40`));
    const [before, after] = [bytesWith("-C opt-level=z"), bytesWith(flags)];
    console.log(`${shell("rustc --version").trim()}: ${before} to ${after} bytes`);
    return after < before ? undefined : "The flags save nothing.";
  } finally {
    rmSync(folder, { recursive: true });
  }
}
