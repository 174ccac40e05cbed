// The language that the page takes pasted code for.
import { catalog, readBenchmarkSource } from "phasewalk";
import { expect, test } from "vitest";
import { guessExtension } from "../../../web/app/programs/language.ts";

const body = "int f(void) { return 1; }";

test.each([
  ["c", `// like std::vector\n${body}`],
  ["c", `/*\nnamespace and\ntemplate <typename T>\ndefine i32 @f() {\n*/\r\n${body}`],
  ["c", `char quote = '"';\nconst char *s = "std::string // \\" std::map";\n${body}`],
  ["c", `#ifdef __cplusplus\n#include <cstdio>\nusing namespace std;\n#endif\n${body}`],
  ["c", '/* a */ #include "a.h"'],
  ["cpp", `const char *s = "http://x"; std::string t;\n${body}`],
  ["cpp", `/* mine */ #include <vector>\n${body}`],
  ["cpp", `// C, once\ntemplate <class T> T g(T);\n${body}`],
  ["ll", '; like std::vector\n@s = global [2 x i8] c"/*"\ndefine void @"a//b"() {\n ret void\n}'],
  ["ll", "; from src/*.c\ndefine void @f() {\n ret void\n}"],
  [undefined, "see https://example.org (soon)"],
])("%s: %j", (extension, text) => {
  expect(guessExtension(text)).toBe(extension);
});

test("each bundled program is taken for its own language", async () => {
  for (const { name, file } of catalog.benchmarks) {
    const { data } = await readBenchmarkSource(name);
    expect(guessExtension(Buffer.from(data).toString()), name).toBe(file.split(".").at(-1));
  }
});
