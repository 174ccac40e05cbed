// A worker: it holds one instance of the core, and runs the calls that the pool sends.
import glue from "phasewalk-glue";
import { connectToPool } from "../base/platform.ts";
import { needsSupply, type Reply, resultOf } from "../protocol/calls.ts";
import { type Instance, instantiate } from "../protocol/instance.ts";
import type { FromWorker, ToWorker, Work } from "./messages.ts";

let newInstance: () => Promise<Instance>;
let ownInstance: Promise<Instance>;
const replies: Reply[] = [];

function report(news: { running: string } | { aborted: string } | { finished: true }): void {
  send({ replies: replies.splice(0), ...news }, []);
}

async function work({ supplies, calls, slice = Infinity, fresh }: Work): Promise<void> {
  try {
    const instance = await (fresh ? newInstance() : ownInstance);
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
  } else {
    newInstance = () => instantiate(glue, message.module, (running) => report({ running }));
    ownInstance = newInstance();
  }
});
