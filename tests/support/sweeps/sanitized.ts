// Random episodes on the native core, built with AddressSanitizer and UBSan. LLVM's own library is not instrumented.
import fc from "fast-check";
import { catalog, loadProgram } from "phasewalk";
import { NativeCore } from "../native.ts";

// LLVM's allocators poison memory in its headers and would unpoison it in its library.
process.env.ASAN_OPTIONS = "allow_user_poisoning=0";

const episodes = 40;
const episodeLength = 25;
const programs = catalog.benchmarks.filter(({ instructions }) => instructions <= 1000);
const action = fc.constantFrom(...catalog.actions.map(({ name }) => name));
const observation = fc.constantFrom(
  ...["Ir", "IrSha1", "Bitcode", "LexedIr", "InstCountDict", "Programl", "ObjectTextSizeBytes", "CodeSizeBytes", "asm"],
);

/** Takes 1,000 steps in one process. It says what is wrong, if a sanitizer objects on the way or at the exit. */
export async function walkSanitized(seed: number): Promise<string | undefined> {
  const native = new NativeCore("sanitized");
  const { name } = programs[seed % programs.length];
  const program = await loadProgram({ benchmark: name, target: seed % 2 ? "x86-64" : "wasm32" });
  await native.open(program);
  const walk = fc.tuple(fc.array(action, { minLength: episodeLength, maxLength: episodeLength }), observation);
  for (const [steps, last] of fc.sample(walk, { seed, numRuns: episodes, unbiased: true })) {
    let episode = await native.call("configure", {});
    for (const [taken, step] of steps.entries()) {
      const observations = [taken === episodeLength - 1 ? last : "Autophase"];
      const request = { episode, history: steps.slice(0, taken), actions: [step], observations };
      try {
        ({ episode } = await native.call("step", request, program.id));
      } catch (error) {
        native.close();
        return `${name} ${steps.slice(0, taken + 1)}, observing ${observations}: ${error}`;
      }
    }
  }
  native.close();
  return (await native.ended) === 0 ? undefined : `${name}: a sanitizer objected at the exit.`;
}
