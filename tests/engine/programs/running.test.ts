// Linking, running and validating, and what is observed that way.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import {
  emitFile,
  execute,
  explore,
  holdRuns,
  loadProgram,
  make,
  nativeCommands,
  releaseRuns,
  validate,
} from "phasewalk";
import { describe, expect, onTestFinished, test } from "vitest";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { phasewalk } from "../../support/cli.ts";
import { c, echo, endless, overflow, squares } from "../../support/programs.ts";

const library = c("int twice(int x) { return 2 * x; }");

/** Runs 1 + 4 × 10 + 1 instructions. */
const loop = c(
  `target triple = "wasm32-unknown-wasip1"
define i32 @main() {
entry:
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %again, label %done
done:
  ret i32 %next
}`,
  "loop.ll",
);

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function started(options) {
  const env = await make("llvm-v0", options);
  onTestFinished(() => env.close());
  await env.reset();
  return env;
}

describe("execute", () => {
  test("gives a program its arguments and input, and returns both streams and its status", async () => {
    const program = c(`#include <stdio.h>
int main(int count, char **words) {
  for (int byte; (byte = getchar()) != EOF;) putchar(byte);
  fprintf(stderr, "%s|%s", words[1], words[2]);
  return count;
}`);
    const result = await execute({ program, args: ["größer als", ""], stdin: "é\r\n", actions: "sroa" });
    expect(result).toMatchObject({ ending: "exit", exitCode: 3, stdout: "é\r\n", stderr: "größer als|" });
  });

  test("lets a program sleep until a time, poll its streams and fail to use a socket", async () => {
    const program = c(`#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <time.h>
int main(void) {
  struct timespec until, after;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 1, until.tv_nsec = 0;
  clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, 0);
  clock_gettime(CLOCK_REALTIME, &after);
  struct pollfd streams[] = {{0, POLLIN}, {1, POLLOUT}};
  printf("%d %d", after.tv_sec >= until.tv_sec, poll(streams, 2, 60000));
  printf(" %d", shutdown(1, SHUT_WR) < 0 && errno == ENOTSOCK);
}`);
    expect(await execute({ program, runTimeout: 30 })).toMatchObject({ ending: "exit", stdout: "1 2 1" });
  });

  test("stops an endless loop at the time limit or on a signal, and keeps what it printed", async () => {
    const result = await execute({ program: endless, runTimeout: 1 });
    expect(result).toMatchObject({ ending: "timeout", exitCode: null, stdout: "begun\n" });
    expect((await execute({ program: endless, runTimeout: 3600, signal: AbortSignal.timeout(2000) })).ending).toBe(
      "stopped",
    );
    expect((await execute({ program: squares })).stdout).toBe("385\n");
  });

  test("stops a flood at the output limit, and reports a trap", async () => {
    const flood = c('#include <stdio.h>\nint main(void) { for (;;) printf("%999d", 1); }');
    const { ending, stdout } = await execute({ program: flood, runTimeout: 600 });
    expect([ending, stdout.length]).toEqual(["output-limit", 8 << 20]);
    expect((await execute({ program: c("int main(void) { __builtin_trap(); }") })).ending).toBe("trap");
  });
});

