// A random agent. It prints its best episode on each of the three smallest programs, as CSV.
import { listBenchmarks, make, writeStates } from "phasewalk";

const env = await make("llvm-autophase-ic-v0", { timeLimit: 30 });
env.actionSpace.seed(1);

const results = [];
for (const { name } of listBenchmarks().slice(0, 3)) {
  let best;
  for (let episode = 0; episode < 10; episode++) {
    await env.reset({ benchmark: name });
    for (let done = false; !done; ) ({ done } = await env.step(env.actionSpace.sample()));
    if (!best || env.episodeReward > best.reward) best = await env.state();
  }
  results.push(best);
}
await env.close();
process.stdout.write(writeStates(results));
