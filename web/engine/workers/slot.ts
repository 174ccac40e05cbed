// A slot is a place in the pool. Its worker may be replaced at any time, and callers see only their replies.
//
// A worker holds nothing but caches, so a new one may lack what a call needs. It then says so, and the slot supplies
// that and asks again:
//
//   slot: step                 worker: I lack the program
//   slot: open it, then step   worker: the step's result
//
// Data files, and the results of linking and running a program, reach the core in the same way.

import { PhasewalkError } from "../base/errors.ts";
import { Queue } from "../base/queue.ts";
import { answerHost } from "../execution/host-jobs.ts";
import {
  type Call,
  callOf,
  type MethodName,
  type Need,
  needsSupply,
  type Reply,
  type Request,
  type Result,
  resultOf,
} from "../protocol/calls.ts";
import { readAsset } from "../protocol/host.ts";
import type { HostAnswer, NeedsHost, PassFile } from "../protocol/messages.generated.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { type Attempt, CoreWorker, stoppedError } from "./core-worker.ts";
import { compiledInterpreter, firstBackEnd } from "./module.ts";

/** All that a worker needs to open a program. */
export interface ProgramData {
  id: string;
  backEnd: string;
  bitcode: Uint8Array;
  source: string;
  passFiles?: PassFile[];
  /** Its options, which say with what arguments and input it is run. */
  choice?: ProgramChoice;
}

export interface CallSettings {
  program?: ProgramData | undefined;
  /** It is that of the program unless told. */
  backEnd?: string;
  /** The seconds that each pass may take. */
  deadline?: number | undefined;
  /** The worker comes back after the call in which this many milliseconds have passed. */
  slice?: number;
  /** Runs the calls in a new instance of the core, which has nothing in its caches. */
  fresh?: boolean;
  /** Aborted once nobody waits for the replies. */
  unwanted?: AbortSignal;
  /** Called when a worker died through no fault of its call, which is then run again. */
  onRetry?: (message: string) => void;
  /** Computes the user's own reward for a state. `step` reaches the worker that has that state. */
  score?:
    | ((need: NeedsHost, step: (request: Request<"step">) => Promise<Result<"step">>) => Promise<HostAnswer>)
    | undefined;
}

/** A call that may share a message with others. */
interface Sharer {
  call: Call;
  program: ProgramData;
  deadline: number;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** A shared message comes back this often, so that no reply waits long for the calls after it. */
const sharedSliceMilliseconds = 25;

export const defaultDeadline = 30;

function openCall({ id, bitcode, source, passFiles }: ProgramData): Call {
  return { ...callOf("open", { bitcode, source, passFiles }), programId: id };
}

/** A script may have passed a function or a symbol, which cannot be posted to a worker. */
function explainUnsendable(error: Error): never {
  throw error.name === "DataCloneError" ? new PhasewalkError(`An option is not plain data: ${error.message}`) : error;
}

function firstResult<Name extends MethodName>({ replies, failure }: Attempt<Name>): Result<Name> {
  if (!replies[0]) throw failure;
  return resultOf(replies[0]);
}

export class Slot {
  readonly #worker: CoreWorker;
  readonly #queue = new Queue();
  readonly #sharers = new Set<Sharer>();

  constructor({ holdsOnlyCaches = true } = {}) {
    this.#worker = new CoreWorker(holdsOnlyCaches);
  }

  /** Starts the worker now, so that it is ready by the first call. Without a back end, it gets no module yet. */
  warmUp(backEnd: string | undefined): void {
    this.#worker.start();
    // A failure is ignored here, because the first call that needs the worker will report it.
    if (backEnd !== undefined) this.#worker.warmUp(backEnd).catch(() => {});
  }

  /** Runs calls in order. At least the first gets a reply or a failure. */
  run<Name extends MethodName>(calls: Call<Name>[], settings: CallSettings = {}): Promise<Attempt<Name>> {
    return this.#queue.run(() => this.#runNow(calls, settings)).catch(explainUnsendable) as Promise<Attempt<Name>>;
  }

