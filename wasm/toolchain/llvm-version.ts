// LLVM's version. It is pinned once, in environments/native.yml, and the source and the wasm build follow that.
import { readFileSync } from "node:fs";
import { environmentFile } from "./tools.ts";

export const llvmVersion = /llvmdev=([\d.]+)/.exec(readFileSync(environmentFile("native"), "utf8"))?.[1] as string;
export const llvmMajor = Number.parseInt(llvmVersion, 10);
