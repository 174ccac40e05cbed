// The only script that holds TensorFlow.js. encoder/client.ts starts it on first use.
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { connectToPool, readData } from "../base/platform.ts";
import type { EncoderNews, EncoderRequest } from "./client.ts";
import { jobs } from "./work.ts";

/** The library is bundled to take no notice of Node, and is handed its WebAssembly, so both hosts go one way. */
async function startBackend(): Promise<void> {
  const wasm = await readData("tfjs-backend-wasm-simd.wasm");
  tf.env().set("PROD", true);
  tf.env().setPlatform("phasewalk", {
    fetch: async () => new Response(wasm as BodyInit),
    now: () => performance.now(),
    encode: (text) => new TextEncoder().encode(text),
    decode: (bytes) => new TextDecoder().decode(bytes),
    isTypedArray: (value): value is Uint8Array => ArrayBuffer.isView(value),
  });
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  setWasmPaths("", true);
  // Differentiation keeps a clone of most tensors. The backend's own kernel copies each out of its memory and
  // back, which slows training. Tensors never change, so this one shares, as the CPU's does.
  tf.unregisterKernel(tf.Identity, "wasm");
  tf.registerKernel({
    kernelName: tf.Identity,
    backendName: "wasm",
    kernelFunc({ inputs, backend }) {
      const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
      (backend as tf.KernelBackend).incRef(dataId);
      return { dataId, shape, dtype };
    },
  });
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js could not start.");
}

let backend: Promise<void> | undefined;

const answer = connectToPool<EncoderRequest, EncoderNews>(async ({ job, args }) => {
  try {
    backend ??= startBackend();
    await backend;
    const run = jobs[job] as (...given: unknown[]) => unknown;
    answer({ result: run(...args, (progress: unknown) => answer({ progress }, [])) }, []);
  } catch (error) {
    answer({ error: (error as Error).message }, []);
  }
});
