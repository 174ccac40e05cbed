// Searches that maximise a reward of the user's own.
import { explore, make, minimise, search } from "phasewalk";
import { expect, test } from "vitest";

const [loads, blocks] = [37, 50];
const fewer = (feature) => ({
  from: "Autophase",
  derive: ({ previous, current }) => previous[feature] - current[feature],
});

/** The reward that an environment gives for the same steps. */
async function earned(reward, benchmark, actions) {
  const env = await make("llvm-v0", { benchmark });
  await env.addReward({ name: "Own", ...reward });
  await env.reset({ rewardSpace: "Own" });
  return (await env.multistep(actions)).reward;
}

test.each(["auto", "greedy", "random", "tabular-q", "suggest"])(
  "%s gives the reward that its steps earn",
  async (algorithm) => {
    const evaluations = ["auto", "suggest"].includes(algorithm) ? 20 : 250;
    const { best, validation } = await search({
      benchmark: "gcd",
      algorithm,
      reward: fewer(loads),
      evaluations,
      run: false,
    });
    expect(best.reward).toBeGreaterThan(0);
    expect(best).toMatchObject({ reward: await earned(fewer(loads), "gcd", best.actions), cost: -best.reward });
    expect(validation.status).toBe("passed");
  },
);

test("the reward decides the answer, though the same workers searched the program for another", async () => {
  const options = { benchmark: "qsort", actions: "simplifycfg,break-crit-edges,sroa", episodeLength: 1, run: false };
  const more = { from: ["Autophase"], derive: ({ start, current }) => current[0][blocks] - start[0][blocks] };
  const answers = [];
  for (const reward of [fewer(loads), fewer(blocks), more])
    answers.push((await explore({ ...options, reward })).best.actions);
  expect(answers).toEqual([["sroa"], ["simplifycfg"], ["break-crit-edges"]]);
  const { best } = await minimise({
    benchmark: "qsort",
    sequence: "sroa,simplifycfg",
    reward: fewer(blocks),
    run: false,
  });
  expect(await earned(fewer(blocks), "qsort", best.actions)).toBe(best.reward);
});

test.each([
  [{ from: "Autophase" }, "is { from, derive }"],
  [{ from: "Nothing", derive: () => 0 }, "Unknown observation 'Nothing'"],
  [{ from: "NamedIr", derive: () => 0 }, "cannot observe NamedIr"],
  [{ from: "Autophase", derive: () => undefined }, "not a finite number"],
  [{ from: "Autophase", derive: ({ steps }) => -steps.length }, "cannot use `steps`"],
  [{ from: "Autophase", derive: ({ current }) => current.no.such }, "reading 'such'"],
])("a reward that cannot be used ends the search, and says why: %#", async (reward, message) => {
  await expect(search({ benchmark: "gcd", reward, evaluations: 5 })).rejects.toThrow(message);
});
