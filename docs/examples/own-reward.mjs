// An observation and a reward of your own: fewer loads and stores, at a small price for each step.
import { catalog, make } from "phasewalk";

const features = catalog.autophaseFeatures.map(({ name }) => name);
const env = await make("llvm-v0", { benchmark: "gcd", actions: ["simplifycfg", "instcombine", "mem2reg", "dse"] });

await env.addObservation({
  name: "MemoryAccesses",
  from: "Autophase",
  derive: (counts) => counts[features.indexOf("NumLoadInst")] + counts[features.indexOf("NumStoreInst")],
});
await env.addReward({
  name: "FewerAccesses",
  from: "MemoryAccesses",
  derive: ({ previous, current, steps }) => previous - current - 0.5 * steps.length,
});
console.log(`start: ${await env.reset({ observationSpace: "MemoryAccesses", rewardSpace: "FewerAccesses" })} accesses`);

// Greedy: try each action, and take the best for as long as it pays.
for (;;) {
  const rewards = [];
  for (const action of env.actionSpace.names) {
    rewards.push((await env.step(action)).reward);
    await env.undo();
  }
  if (Math.max(...rewards) <= 0) break;
  const { observation, reward } = await env.step(rewards.indexOf(Math.max(...rewards)));
  console.log(`${env.actions.at(-1)}: ${observation} accesses, reward ${reward}`);
}
await env.close();
