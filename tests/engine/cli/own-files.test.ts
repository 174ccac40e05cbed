// The command line reads a program from the disk as clang would, and passes on its output as it is.
import { filesOf, loadProgram, readLink } from "phasewalk";
import { expect, test } from "vitest";
import { inShell } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";

test("headers are found however the source asks for them, and no other file goes into a link", () => {
  const headers = ["late.h", "nested.h", "option.h", "probed.h", "spelt.h", "spliced.h", "commented.h", "wrapped.h"];
  const folder = folderWith({
    ...Object.fromEntries([...headers, "key.txt", "old.h", "inc/angled.h"].map((name) => [name, "\n"])),
    "names.h": '#define LATE "late.h"\n#define INNER "nested.h"\n#define OUTER INNER\n',
    "answer.bin": "*",
    "main.c": String.raw`#include "names.h" // and src/*.h
#include LATE
#include OUTER
#include OPTION
#define ANGLED <angled.h>
#include ANGLED
#define QUOTE(name) #name
#include QUOTE(spelt.h)
#include \
  "spliced.h"
/* own */ # /* really */ include "commented.h"
// #include "old.h"
#define KEY "key.txt"
#define HAS(name) __has_include(name)
#if __has_include("probed.h") && HAS("wrapped.h") && defined(KEY) // see key.txt
int main(void) {
  return
#embed "answer.bin"
  ;
}
#endif
`,
  });
  const program = `main.c -Iinc -std=c23 -DOPTION='"option.h"'`;
  expect(inShell(folder, `phasewalk execute ${program}`)).toMatchObject({ status: 42, stderr: "" });
  const names = filesOf(readLink(inShell(folder, `phasewalk link ${program}`).stdout).program).map(({ name }) => name);
  expect(names.sort()).toEqual([...headers, "answer.bin", "inc/angled.h", "main.c", "names.h"].sort());
});

test("execute passes on output that is not text, byte for byte", () => {
  const folder = folderWith({
    "a.c": String.raw`#include <stdio.h>
int main(void) { printf("\xef\xbb\xbf\xff\x80"); fputs("\xfe", stderr); }`,
  });
  const { stdout } = inShell(folder, "phasewalk execute a.c >out 2>err; cat out err | od -An -tx1");
  expect(stdout.trim().split(/\s+/)).toEqual(["ef", "bb", "bf", "ff", "80", "fe"]);
});

test("evaluate takes flags that suit only the user's own programs", () => {
  const folder = folderWith({ "n.h": "#define N 3\n", "set/a.c": "int f(int x) { return x * N; }\n" });
  const { stdout, stderr } = inShell(folder, "phasewalk evaluate set -include n.h -nostdinc --evaluations=3 --json");
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({ runs: 1, failures: [] });
});

test("a source that is only included is not compiled by itself, in a link too", async () => {
  const folder = folderWith({
    "main.c": '#define NAME answer\n#include "lib/body.c"\nint main(void) { return answer(); }\n',
    "lib/body.c": "int NAME(void) { return 42; }\nint shared = 1;\n",
  });
  expect(inShell(folder, "phasewalk execute main.c")).toMatchObject({ status: 42, stderr: "" });
  const { program, includeOnly } = readLink(inShell(folder, "phasewalk link main.c").stdout);
  expect((await loadProgram({ program, includeOnly })).units).toEqual(["main.c"]);
});

test("a source that is included and could stand alone is a unit only if it is named", () => {
  const folder = folderWith({
    "wide.c": '#define NAME wide\n#include "narrow.c"\n#if 0\n#include "unused.c"\n#endif\n',
    "narrow.c": "#ifndef NAME\n#define NAME narrow\n#endif\nint NAME(void) { return 1; }\n",
    "unused.c": "int unused(void) { return 2; }\n",
  });
  const symbolsOf = (files) =>
    JSON.parse(inShell(folder, `phasewalk size ${files} --target=thumb --json`).stdout).symbols.map(({ name }) => name);
  expect(symbolsOf("wide.c")).toEqual(["wide"]);
  expect(symbolsOf("wide.c narrow.c").sort()).toEqual(["narrow", "wide"]);
});
