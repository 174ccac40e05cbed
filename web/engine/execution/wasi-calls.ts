// Our own versions of some WASI calls. They replace those of the library browser_wasi_shim ("the shim") where it is
// wrong, or where a run must be repeatable.
import { wasi as codes, type WASI } from "@bjorn3/browser_wasi_shim";

const subscriptionBytes = 48;
const eventBytes = 32;

/** The clock and the random bytes that a program sees. */
interface World {
  /** In nanoseconds. */
  now(clock: number): bigint;
  wait(nanoseconds: bigint): void;
  calls: WASI["wasiImport"];
}

function realWorld(): World {
  const now = (clock: number): bigint =>
    clock === codes.CLOCKID_REALTIME ? BigInt(Date.now()) * 1_000_000n : BigInt(Math.round(performance.now() * 1e6));
  return {
    now,
    wait(nanoseconds) {
      // A worker cannot sleep without shared memory.
      const end = now(codes.CLOCKID_MONOTONIC) + nanoseconds;
      while (now(codes.CLOCKID_MONOTONIC) < end);
    },
    calls: {},
  };
}

/** Each look at the clock takes a millisecond, and a wait only moves the clock. */
function repeatableWorld(memory: () => DataView): World {
  let time = 0n;
  let seed = 1;
  return {
    now: () => time,
    wait(nanoseconds) {
      time += nanoseconds;
    },
    calls: {
      clock_time_get(_clock: number, _precision: bigint, result: number) {
        time += 1_000_000n;
        memory().setBigUint64(result, time, true);
        return 0;
      },
      random_get(start: number, length: number) {
        const view = memory();
        for (let at = start; at < start + length; at++) {
          seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
          view.setUint8(at, seed >>> 24);
        }
        return 0;
      },
    },
  };
}

export function ownCalls(wasi: WASI, repeatable: boolean): WASI["wasiImport"] {
  const memory = (): DataView => new DataView(wasi.inst.exports.memory.buffer);
  const world = repeatable ? repeatableWorld(memory) : realWorld();

  /** Nanoseconds until the subscription at this address is met. The three streams are always ready. */
  function delayOf(at: number): bigint {
    const view = memory();
    if (view.getUint8(at + 8) !== codes.EVENTTYPE_CLOCK) return 0n;
    const isAbsolute = view.getUint16(at + 40, true) & codes.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
    const delay = view.getBigUint64(at + 24, true) - (isAbsolute ? world.now(view.getUint32(at + 16, true)) : 0n);
    return delay > 0n ? delay : 0n;
  }

  // The shim throws a string from these, which would end the program.
  const noSocket = (): number => codes.ERRNO_NOTSOCK;
  return {
    ...world.calls,
    // The shim counts characters, and then writes bytes.
    args_sizes_get(count: number, size: number) {
      memory().setUint32(count, wasi.args.length, true);
      memory().setUint32(size, new TextEncoder().encode(wasi.args.join("\0")).length + 1, true);
      return 0;
    },
    // The shim takes every time as relative, knows only the real clock, and leaves the number of events unset.
    poll_oneoff(subscriptions: number, events: number, count: number, eventCount: number) {
      if (count === 0) return codes.ERRNO_INVAL;
      const all = Array.from({ length: count }, (_, index) => subscriptions + index * subscriptionBytes);
      const delays = all.map(delayOf);
      const [least = 0n] = delays.toSorted((a, b) => Number(a - b));
      world.wait(least);
      const view = memory();
      const met = all.filter((_, index) => delays[index] === least);
      for (const [index, at] of met.entries()) {
        const event = events + index * eventBytes;
        new Uint8Array(view.buffer, event, eventBytes).fill(0);
        view.setBigUint64(event, view.getBigUint64(at, true), true);
        view.setUint8(event + 10, view.getUint8(at + 8));
      }
      view.setUint32(eventCount, met.length, true);
      return 0;
    },
    proc_raise: () => codes.ERRNO_NOSYS,
    sock_accept: noSocket,
    sock_recv: noSocket,
    sock_send: noSocket,
    sock_shutdown: noSocket,
  };
}
