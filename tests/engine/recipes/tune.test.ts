// `phasewalk tune`, on a small project that Make and CMake then build.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { findCulprits } from "../../../web/cli/tune/culprits.ts";
import { inShell } from "../../support/cli.ts";
import { textAndData } from "../../support/oracles/object-size.ts";
import { folderWith } from "../../support/scratch.ts";

const tools = join(await installEnvironment("native"), "bin");
const bundled = (file) => readFileSync(join(checkout, "benchmarks-small", file), "utf8");

function project(entries = []) {
  const folder = folderWith({
    "main.c": bundled("huffman.c"),
    "lib/regex.c": bundled("regex.c").replace("int main(", "int try_patterns("),
    Makefile: "CC = clang\nCFLAGS = -Oz\napp: main.o lib/regex.o\n\t$(CC) $^ -o $@\n",
    "CMakeLists.txt":
      "cmake_minimum_required(VERSION 3.19)\nproject(app C)\nadd_compile_options(-Oz)\nadd_subdirectory(lib)\nadd_executable(app main.c)\n",
    "lib/CMakeLists.txt": "add_library(regex regex.c)\n",
  });
  const database = [
    { directory: folder, file: "main.c", command: "clang -Oz -DNOTE='\"a b\"' -MD -MF main.d -c main.c" },
    { directory: folder, file: "lib/regex.c", arguments: ["clang", "-Oz", "-c", "-o", "lib/regex.o", "lib/regex.c"] },
    ...entries.map((entry) => ({ directory: folder, ...entry })),
  ];
  writeFileSync(
    join(folder, "compile_commands.json"),
    `\uFEFF${JSON.stringify(database, null, 1).replaceAll("\n", "\r\n")}`,
  );
  const shell = (script) => inShell(folder, script, tools);
  const tune = (more = "") => {
    const { status, stdout, stderr } = shell(
      `phasewalk tune compile_commands.json --evaluations=16 --output=out --json ${more}`,
    );
    expect(status, stderr).toBe(0);
    return { ...JSON.parse(stdout), stderr };
  };
  return { folder, shell, tune, bytesOf: (object) => textAndData(readFileSync(join(folder, object))) };
}

test("Make and CMake build what it reports, and a second run searches only what has changed", () => {
  const { folder, shell, tune, bytesOf } = project([
    { file: "main.c", command: "g++ -c main.c -o other.o" },
    { file: "main.c", command: "clang -flto -c main.c -o lto.o" },
    { file: "absent.c", command: "clang -c absent.c" },
  ]);
  writeFileSync(join(folder, "g++"), "#!/bin/sh\necho 'g++ (GCC) 12.2.0'", { mode: 0o755 });
  writeFileSync(
    join(folder, "compile_commands.json"),
    readFileSync(join(folder, "compile_commands.json"), "utf8").replace("g++ -c", "./g++ -c"),
  );
  const before = shell("find . -type f | sort | xargs sha256sum").stdout;
  const { files, skipped } = tune();
  expect(shell("find . -type f -not -path './out/*' | sort | xargs sha256sum").stdout).toBe(before);
  expect(skipped.map(({ reason }) => reason).join("\n")).toMatch(/GCC.*CC=clang.*\n.*-flto.*\n.*absent\.c/);
  for (const file of files) expect(file.after).toBeLessThan(file.before);

  const objects = ["main.o", "lib/regex.o"];
  const plain = shell("make -s && ./app").stdout;
  expect(objects.map(bytesOf)).toEqual(files.map(({ before }) => before));
  expect(shell("touch out/flags.mk; MAKEFILES=out/flags.mk make -s CFLAGS=-Oz && ./app").stdout).toBe(plain);
  expect(objects.map(bytesOf)).toEqual(files.map(({ after }) => after));

  const cmake = shell(
    'cmake -GNinja -B built -DCMAKE_C_COMPILER=clang -DCMAKE_PROJECT_INCLUDE="$PWD/out/flags.cmake" && ninja -C built',
  );
  expect(cmake.status, cmake.stderr).toBe(0);
  const cmakeObjects = ["built/CMakeFiles/app.dir/main.c.o", "built/lib/CMakeFiles/regex.dir/regex.c.o"];
  expect(cmakeObjects.map(bytesOf)).toEqual(files.map(({ after }) => after));

  shell("echo 'int added(void) { return 7; }' >> lib/regex.c");
  expect(tune().stderr).toMatch(/main\.c: unchanged.*\n.*regex\.c: \d+ to/);
});

test("flags that make the test fail are dropped, and stay dropped", () => {
  const { shell, tune, bytesOf } = project();
  const command = 'MAKEFILES=out/flags.mk make -s && ! grep -q "^main.o.*mllvm" out/flags.mk && ./app';
  const { files } = tune(`--test='${command}'`);
  expect(files.map(({ flags, failsTest }) => [flags.length > 0, failsTest])).toEqual([
    [false, true],
    [true, false],
  ]);
  expect(["main.o", "lib/regex.o"].map(bytesOf)).toEqual([files[0].before, files[1].after]);
  expect(tune().files).toEqual(files);

  const broken = shell("phasewalk tune compile_commands.json --evaluations=16 --output=out --test=false");
  expect([broken.status, broken.stderr]).toEqual([1, expect.stringContaining("fails even without any new flags")]);
  expect(shell("grep -c mllvm out/flags.mk").stdout).toBe("0\n");
});

test("an option that the project's compiler lacks is dropped, and the others are kept", () => {
  const { folder, tune } = project();
  const [{ flags }] = tune().files;
  const script = `#!/bin/sh\ncase "$*" in *${flags[1]}*) echo 'error: Unknown command line argument' >&2; exit 1;; esac\nexec clang "$@"`;
  writeFileSync(join(folder, "clang-99"), script, { mode: 0o755 });
  const entry = { directory: folder, file: "main.c", command: "./clang-99 -O2 -c main.c" };
  writeFileSync(join(folder, "compile_commands.json"), JSON.stringify([entry]));
  const [file] = tune().files;
  expect(file.flags[0]).toBe("-Oz");
  expect(file.flags).not.toContain(flags[1]);
  expect(file.after).toBeLessThan(file.atOz);
});

test.each([
  ["[]", "lists no file"],
  ["{}", "is not a compilation database"],
  ['[{"directory": ".", "file": "a.c"}]', "An entry has no command"],
])("the database %s is refused", (text, message) => {
  const { status, stderr } = inShell(folderWith({ "db.json": text }), "phasewalk tune db.json");
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test("bisecting finds exactly the files that fail", async () => {
  const property = fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 12 }), async (fails) => {
    const files = [...fails.keys()];
    const culprits = await findCulprits(files, async (chosen) => !chosen.some((file) => fails[file]));
    expect(culprits).toEqual(files.filter((file) => fails[file]));
  });
  await fc.assert(property, { seed: 1 });
});
