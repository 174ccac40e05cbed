// In this folder: `npx vite`, or `npx vite build`. Vite finds the worker and the WebAssembly by itself.
import { make, type StepResult } from "phasewalk";

const env = await make("llvm-ic-v0", { benchmark: "gcd", observationSpace: "IrInstructionCount" });
const before = await env.reset();
const after: StepResult = await env.step("sroa");
document.querySelector("output")?.replaceChildren(`sroa: ${before} to ${after.observation} instructions`);
