// A random agent: it takes random passes, and keeps its best episode.
// Press Run, or save this file and run it with Node.
import { make } from "phasewalk";
import { runAgent } from "phasewalk/agent";

const episodeLength = 30;

await runAgent(async ({ program, reward, timeLeft, report }) => {
  const env = await make("llvm-v0", { ...program, rewardSpace: reward, timeLimit: episodeLength });
  env.actionSpace.seed(1);

  let episodes = 0;
  do {
    await env.reset();
    let done = false;
    while (!done) ({ done } = await env.step(env.actionSpace.sample()));
    // This plots the reward. The steps with the highest one are the answer.
    report(env.episodeReward, env.actions);
    episodes++;
  } while (timeLeft() > 0);

  console.log(`Played ${episodes} episodes.`);
  await env.close();
});
