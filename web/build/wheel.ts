// `npm run wheel` writes the Python package into the checkout's top folder, as `npm pack` does the npm package.
import { basename } from "node:path";
import { checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { buildWheel } from "./python.ts";

runScript(async () => console.log(basename(await buildWheel(checkout))));
