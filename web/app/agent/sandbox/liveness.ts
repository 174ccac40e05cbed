// Whether a script has work left, by Node's rule: it has while a timer or a file is pending, or a worker is busy.
const pending = new Set<unknown>();
const { setTimeout, setInterval, clearTimeout } = globalThis as unknown as Window;
const pollMilliseconds = 50;
/** It bridges short waits that nothing counts. */
const quietPolls = 4;

export function keepAlive<Value>(work: Promise<Value>): Promise<Value> {
  pending.add(work);
  return work.finally(() => pending.delete(work));
}

export function setBusy(worker: Worker, isBusy: boolean): void {
  if (isBusy) pending.add(worker);
  else pending.delete(worker);
}

export function countTimers(): void {
  const counted =
    (start: Window["setTimeout"], repeats: boolean) =>
    (callback: (...rest: unknown[]) => void, delay?: number, ...rest: unknown[]): number => {
      const id = start(() => {
        if (!repeats) pending.delete(id);
        callback(...rest);
      }, delay);
      pending.add(id);
      return id;
    };
  const clear = (id?: number): void => {
    pending.delete(id);
    clearTimeout(id);
  };
  Object.assign(globalThis, {
    setTimeout: counted(setTimeout, false),
    setInterval: counted(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
  });
}

export async function untilIdle(): Promise<void> {
  for (let quiet = 0; quiet < quietPolls; quiet = pending.size === 0 ? quiet + 1 : 0) {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
  }
}