describe("validate", () => {
  test("takes no time over a sleep, which moves the made-up clock", async () => {
    const program = c(`#include <time.h>
#include <unistd.h>
int main(void) {
  time_t before = time(0);
  sleep(3600);
  while (time(0) - before < 3600) sleep(1);
}`);
    expect((await validate({ program, actions: "sroa" })).status).toBe("passed");
  });

  test("passes a sequence that keeps the meaning, even if the program prints the time", async () => {
    const program = c('#include <stdio.h>\n#include <time.h>\nint main(void) { printf("%lld", clock()); return 4; }');
    expect(await validate({ program, actions: "default<O3>" })).toMatchObject({ status: "passed", errors: [] });
  });

  test("fails where a pass exposes undefined behaviour, and names the step", async () => {
    const result = await validate({ program: overflow, actions: "dce,mem2reg,adce,instcombine,gvn,dce,simplifycfg" });
    expect(result).toMatchObject({
      status: "failed",
      culprit: { step: 4, action: "instcombine" },
      errors: ['Line 2 of standard output is "1\\n", where the unoptimised program prints "0\\n".'],
    });
  });

  test("fails at a pass that crashes", async () => {
    const result = await validate({ program: loop, actions: "dce,trigger-crash-module,dce" });
    expect(result).toMatchObject({ status: "failed", culprit: { step: 2 } });
  });

  test.each([
    ["time limit of 0.2 s", { program: endless, runTimeout: 0.2 }],
    ["does not finish", { program: endless, target: "x86-64" }],
    ["no function can be called", { program: c("int table[] = {1};") }],
  ])("never passes what it cannot run: %s", async (reason, options) => {
    const { status, summary, coverage } = await validate({ ...options, actions: "sroa" });
    expect([status, summary, coverage]).toEqual(["not-checked", expect.stringContaining(reason), 0]);
  });

  test("says so when only the checker could run the program", async () => {
    const { status, summary } = await validate({ program: c("void absent(void);\nint main(void) { absent(); }") });
    expect([status, summary]).toEqual(["passed", expect.stringContaining("undefined symbol: absent")]);
  });

  test("the command's exit status is the verdict", () => {
    const path = join(scratchFolder(), "main.c");
    writeFileSync(path, overflow.data);
    const endlessPath = join(scratchFolder(), "endless.c");
    writeFileSync(endlessPath, endless.data);
    const verdicts = [["gcd"], [path], [endlessPath, "--target=x86-64"]].map((program) => {
      const { status, stdout } = phasewalk("validate", ...program, "--actions=sroa,instcombine", "--json");
      return [status, JSON.parse(stdout).status];
    });
    expect(verdicts).toEqual([
      [0, "passed"],
      [1, "failed"],
      [2, "not-checked"],
    ]);
  });

  test("an environment's state is run too", async () => {
    const env = await started({ program: overflow });
    await env.step("sroa");
    expect(await env.validate()).toMatchObject({ status: "passed", benchmark_semantics_validated: true });
    await env.step("instcombine");
    expect(await env.validate()).toMatchObject({ status: "failed", benchmark_semantics_validation_failed: true });
  });

  test("a held program is compiled, but nothing runs it until it is released", async () => {
    const contained = { program: c("int main(void) { return 9; }") };
    holdRuns(contained);
    expect(await (await started(contained)).observe("ExecutedInstructionCount"), "in the interpreter").toBe(3);
    const choice = { program: echo };
    holdRuns(choice);
    const env = await started(choice);
    await expect(execute(choice)).rejects.toThrow("came in a link");
    await expect(env.observe("ExecutedInstructionCount")).rejects.toThrow("came in a link");
    expect((await validate(choice)).summary).toMatch(/Its main was not run.*came in a link/);
    releaseRuns(choice);
    expect(await env.observe("ExecutedInstructionCount")).toBeGreaterThan(0);
  });
});

