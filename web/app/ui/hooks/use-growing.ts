import { useState } from "preact/hooks";
import { type Async, useAsync } from "./use-async.ts";

/** As `useAsync`, for long work that can `report` what it has so far. `soFar` is the latest report or the result. */
export function useGrowing<Value>(
  compute: (report: (soFar: Value) => void, stop: AbortSignal) => Promise<Value> | undefined,
  inputs: unknown[],
): { result: Async<Value>; soFar: Value | undefined } {
  const [latest, setLatest] = useState<{ soFar: Value; stop: AbortSignal } | undefined>(undefined);
  const result = useAsync((stop) => {
    setLatest(undefined);
    return compute((soFar) => stop.aborted || setLatest({ soFar, stop }), stop);
  }, inputs);
  return { result, soFar: result.value ?? (latest?.stop.aborted ? undefined : latest?.soFar) };
}
