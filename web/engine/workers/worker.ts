// A worker: it holds an instance of the core for each back end in use, and runs the calls that the pool sends.
import glue from "phasewalk-glue";
import { connectToPool } from "../base/platform.ts";
import { needsSupply, type Reply, resultOf } from "../protocol/calls.ts";
import { addRest, type Instance, instantiate, type RunPass } from "../protocol/instance.ts";
import { openInterpreter } from "../user-passes/interpreter.ts";
import type { FromWorker, ToWorker, Work } from "./messages.ts";

interface Core {
  own: Promise<Instance>;
  makeNew(): Promise<Instance>;
}

const cores = new Map<string, Core>();
const replies: Reply[] = [];
/** It is there from the first program that has passes of its own. All instances share it. */
let interpret: RunPass | undefined;

function report(news: { running: string } | { aborted: string } | { finished: true }): void {
  send({ replies: replies.splice(0), ...news }, []);
}

async function work({ backEnd, supplies, calls, slice = Infinity, fresh, interpreter }: Work): Promise<void> {
  try {
    const core = cores.get(backEnd);
    if (!core) throw new Error(`This worker was not sent the back end ${backEnd}.`);
    const instance = await (fresh ? core.makeNew() : core.own);
    if (interpreter)
      interpret ??= await openInterpreter(interpreter, resultOf(instance({ method: "passApi", request: {} })));
    for (const supply of supplies) resultOf(instance(supply));
    const end = performance.now() + slice;
    for (const call of calls) {
      const reply = instance(call);
      replies.push(reply);
      if (needsSupply(reply) || performance.now() > end) break;
    }
    report({ finished: true });
  } catch (error) {
    report({ aborted: (error as Error).message });
  }
}

const send = connectToPool<ToWorker, FromWorker>((message) => {
  if ("calls" in message) {
    void work(message);
  } else if (message.isRest) {
    const { own, makeNew } = cores.get(message.backEnd) as Core;
    const complete = async (instance: Promise<Instance>): Promise<Instance> => addRest(await instance, message.module);
    cores.set(message.backEnd, { own: complete(own), makeNew: () => complete(makeNew()) });
  } else {
    const makeNew = (): Promise<Instance> =>
      instantiate(glue, message.module, {
        onWork: (running) => report({ running }),
        runPass: (...pass) => (interpret as RunPass)(...pass),
      });
    cores.set(message.backEnd, { own: makeNew(), makeNew });
  }
});