describe("observations", () => {
  test("executed instructions are counted exactly, and give rewards", async () => {
    const env = await started({ program: loop, rewardSpace: "ExecutedInstructionCountO3" });
    expect(await env.observe(["ExecutedInstructionCount", "ExecutedInstructionCountO3"])).toEqual([42, 1]);
    expect((await env.step("default<O3>")).reward).toBe(1);
  });

  test("the count follows the program's input, and includes calls that have no effect", async () => {
    const program = c(`#include <stdio.h>
__attribute__((const)) int pure(int x) { return x + 1; }
int main(void) { while (getchar() != EOF) (void)pure(1); }`);
    const counts = [];
    for (const stdin of ["", "a", "ab"]) {
      counts.push(await (await started({ program, stdin })).observe("ExecutedInstructionCount"));
    }
    // The test and its branch are 3, the call and its branch 2, and the function 5.
    expect([counts[1] - counts[0], counts[2] - counts[1]]).toEqual([10, 10]);
  });

  test("a state that behaves differently has no speed", async () => {
    const env = await started({ program: overflow, rewardSpace: "ExecutedInstructionCount" });
    expect((await env.step("mem2reg")).reward).toBeGreaterThan(0);
    expect((await env.step("instcombine")).info.error_details).toContain("behaves differently");
  });

  test("a search can lower the count", async () => {
    const options = { actions: "mem2reg,inline", episodeLength: 2, reward: "ExecutedInstructionCountO3" };
    const { best, baselines } = await explore({ program: squares, workers: 2, ...options });
    const env = await started({ program: squares });
    await env.multistep(best.actions);
    expect(await env.observe("ExecutedInstructionCount")).toBe(best.cost);
    expect(best.cost).toBeLessThan(baselines.O0 / 2);
  });

  test("times are measured afresh, and the Runtime reward tells its noise", async () => {
    const env = await started({ program: squares, runtimeRuns: 3, runtimeWarmups: 1, rewardSpace: "Runtime" });
    const [runtime, buildtime, ...flags] = await env.observe(["Runtime", "Buildtime", "IsBuildable", "IsRunnable"]);
    expect([runtime.length, buildtime.length, ...flags]).toEqual([3, 1, true, true]);
    expect(Math.min(...runtime, ...buildtime)).toBeGreaterThan(0);
    expect(await env.observe("Runtime")).not.toEqual(runtime);

    const { reward, info } = await env.step("sroa");
    const [before, after, noise] = await env.observe(["RuntimeO0", "RuntimeMedian", "RuntimeNoise"]);
    expect([reward, info.reward_noise]).toEqual([before - after, noise]);
    expect(await env.caveat()).toMatch(/give or take \d/);
  });

  test("TextSizeBytes takes in the C library, unless the program cannot be linked", async () => {
    const names = ["TextSizeBytes", "ObjectTextSizeBytes", "IsBuildable", "Runtime"];
    const [linked, object] = await (await started({ program: squares })).observe(names.slice(0, 2));
    expect(linked).toBeGreaterThan(object + 5000);

    const env = await started({ program: library });
    const [size, ...rest] = await env.observe(names);
    expect(rest).toEqual([size, false, new Float64Array()]);
    await expect(env.observe("ExecutedInstructionCount")).rejects.toThrow("no main function");
  });
});

describe("files and commands", () => {
  test.each(["wasm32", "x86-64"])("the commands give the very object file, for %s", async (target) => {
    const state = {
      program: await loadProgram({ benchmark: "sieve", target }),
      actions: "sroa,instcombine,default<O2>",
    };
    const { input, opt, llc } = await nativeCommands(state);
    const cwd = scratchFolder();
    writeFileSync(join(cwd, input), state.program.bitcode);
    const PATH = join(await installEnvironment("native"), "bin") + delimiter + process.env.PATH;
    execSync(`${opt} && ${llc}`, { cwd, env: { PATH } });
    const { name, data } = await emitFile({ ...state, format: "o" });
    expect([name, Buffer.from(data).equals(readFileSync(join(cwd, "output.o")))]).toEqual(["sieve.o", true]);
  });

  test("the clang commands survive a shell", async () => {
    const program = [c("const char *f(void) { return TEXT; }", "-it's $(here).c"), c("int g;", "b c.c")];
    const { clang } = await nativeCommands({ program, target: "x86-64", D: `TEXT="a 'b' $HOME;"`, export: "f" });
    const cwd = scratchFolder();
    for (const { name, data } of program) writeFileSync(join(cwd, name), data);
    const PATH = join(await installEnvironment("native"), "bin") + delimiter + process.env.PATH;
    const ir = execSync(`${clang.join(" && ")} && llvm-dis prepared.bc -o -`, { cwd, env: { PATH } }).toString();
    expect(ir).toContain(`c"a 'b' $HOME;\\00"`);
    expect(ir).toContain("@g = internal global");
  });

  test("IR and bitcode load again as the same state, and the .wasm is a WASI command", async () => {
    const state = { program: squares, actions: "sroa" };
    const env = await started({ program: squares });
    await env.step("sroa");
    for (const format of ["ll", "bc"]) {
      const again = await started({ program: await emitFile({ ...state, format }) });
      expect(await again.observe("Fingerprint")).toBe(await env.observe("Fingerprint"));
    }
    expect(Buffer.from((await emitFile({ ...state, format: "s" })).data).toString()).toContain("i32.mul");
    const command = await WebAssembly.compile((await emitFile({ ...state, format: "wasm" })).data);
    expect(WebAssembly.Module.exports(command).map(({ name }) => name)).toEqual(["memory", "_start"]);
  });
});
