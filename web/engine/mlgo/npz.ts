// Writing a NumPy archive. It is built apart from the engine, so that its library loads on first use.
import { strToU8, zipSync } from "fflate";
import { dump } from "npyjs";
import type { TensorSpec } from "../protocol/mlgo-types.ts";

/** Each column holds `count` tensors of its spec, flat. */
export function writeNpz(
  columns: Iterable<{ spec: TensorSpec; values: Iterable<number> & ArrayLike<number> }>,
  count: number,
  signature: object,
): Uint8Array<ArrayBuffer> {
  const files: Record<string, Uint8Array> = { "signature.json": strToU8(JSON.stringify(signature, null, 1)) };
  for (const { spec, values } of columns) {
    const elements = spec.dtype === "float32" ? new Float32Array(values) : new BigInt64Array(values.length);
    if (elements instanceof BigInt64Array) {
      for (let at = 0; at < values.length; at++) if (values[at]) elements[at] = BigInt(values[at] as number);
    }
    files[`${spec.name}.npy`] = new Uint8Array(dump(elements, [count, ...spec.shape]));
  }
  return zipSync(files, { level: 1 }) as Uint8Array<ArrayBuffer>;
}