  /** `programs` has each call's own program, if they are not all that of `settings`. */
  async #runNow(calls: Call[], settings: CallSettings, programs: ProgramData[] = []): Promise<Attempt> {
    const { deadline = defaultDeadline, slice, fresh, onRetry, unwanted } = settings;
    const { backEnd = settings.program?.backEnd ?? firstBackEnd } = settings;
    const programOf = (index: number): ProgramData | undefined => programs[index] ?? settings.program;
    const addressed = calls.map((call, index) => ({ ...call, programId: programOf(index)?.id }));
    const replies: Reply[] = [];
    let supplies = fresh && settings.program ? [openCall(settings.program)] : [];
    let lastRetried = -1;
    let end = calls.length;

    for (;;) {
      const hasPasses = programOf(replies.length)?.passFiles?.length;
      const interpreter = supplies.length > 0 && hasPasses ? await compiledInterpreter() : undefined;
      const work = { backEnd, supplies, calls: addressed.slice(replies.length, end), slice, fresh, interpreter };
      const attempt = await this.#worker.attempt(work, deadline, unwanted);
      replies.push(...attempt.replies);

      const last = attempt.replies.at(-1);
      if (last && needsSupply(last)) {
        replies.pop();
        if (unwanted?.aborted) return { replies, failure: stoppedError() };
        // Supplying it may mean a link and a run, which use up the slice. So no further call is begun after it.
        if (slice !== undefined) end = replies.length + 1;
        supplies = [
          ...(fresh ? supplies : []),
          await this.#supplyCall(last.need, { ...settings, program: programOf(replies.length) }),
        ];
      } else if (attempt.failure?.kind === "worker" && lastRetried !== replies.length) {
        lastRetried = replies.length;
        onRetry?.(`${attempt.failure.message} Its work was done again on a new one.`);
      } else {
        return { ...attempt, replies };
      }
    }
  }

  async #supplyCall(need: Need, { program, deadline, score }: CallSettings): Promise<Call> {
    if (need.kind === "asset") return callOf("addAsset", { name: need.name, data: await readAsset(need.name) });
    if (need.kind === "host") {
      const step = async (request: Request<"step">): Promise<Result<"step">> =>
        firstResult((await this.#runNow([callOf("step", request)], { program, deadline })) as Attempt<"step">);
      const answer = await (score && need.task === "score" ? score(need, step) : answerHost(need, program?.choice));
      return callOf("addHostAnswer", { question: need.question, answer });
    }
    if (!program) throw new Error("A call that needs a program was made without one.");
    return openCall(program);
  }

  async call<Name extends MethodName>(
    method: Name,
    request: Request<Name>,
    settings: CallSettings = {},
  ): Promise<Result<Name>> {
    return firstResult(await this.run([callOf(method, request)], settings));
  }

  /** As `call`, but calls that wait for the worker together go in one message, as the steps of many episodes do. */
  async callInCompany<Name extends MethodName>(
    method: Name,
    request: Request<Name>,
    settings: { program: ProgramData; deadline: number },
  ): Promise<Result<Name>> {
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.#sharers.add({ call: callOf(method, request), ...settings, resolve, reject });
      // Each turn settles at least one sharer, so there are always enough turns.
      void this.#queue.run(() => this.#runSharers([...this.#sharers]));
    }).catch(explainUnsendable);
    return resultOf(reply as Reply<Name>);
  }

  async #runSharers(waiting: Sharer[]): Promise<void> {
    const [first] = waiting;
    if (!first) return;
    const { program, deadline } = first;
    const alike = waiting.filter((other) => other.program.backEnd === program.backEnd && other.deadline === deadline);
    const take = (index: number): Sharer => {
      this.#sharers.delete(alike[index] as Sharer);
      return alike[index] as Sharer;
    };
    try {
      const { replies, failure } = await this.#runNow(
        alike.map((each) => each.call),
        { program, deadline, slice: sharedSliceMilliseconds },
        alike.map((each) => each.program),
      );
      for (const [index, reply] of replies.entries()) take(index).resolve(reply);
      if (failure) take(replies.length).reject(failure);
    } catch (error) {
      // Only a call that runs alone can be blamed.
      if (alike.length > 1) return this.#runSharers([first]);
      take(0).reject(error);
    }
  }
}
