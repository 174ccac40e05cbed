"""PPO from Stable-Baselines3, trained on debian-v1/train and tried on debian-v1/test.

python ppo.py --seed=0 --steps=100000 --output=ppo.csv
phasewalk score ppo.csv

With --steps=0 it takes random actions, in episodes of the same length.
"""

import argparse
import csv
import time
from typing import Any

import gymnasium
import numpy as np
import phasewalk_gym
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import configure
from stable_baselines3.common.vec_env import SubprocVecEnv

LENGTH = 20
# Some of CompilerGym's 124 actions: passes that clang itself runs, so that the code stays right.
ACTIONS = """adce,aggressive-instcombine,bdce,correlated-propagation,deadargelim,dse,
early-cse-memssa,functionattrs,globaldce,globalopt,gvn,indvars,inferattrs,inline,instcombine,
instsimplify,ipsccp,jump-threading,lcssa,licm,loop-deletion,loop-idiom,loop-rotate,loop-simplify,
loop-unroll,loop-vectorize,lower-expect,mem2reg,memcpyopt,reassociate,sccp,simplifycfg,
slp-vectorizer,sroa,tailcallelim"""


class Described(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The agent sees each Autophase feature's share of the code, and the actions it has taken."""

    def __init__(self, **options: Any) -> None:
        self.phasewalk = phasewalk_gym.PhasewalkEnv(actions=ACTIONS, time_limit=LENGTH, **options)
        super().__init__(self.phasewalk)
        self.taken = np.zeros(len(self.phasewalk.action_names))
        self.observation_space = gymnasium.spaces.Box(0, np.inf, (56 + len(self.taken),))

    def describe(self, counts: Any) -> Any:
        return np.sqrt(np.concatenate([counts / max(counts[51], 1), self.taken]), dtype=np.float32)

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        self.taken[:] = 0
        counts, info = self.env.reset(**arguments)
        return self.describe(counts), info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        self.taken[action] += 1
        counts, reward, terminated, truncated, info = self.env.step(action)
        # The agent can tell how many steps are left, so the last one really ends the episode.
        return self.describe(counts), reward, terminated or truncated, False, info


def train(steps: int, seed: int, curve: str) -> Any:
    options = {
        "dataset": phasewalk_gym.programs("debian-v1/train", sample=400),
        "reward_space": "IrInstructionCountNorm",
    }
    envs = make_vec_env(Described, 4, seed, env_kwargs=options, vec_env_cls=SubprocVecEnv)
    model = PPO("MlpPolicy", envs, 1e-3, n_steps=500, batch_size=250, gamma=1, seed=seed)
    model.set_logger(configure(curve, ["csv"]))
    model.learn(steps)
    envs.close()
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=100_000, help="how long to train")
    parser.add_argument("--sample", type=int, help="how many test programs to take (default: all)")
    parser.add_argument("--output", default="ppo.csv", help="the file for `phasewalk score`")
    parser.add_argument("--curve", default="ppo-curve", help="the folder for the learning curve")
    flags = parser.parse_args()
    torch.set_num_threads(1)
    model = train(flags.steps, flags.seed, flags.curve) if flags.steps else None

    env = Described(reward_space="IrInstructionCountOz")
    env.action_space.seed(flags.seed)
    with env, open(flags.output, "w", newline="") as file:
        rows = csv.DictWriter(
            file, ["benchmark", "reward", "walltime", "commandline", "engine", "llvm"]
        )
        rows.writeheader()
        for uri in phasewalk_gym.programs("debian-v1/test", sample=flags.sample):
            (seen, _), done = env.reset(options={"benchmark": uri}), False
            began = time.perf_counter()
            while not done:
                action = model.predict(seen)[0] if model else env.action_space.sample()
                seen, _, done, _, _ = env.step(action)
            state = env.phasewalk.request("state")
            rows.writerow({**state, "walltime": time.perf_counter() - began})


if __name__ == "__main__":
    main()
