// The core's tables, from the native build, so that a change to them needs no build for WebAssembly.
import { NativeCore } from "../../../tests/support/native.ts";
import { buildTargets } from "../../../wasm/toolchain/core-build.ts";
import type { CoreCatalog } from "../../engine/protocol/messages.generated.ts";

// The native core need not spend time on its assertions here.
process.env.PHASEWALK_TIMED = "1";

await buildTargets("native", ["phasewalk-native"]);
const core = new NativeCore();
export const catalog: CoreCatalog = await core.call("catalog", {});
core.close();
