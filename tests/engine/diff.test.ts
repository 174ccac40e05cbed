// The page's diff, on the engine's own output.
import { catalog, make } from "phasewalk";
import { expect, test } from "vitest";
import { compareCode } from "../../web/app/diff/compare.ts";

function changedLines(before: string, after: string) {
  return compareCode(before, after, "ir").parts.flatMap((part) =>
    [...part.kinds].flatMap((kind, row) => {
      const lines = [`-${part.before.texts[part.left[row]]}`, `+${part.after.texts[part.right[row]]}`];
      return kind === "=" ? [] : lines.filter((line) => !line.endsWith("undefined"));
    }),
  );
}

const inFunction = (...lines: string[]) => ["define i32 @f(ptr %p, ptr %q) {", ...lines, "}"].join("\n");

test("renumbered values, labels, metadata and attributes are no change", () => {
  const before = `${inFunction("%0 = alloca i8", "%1 = load i32, ptr %p, !tbaa !1", "br label %2", "2:  ; preds = %9", "call void @g(i32 %1) #1")}
attributes #1 = { cold }
!1 = !{!2}
!2 = !{!"int"}`;
  const after = `${inFunction("%0 = load i32, ptr %p, !tbaa !5", "br label %1", "1:  ; preds = %8", "call void @g(i32 %0) #0")}
attributes #0 = { cold }
!0 = !{!"int"}
!5 = !{!0}`;
  expect(changedLines(before, after)).toEqual(["-%0 = alloca i8"]);
});

test("another value, string or metadata node behind a number is a change", () => {
  const loads = ["%0 = load i32, ptr %p", "%1 = load i32, ptr %q"];
  expect(changedLines(inFunction(...loads, "ret i32 %0"), inFunction(...loads, "ret i32 %1"))).toEqual([
    "-ret i32 %0",
    "+ret i32 %1",
  ]);
  expect(changedLines('@s = c"%5d #1"', '@s = c"%6d #1"')).toHaveLength(2);
  const tagged = (name: string) => `${inFunction("ret void, !note !0")}\n!0 = !{!"${name}"}`;
  expect(changedLines(tagged("a"), tagged("b"))).toContain("+ret void, !note !0");
});

test("each side of a diff holds every line of what changed, once and in order", async () => {
  const env = await make("llvm-v0");
  for (const { name } of catalog.benchmarks.filter((_, index) => index % 6 === 0)) {
    await env.reset({ benchmark: name });
    const before = await env.observe(["NamedIr", "asm"]);
    await env.multistep(["sroa", "inline", "instcombine"]);
    const after = await env.observe(["NamedIr", "asm"]);
    for (const [form, language] of (["ir", "asm"] as const).entries()) {
      const { parts, unchangedFunctions } = compareCode(before[form], after[form], language);
      expect(parts.filter((part) => part.isFunction).length + unchangedFunctions).toBe(
        // WebAssembly wraps `main` in a function of its own.
        before[form].match(/^define |^\tend_function/gm).length,
      );
      for (const part of parts) {
        expect(part.left.filter((index) => index >= 0)).toEqual([...part.before.texts.keys()]);
        expect(part.right.filter((index) => index >= 0)).toEqual([...part.after.texts.keys()]);
      }
      expect(compareCode(after[form], after[form], language).parts).toEqual([]);
    }
  }
  await env.close();
});
