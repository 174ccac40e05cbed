import { useRef } from "preact/hooks";

/** The last value that was not undefined. A menu made from it stays, and keeps the focus, while the next one loads. */
export function useLatest<Value>(value: Value | undefined): Value | undefined {
  const latest = useRef(value);
  latest.current = value ?? latest.current;
  return latest.current;
}
