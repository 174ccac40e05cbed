"""Random agents in a vector environment, each episode on a program drawn from a data set."""

import gymnasium
import numpy

envs = gymnasium.make_vec(
    "phasewalk_gym:Phasewalk-v0", num_envs=8, dataset="phasewalk-v1", time_limit=20
)
envs.action_space.seed(1)
observations, info = envs.reset(seed=1)
programs, totals = info["benchmark"], numpy.zeros(envs.num_envs)

for _turn in range(20):
    observations, rewards, terminated, truncated, _ = envs.step(envs.action_space.sample())
    totals += rewards
envs.close()

for program, counts, total in zip(programs, observations, totals, strict=True):
    print(f"{program}: {counts[51]} instructions, reward {total:.3f}")
