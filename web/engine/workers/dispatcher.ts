// Handing out jobs to the slots of the pool, for searches, previews and training. It never looks inside a call or a
// reply.
//
// A slot is given a batch of calls, and may answer only the first few, because its slice of time ran out or a call cost
// it its worker. Given [a, b, c, d], it may come back with [reply to a, failure of b], which leaves c and d to do.
//
// A search's coordinator chooses each batch itself, through `handOut`. Previews and training have a plain list of jobs,
// which `runAll` shares out.

/** What the dispatcher needs of a slot. */
export interface BatchRunner<Call, Reply, Settings> {
  run(calls: Call[], settings: Settings): Promise<{ replies: Reply[]; failure?: Error }>;
}

/** The reply to a call, or the reason why the call cost its worker. */
export type JobResult<Reply> = { reply: Reply } | { failure: Error };

export interface JobList<Job, Call, Reply, Settings> {
  jobs: Job[];
  /** The most jobs that a slot takes at once. It takes neighbours, which often share work in its caches. */
  largestShare: number;
  batchOf(jobs: [Job, ...Job[]]): { calls: Call[]; settings: Settings };
  /** Called once for each job, in any order. */
  onResult(index: number, result: JobResult<Reply>): void;
  /** Aborting it ends the list at once, and no more results are reported. */
  signal?: AbortSignal | undefined;
}

/** It serves one search, one set of previews or one training run. Several dispatchers may share the same slots. */
export class Dispatcher<Call, Reply, Settings> {
  readonly #slots: BatchRunner<Call, Reply, Settings>[];
  readonly #idle: Set<number>;
  #fault: { error: unknown } | undefined;
  #resolveChange = (): void => {};

  constructor(slots: BatchRunner<Call, Reply, Settings>[]) {
    this.#slots = slots;
    this.#idle = new Set(slots.keys());
  }

  /** The indices of the slots that hold no batch from this dispatcher, with the longest idle first. */
  get idle(): number[] {
    return [...this.#idle];
  }

  /** Gives a slot a batch. `onDone` gets the results of the calls that the slot reached, in order. */
  handOut(index: number, calls: Call[], settings: Settings, onDone: (results: JobResult<Reply>[]) => void): void {
    const slot = this.#slots[index];
    if (!slot) throw new RangeError(`There is no slot ${index}.`);
    this.#idle.delete(index);
    slot
      .run(calls, settings)
      .then(({ replies, failure }) => {
        onDone([...replies.map((reply) => ({ reply })), ...(failure ? [{ failure }] : [])]);
        this.#idle.add(index);
      })
      .catch((error: unknown) => {
        this.#fault = { error };
      })
      .finally(this.wake);
  }

  /** Resolves when a batch next comes back, or `wake` is called. Only the latest of these promises ever resolves. */
  nextChange(): Promise<void> {
    return new Promise((resolve) => {
      this.#resolveChange = resolve;
    });
  }

  readonly wake = (): void => this.#resolveChange();

  /** Throws if a batch could not be run at all, as when a file that it needs did not load. */
  throwIfFaulty(): void {
    if (this.#fault) throw this.#fault.error;
  }

  /** Keeps every slot busy until each job has a result. */
  async runAll<Job>(list: JobList<Job, Call, Reply, Settings>): Promise<void> {
    const { jobs, largestShare, batchOf, onResult, signal } = list;
    // Each slot owns the jobs from `next` up to `end`, and keeps them until it has reached them all.
    const shares = new Map<number, { next: number; end: number }>();
    let sharedOut = 0;
    const isOver = (): boolean => !!signal?.aborted || !!this.#fault;

    const takeShare = (): { next: number; end: number } => {
      const next = sharedOut;
      // Shares shrink towards the end of the list, so that the slots finish together.
      sharedOut += Math.min(largestShare, Math.ceil((jobs.length - next) / (2 * this.#slots.length)));
      return { next, end: sharedOut };
    };
    const feed = (index: number): void => {
      const held = shares.get(index);
      const share = held && held.next < held.end ? held : takeShare();
      if (share.next === share.end) return;
      shares.set(index, share);
      const { calls, settings } = batchOf(jobs.slice(share.next, share.end) as [Job, ...Job[]]);
      this.handOut(index, calls, settings, (results) => {
        for (const result of results) if (!isOver()) onResult(share.next++, result);
      });
    };

    signal?.addEventListener("abort", this.wake);
    try {
      while (!isOver()) {
        const changed = this.nextChange();
        for (const index of this.idle) feed(index);
        if (this.#idle.size === this.#slots.length) break;
        await changed;
      }
      this.throwIfFaulty();
    } finally {
      signal?.removeEventListener("abort", this.wake);
    }
  }
}
