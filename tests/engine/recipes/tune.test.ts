// `phasewalk tune`, on a small project that Make and CMake then build.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { findCulprits } from "../../../web/cli/tune/culprits.ts";
import { readDatabase } from "../../../web/cli/tune/database.ts";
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
    { directory: folder, file: "main.c", command: "clang -Oz -DNOTE='\"a b\"' -MD -MF main.d -fstack-usage -c main.c" },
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
    { file: "main.c", command: "clang -cc1 -emit-obj -o inner.o main.c" },
    { file: "main.c", command: "clang -c -oapp main.c" },
    { file: "lib/regex.c", command: "clang -c -oapp lib/regex.c" },
  ]);
  writeFileSync(join(folder, "g++"), "#!/bin/sh\necho 'g++ (GCC) 12.2.0'", { mode: 0o755 });
  writeFileSync(
    join(folder, "compile_commands.json"),
    readFileSync(join(folder, "compile_commands.json"), "utf8").replace("g++ -c", "./g++ -c"),
  );
  const before = shell("find . -type f | sort | xargs sha256sum").stdout;
  const { files, skipped } = tune();
  expect(shell("find . -type f -not -path './out/*' | sort | xargs sha256sum").stdout).toBe(before);
  expect(skipped.map(({ reason }) => reason).join("\n")).toMatch(
    /GCC.*CC=clang.*\n.*-flto.*\n.*absent\.c.*(\nOne command compiles it and other files into app.*){2}$/,
  );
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

test("only the named files and folders are searched, and the others keep what they have", () => {
  const { folder, shell, tune } = project();
  const namesIn = ({ files }) => files.map(({ file }) => file);
  const flagged = () => readFileSync(join(folder, "out/flags.mk"), "utf8").match(/^\S+(?=:.*CFLAGS)/gm);
  expect(shell("phasewalk tune . li")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no source at li."),
  });
  shell("ln -s lib linked");
  expect(namesIn(tune("linked/"))).toEqual(["lib/regex.c"]);
  expect(flagged()).toEqual(["lib/regex.o"]);

  expect(tune("./main.c --evaluations=17").stderr).toMatch(/main\.c: \d+ to.*\n.*regex\.c: unchanged/);
  expect(flagged()).toEqual(["main.o", "lib/regex.o"]);

  shell("echo 'int added(void) { return 7; }' >> lib/regex.c");
  expect(tune("main.c").skipped).toEqual([{ file: "lib/regex.c", reason: expect.stringContaining("has changed") }]);
  expect(flagged()).toEqual(["main.o"]);
});

test("flags that make the test fail are dropped, and stay dropped", () => {
  const { folder, shell, tune, bytesOf } = project();
  const command = 'MAKEFILES=out/flags.mk make -s && ! grep -q "^main.o.*mllvm" out/flags.mk && ./app';
  const { files } = tune(`--test='${command}'`);
  expect(files.map(({ flags, failsTest }) => [flags.length > 0, failsTest])).toEqual([
    [false, true],
    [true, false],
  ]);
  expect(["main.o", "lib/regex.o"].map(bytesOf)).toEqual([files[0].before, files[1].after]);
  expect(tune().files).toEqual(files);
  // A search that is asked to be longer, and finds the same flags, must not bring them back.
  shell(`sed -i.old 's/"evaluations": 16/"evaluations": 15/' out/tuned.json`);
  expect(tune().files).toEqual(files);

  const broken = shell("phasewalk tune compile_commands.json --evaluations=16 --output=out --test=false");
  expect([broken.status, broken.stderr]).toEqual([1, expect.stringContaining("fails even without any new flags")]);
  expect(shell("grep -c mllvm out/flags.mk").stdout).toBe("0\n");
  expect(existsSync(join(folder, "out/report.txt"))).toBe(false);
});

test("a test command is believed only for what it builds with the flags", () => {
  const { shell, tune } = project();
  const leftOut = (command) => tune(`--test='${command}'`).files.map((file) => file.isLeftOutOfTest);
  const { status, stderr } = shell(
    "phasewalk tune compile_commands.json --evaluations=16 --output=out --test='make -s && ./app'",
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/does not build with the new flags.*MAKEFILES=/)]);
  expect(shell("grep -c mllvm out/flags.mk").stdout).toBe("0\n");

  expect(leftOut("MAKEFILES=out/flags.mk make -s main.o")).toEqual([false, true]);
  expect(leftOut("MAKEFILES=out/flags.mk make -s && ./app && rm main.o lib/regex.o")).toEqual([false, false]);
  expect(shell("grep -c expects-this out/flags.mk").stdout).toBe("0\n");
});

test.each([
  { system: "Make", configure: "", database: "compile_commands.json", objects: ["lib/regex.o"] },
  {
    system: "CMake",
    configure: "cmake -B built -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-O2 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    database: "built/compile_commands.json",
    objects: ["whole", "empty"].map((target) => `built/CMakeFiles/${target}.dir/lib/regex.c.o`),
  },
])(
  "the printed command builds what is reported, with $system in an awkward folder",
  ({ configure, database, objects }) => {
    const name = "my firmware (v2, new)";
    const folder = join(
      folderWith({
        [`${name}/lib/regex.c`]: `#ifndef EMPTY\n${bundled("regex.c")}\n#endif`,
        [`${name}/Makefile`]: "all:\n\t$(MAKE) CC=clang CFLAGS=-O2 lib/regex.o\n",
        [`${name}/compile_commands.json`]:
          '[{"directory": ".", "file": "lib/regex.c", "command": "clang -O2 -c -o lib/regex.o lib/regex.c"}]',
        [`${name}/CMakeLists.txt`]:
          "cmake_minimum_required(VERSION 3.19)\nproject(app C)\nadd_library(whole lib/regex.c)\nadd_library(empty lib/regex.c)\ntarget_compile_definitions(empty PRIVATE EMPTY)\n",
      }),
      name,
    );
    const shell = (script) => {
      const { status, stdout, stderr } = inShell(folder, script, tools);
      expect(status, stderr).toBe(0);
      return stdout;
    };
    shell(configure);
    const tune = `phasewalk tune ${database} --evaluations=16`;
    const printed = shell(tune);
    shell(printed.trim().split("\n").at(-1));
    const { files } = JSON.parse(shell(`${tune} --json`));
    expect(files[0].after).toBeLessThan(files[0].atOz);
    expect(objects.map((object) => textAndData(readFileSync(join(folder, object))))).toEqual(
      files.map(({ after }) => after),
    );

    // CMake's database now holds the flags, which must not be taken for the project's own.
    expect(shell(`rm phasewalk-tune/tuned.json; ${tune}`)).toBe(printed);
  },
);

test("an option's value is not read as an option", () => {
  const kept = ["-mllvm", "-outliner-benefit-threshold=8", "-Xclang", "-opaque-pointers", "a.c"];
  const entry = { directory: ".", file: "a.c", arguments: ["clang", "-c", "-o", "b.o", ...kept] };
  const folder = folderWith({ "db.json": JSON.stringify([entry]) });
  expect(readDatabase(join(folder, "db.json"))).toMatchObject([{ object: "b.o", command: ["clang", ...kept] }]);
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
