// Tabular Q-learning: a table says what each action is worth in each state,
// and every step corrects one entry. Watch the plot rise as it explores less.
import { make } from "phasewalk";
import { runAgent } from "phasewalk/agent";

const actions = ["sroa", "instcombine", "simplifycfg", "early-cse", "gvn", "inline"];
const episodeLength = 6;
const learningRate = 0.5;
const discount = 1;

await runAgent(async ({ program, reward, seconds, timeLeft, report }) => {
  const env = await make("llvm-autophase-ic-v0", { ...program, rewardSpace: reward, actions });

  // A state is the step's number, with the Autophase counts of blocks and instructions.
  const table = new Map();
  function valuesAt(observation) {
    const state = [env.actions.length, observation[50], observation[51]].join();
    if (!table.has(state)) table.set(state, new Float64Array(actions.length));
    return table.get(state);
  }

  // With chance `epsilon` it takes a random action, and otherwise the best that it knows.
  async function playEpisode(epsilon) {
    let values = valuesAt(await env.reset());
    for (let step = 1; step <= episodeLength; step++) {
      let action = values.indexOf(Math.max(...values));
      if (Math.random() < epsilon) action = Math.floor(Math.random() * actions.length);
      const { observation, reward: gain, done } = await env.step(action);
      const next = valuesAt(observation);
      const future = done || step === episodeLength ? 0 : Math.max(...next);
      values[action] += learningRate * (gain + discount * future - values[action]);
      values = next;
      if (done) break;
    }
    report(env.episodeReward, env.actions);
  }

  do {
    await playEpisode(timeLeft() / seconds);
  } while (timeLeft() > 0);

  await playEpisode(0);
  console.log(`The table has ${table.size} states. It chooses: ${env.actions.join(", ")}`);
  await env.close();
});
