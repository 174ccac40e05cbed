// Linking code for another processor with bare-runtime.c, and running it under Debian's qemu-user.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalog, type Target } from "phasewalk";
import { cached } from "../../../wasm/toolchain/cache.ts";
import { downloadDebianBinaries } from "../../../wasm/toolchain/debian.ts";
import { announce, checkout, run } from "../../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { nativeTool } from "../native.ts";
import type { NativeRun } from "./run-natively.ts";

const emulators = { aarch64: "aarch64", thumb: "arm", riscv32: "riscv32", riscv64: "riscv64" };

export const emulatedTargets = Object.keys(emulators) as Target[];

/** It is unpacked into the cache, and not installed. */
async function fetchQemu(): Promise<string> {
  const folder = await cached("qemu-user-static", async (cwd) => {
    announce("fetching qemu-user");
    await downloadDebianBinaries(["qemu-user-static"], cwd).catch((error: Error) => {
      throw new Error(`Could not fetch Debian's qemu-user-static, which needs a Debian mirror: ${error.message}`);
    });
    const file = readdirSync(cwd).find((name) => name.endsWith(".deb"));
    await run("dpkg-deb", ["--extract", file, "."], { cwd });
  });
  return join(folder, "usr/bin");
}

/** The flags with which native clang compiles for the target. */
export function targetFlags(target: Target): string[] {
  const { triple, flags } = catalog.targets.find(({ name }) => name === target);
  return [`--target=${triple}`, ...flags];
}

export async function runEmulated(target: Target, object: Uint8Array, seconds = 60): Promise<NativeRun> {
  const [qemu, linkers] = [await fetchQemu(), await installEnvironment("emscripten")];
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-run-"));
  try {
    const [program, runtime, executable] = ["program.o", "runtime.o", "program"].map((name) => join(folder, name));
    writeFileSync(program, object);
    const source = join(checkout, "tests/support/oracles/bare-runtime.c");
    nativeTool("clang", [...targetFlags(target), "-O0", "-ffreestanding", "-nostdlibinc", "-c", source, "-o", runtime]);
    // Unwinding never happens, so Arm's tables for it can go, and with them the need for its library.
    writeFileSync(join(folder, "script"), "SECTIONS { /DISCARD/ : { *(.ARM.exidx*) } } INSERT AFTER .text");
    const args = ["-static", "-T", join(folder, "script"), program, runtime, "-o", executable];
    execFileSync(join(linkers, "bin/ld.lld"), args, { stdio: "pipe" });
    const emulator = join(qemu, `qemu-${emulators[target]}-static`);
    const { stdout, status } = spawnSync(emulator, [executable], { encoding: "utf8", timeout: 1000 * seconds });
    return { output: stdout, exitCode: status };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
