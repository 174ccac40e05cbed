// A worker: it holds one instance of the core, and runs the calls that the pool sends.
import glue from "phasewalk-glue";
import { type Instance, instantiate } from "./instance.ts";
import { connectToPool } from "./platform.ts";
import type { FromWorker, ToWorker, Work } from "./protocol.ts";
import { lacksData, type Reply, readReply } from "./values.ts";

let newInstance: () => Promise<Instance>;
let ownInstance: Promise<Instance>;
const replies: Reply[] = [];

function report(news: { running: string } | { aborted: string } | { finished: true }): void {
  const message: FromWorker = { replies: replies.splice(0), ...news };
  send(
    message,
    message.replies.flatMap(({ blobs }) => blobs.map((blob) => blob.buffer)),
  );
}

async function work({ supplies, calls, slice = Infinity, fresh }: Work): Promise<void> {
  try {
    const instance = await (fresh ? newInstance() : ownInstance);
    for (const supply of supplies) readReply(instance(supply));
    const end = performance.now() + slice;
    for (const call of calls) {
      const reply = instance(call);
      replies.push(reply);
      if (lacksData(reply) || performance.now() > end) break;
    }
    report({ finished: true });
  } catch (error) {
    report({ aborted: (error as Error).message });
  }
}

const send = connectToPool((message: ToWorker) => {
  if ("calls" in message) {
    void work(message);
  } else {
    newInstance = () => instantiate(glue, message.module, (running) => report({ running }));
    ownInstance = newInstance();
  }
});
