// A greedy agent: it tries every pass, takes the one that gains most, and repeats.
// It stops where no single pass helps. Can you get it past that point?
import { make } from "phasewalk";
import { runAgent } from "phasewalk/agent";

await runAgent(async ({ program, reward, timeLeft, report }) => {
  const env = await make("llvm-v0", { ...program, rewardSpace: reward });
  await env.reset();
  report(0, []);

  do {
    let best = { gain: 0 };
    for (const action of env.actionSpace.names) {
      const { reward: gain } = await env.step(action);
      await env.undo();
      if (gain > best.gain) best = { action, gain };
      if (best.action && timeLeft() === 0) break;
    }
    if (!best.action) break;

    await env.step(best.action);
    console.log(`${best.action}: ${await env.observe("IrInstructionCount")} instructions`);
    report(env.episodeReward, env.actions);
  } while (timeLeft() > 0);

  await env.close();
  return env.actions;
});
