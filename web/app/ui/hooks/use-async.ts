import { HeldError, PhasewalkError } from "phasewalk";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf, retrySteps, type State, shown } from "../../state/index.ts";

export type Async<Value> =
  | { status: "pending"; value?: undefined }
  | { status: "done"; value: Value }
  | { status: "failed"; value?: undefined; error: string; retry: (() => void) | undefined };

/** The same input would be refused again. */
const isRefusal = (error: unknown): boolean =>
  error instanceof PhasewalkError && error.kind === "input" && !(error instanceof HeldError);

const pending = { status: "pending" } as const;

/**
 * The result of `compute` for these very `inputs`, never for earlier ones. When they change, its
 * signal is aborted. It stays pending if `compute` returns nothing.
 */
export function useAsync<Value>(
  compute: (stop: AbortSignal) => Promise<Value> | undefined,
  inputs: unknown[],
): Async<Value> {
  const [attempts, setAttempts] = useState(0);
  const turn = useMemo(() => ({}), [...inputs, attempts]);
  const [settled, settle] = useState<{ turn: object; result: Async<Value> } | undefined>(undefined);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const finish = (result: Async<Value>): unknown => stop.signal.aborted || settle({ turn, result });
    const retry = (): void => {
      retrySteps();
      setAttempts(attempts + 1);
    };
    compute(stop.signal)?.then(
      (value) => finish({ status: "done", value }),
      (error: unknown) =>
        finish({ status: "failed", error: messageOf(error), retry: isRefusal(error) ? undefined : retry }),
    );
    return () => stop.abort();
  }, [turn]);
  return settled?.turn === turn ? settled.result : pending;
}

/** Something computed from the selected state. It is pending while that state is. */
export function useShown<Value>(
  compute: (state: State, stop: AbortSignal) => Promise<Value>,
  inputs: unknown[] = [],
): Async<Value> {
  const state = shown.value;
  return useAsync((stop) => state && compute(state, stop), [state, ...inputs]);
}
